// For Valgrind's options that choose what is measured. Its names begin as those of fork, exec,
// clone and their kin do.
#include <valgrind/callgrind.h>

static volatile long sink;

#define WORK(name, rounds)                                                                         \
    __attribute__((noinline)) void name(void)                                                      \
    {                                                                                              \
        for (long i = 0; i < (rounds); i++)                                                        \
            sink += i;                                                                             \
    }

WORK(parse, 1000)
WORK(encode, 2000)
WORK(encode_block, 4000)
WORK(find, 8000)
WORK(fork_all, 16000)
WORK(clone_tree, 32000)
WORK(compute, 500)
WORK(alone, 250)

int main(void)
{
    compute();
    CALLGRIND_START_INSTRUMENTATION;
    encode_block();
    parse();
    CALLGRIND_TOGGLE_COLLECT;
    encode();
    CALLGRIND_TOGGLE_COLLECT;
    find();
    fork_all();
    clone_tree();
    alone();
    CALLGRIND_STOP_INSTRUMENTATION;
    return 0;
}
