# For the tests of check: a small program, and a suite for it.
use recording

# shop ROUNDS: builds ./shop, whose function tally goes round so often. With LABELS set, it
# makes a dump after each step.
shop() {
    _dump='(void)'
    [ -z "${LABELS:-}" ] || _dump=CALLGRIND_DUMP_STATS_AT
    cat >shop.c <<END
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/callgrind.h>
static volatile long sink;
__attribute__((noinline)) void add(long i) { for (int k = 0; k < 20; k++) sink += i; }
__attribute__((noinline)) void tally(void) { for (long i = 0; i < $1; i++) add(i); }
__attribute__((noinline)) void stock(void) { for (long i = 0; i < 100000; i++) sink ^= i; }
int main(int argc, char **argv)
{
    printf("%s\n", argv[argc - 1]);
    stock();
    $_dump("stock");
    if (argc > 1)
        tally();
    $_dump("tally");
    return argc > 2;
}
END
    compile shop.c
}

accepted() {
    shop 1000
    lines "$@" >suite
    succeeds callsift check --accept suite
}

checked() {
    _wanted=$1
    shift
    run callsift check --format=json "$@"
    expect_status "$_wanted"
    expect_no_temporary_files
}
