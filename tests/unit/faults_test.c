// Fails the Nth allocation, read or write, for every N. rules.mk has the linker send the program's
// calls of those functions here.
#include "invent.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum {
    FAULT_NONE,
    FAULT_ALLOCATION,
    FAULT_READ,
    FAULT_WRITE,
    FAULT_STUTTER,
    FAULT_SIGNAL,
    FAULT_SHRINKING // of the file "long.out"
} FaultKind;

typedef struct {
    FaultKind kind;
    unsigned nth;
    const char *arguments;
    int signal;
} Fault;

// The child makes this folder when the fault strikes.
static const char STRUCK[] = "struck";

static Fault planned;

#ifndef LINKER_CANNOT_WRAP

static atomic_uint calls;

static bool strikes(FaultKind kind, int number)
{
    if (planned.kind != kind)
        return false;
    const unsigned call = atomic_fetch_add(&calls, 1) + 1;
    if (kind == FAULT_STUTTER ? call % 2 == 0 : call != planned.nth)
        return false;
    (void)mkdir(STRUCK, S_IRWXU);
    errno = number;
    return true;
}

// A stutter interrupts every other call, and moves only a few bytes in the rest.
static size_t allowed(size_t size)
{
    return planned.kind == FAULT_STUTTER ? MIN(size, 100) : size;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming):
// the linker's names
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
ssize_t __real_read(int descriptor, void *bytes, size_t size);
ssize_t __real_write(int descriptor, const void *bytes, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
ssize_t __wrap_read(int descriptor, void *bytes, size_t size);
ssize_t __wrap_write(int descriptor, const void *bytes, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return strikes(FAULT_ALLOCATION, ENOMEM) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return strikes(FAULT_ALLOCATION, ENOMEM) ? NULL : __real_realloc(memory, size);
}

ssize_t __wrap_read(int descriptor, void *bytes, size_t size)
{
    if (strikes(FAULT_SHRINKING, 0) && truncate("long.out", 100000) != 0)
        return -1;
    if (strikes(FAULT_READ, EIO) || strikes(FAULT_STUTTER, EINTR))
        return -1;
    return __real_read(descriptor, bytes, allowed(size));
}

ssize_t __wrap_write(int descriptor, const void *bytes, size_t size)
{
    if (descriptor == STDERR_FILENO)
        return __real_write(descriptor, bytes, size);
    if (strikes(FAULT_SIGNAL, 0))
        (void)raise(planned.signal);
    if (strikes(FAULT_WRITE, ENOSPC) || strikes(FAULT_STUTTER, EINTR))
        return -1;
    return __real_write(descriptor, bytes, allowed(size));
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

#endif

static const char *const COMMANDS[] = {
    "--inclusive=yes --tree=both --threshold=100 one.out two.out file1.c",
    "--jobs=2 --auto=no large.out",
    "--auto=no massif.out",
    "--auto=no folded.out",
    "--auto=no perf.out",
    "--auto=no xtree.out",
    "top --format=json --hide=function3 one.out",
    "calls function1 --depth=2 one.out",
    "list function1 one.out",
    "total --root=function1 one.out",
    "diff --inclusive=yes one.out two.out",
    "merge one.out two.out -o merged.out",
    "flame two.out",
    "graph two.out",
};

static void write_inputs(Arena *arena)
{
#ifdef LINKER_CANNOT_WRAP
    check_skip("needs a linker with --wrap");
#endif
    const Spelling spelling = {.compress_names = true, .by_callgrind = true, .addresses = true};
    const Run one = invent_run(arena, 1, 80), two = invent_run(arena, 2, 30);
    const Run large = invent_run(arena, 3, 20000);
    write_run_sources(arena);
    file_write("one.out", spell_run(arena, &one, spelling));
    file_write("two.out", spell_run(arena, &two, (Spelling){.parts = 2}));
    file_write("large.out", spell_run(arena, &large, spelling));
    static const char *const SEEDS[] = {"massif.out", "folded.out", "perf.out", "xtree.out"};
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        const char *path = test_path(arena, arena_printf(arena, "fuzz/seeds/%s", SEEDS[i]));
        file_write(SEEDS[i], file_read(arena, path));
    }
}

static int run_with_fault(const void *context)
{
    planned = *(const Fault *)context;
    if (planned.kind == FAULT_SIGNAL)
        (void)signal(planned.signal, SIG_DFL); // a job in the background ignores some
    return callsift_main(planned.arguments);
}

// Returns whether the program came as far as the fault.
static bool check_fault(const Fault *fault, const char *reason)
{
    Arena arena = {0};
    const Outcome outcome = run_child(&arena, run_with_fault, fault);
    check_context("call %u of: callsift %s\n%s", fault->nth, fault->arguments, outcome.err.bytes);
    const bool struck = rmdir(STRUCK) == 0;
    CHECK_EQUAL(struck ? 2 : 0, outcome.status);
    const bool wrote_file = remove("merged.out") == 0;
    CHECK(!(struck && wrote_file));
    if (struck) {
        CHECK(text_starts_with(outcome.err, "callsift: "));
        CHECK(strstr(outcome.err.bytes, reason) != NULL);
    }
    arena_free(&arena);
    return struck;
}

static void fail_every_call(FaultKind kind, const char *reason)
{
    Arena arena = {0};
    write_inputs(&arena);
    arena_free(&arena);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        Fault fault = {kind, 1, COMMANDS[i]};
        while (check_fault(&fault, reason))
            fault.nth++;
        CHECK(fault.nth > 1);
    }
}

static void any_allocation_may_fail(void)
{
    fail_every_call(FAULT_ALLOCATION, "memory");
}

static void any_read_may_fail(void)
{
    fail_every_call(FAULT_READ, strerror(EIO));
}

static void any_write_may_fail(void)
{
    fail_every_call(FAULT_WRITE, strerror(ENOSPC));
}

static void interrupted_and_short_transfers_change_nothing(void)
{
    Arena arena = {0};
    write_inputs(&arena);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        check_context("callsift %s", COMMANDS[i]);
        const Outcome smooth = run_callsift(&arena, COMMANDS[i]);
        const Fault fault = {FAULT_STUTTER, 0, COMMANDS[i]};
        const Outcome stuttered = run_child(&arena, run_with_fault, &fault);
        CHECK(rmdir(STRUCK) == 0);
        CHECK_STRING(smooth.err.bytes, stuttered.err.bytes);
        CHECK_EQUAL(0, stuttered.status);
        CHECK(text_equal(smooth.out, stuttered.out));
    }
    arena_free(&arena);
}

// Folded stacks have no last line to miss, and the cut falls between two lines.
static void a_file_that_shrinks_is_refused(void)
{
    Arena arena = {0};
    write_inputs(&arena);
    Buffer stacks = {.arena = &arena};
    while (stacks.length < 200000)
        buffer_add_string(&stacks, "main;f 10\n");
    file_write("long.out", buffer_text(&stacks));
    CHECK(check_fault(&(Fault){FAULT_SHRINKING, 3, "total long.out"}, "long.out: the file shrank"));
    arena_free(&arena);
}

static void a_signal_leaves_no_temporary_file(void)
{
    Arena arena = {0};
    write_inputs(&arena);
    CHECK(mkdir("saved", S_IRWXU) == 0);
    const Fault fault = {FAULT_SIGNAL, 1, "total one.out -o saved/total", SIGTERM};
    CHECK_EQUAL(128 + SIGTERM, run_child(&arena, run_with_fault, &fault).status);
    CHECK_STRING(run_callsift(&arena, "total one.out").out.bytes,
                 file_read(&arena, "saved/total").bytes);
    CHECK(remove("saved/total") == 0 && rmdir("saved") == 0);
    arena_free(&arena);
}

// It takes several writes, of which all but the last come while the report is still being made.
#define LONG_REPORT "--jobs=2 --auto=no --threshold=100 --tree=both chain.out"

static void write_chain(Arena *arena)
{
#ifdef LINKER_CANNOT_WRAP
    check_skip("needs a linker with --wrap");
#endif
    Buffer chain = {.arena = arena};
    buffer_add_string(&chain, "events: Ir\nfl=a.c\n");
    for (unsigned i = 0; i < 1500; i++)
        buffer_add_string(&chain,
                          arena_printf(arena, "fn=f%u\n1 1\ncfn=f%u\ncalls=1 1\n1 1\n", i, i + 1));
    file_write("chain.out", buffer_text(&chain));
}

// Has the fault strike at each call in turn. Returns how often the earlier report was kept.
static unsigned interrupt_long_report(Arena *arena, Fault fault, int status)
{
    const Text whole = run_callsift(arena, LONG_REPORT).out;
    fault.arguments = LONG_REPORT " -o saved/report";
    unsigned kept = 0;
    for (bool struck = true; struck;) {
        CHECK(mkdir("saved", S_IRWXU) == 0);
        file_write("saved/report", text_of("earlier"));
        fault.nth++;
        check_context("call %u, status %d", fault.nth, status);
        const Outcome outcome = run_child(arena, run_with_fault, &fault);
        struck = rmdir(STRUCK) == 0;
        CHECK_EQUAL(struck ? status : 0, outcome.status);
        const Text saved = file_read(arena, "saved/report");
        kept += text_is(saved, "earlier");
        CHECK((struck && text_is(saved, "earlier")) || text_equal(saved, whole));
        CHECK(remove("saved/report") == 0 && rmdir("saved") == 0);
    }
    return kept;
}

static void a_long_report_is_saved_whole_or_not_at_all(void)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPROF};
    Arena arena = {0};
    write_chain(&arena);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        CHECK(interrupt_long_report(&arena, (Fault){FAULT_SIGNAL, .signal = SIGNALS[i]},
                                    128 + SIGNALS[i]) > 1);
    CHECK(interrupt_long_report(&arena, (Fault){FAULT_WRITE}, 2) > 1);
    CHECK(interrupt_long_report(&arena, (Fault){FAULT_ALLOCATION}, 2) > 1);
    arena_free(&arena);
}

TESTS(TEST(a_signal_leaves_no_temporary_file), TEST(a_long_report_is_saved_whole_or_not_at_all),
      TEST(any_allocation_may_fail), TEST(any_read_may_fail), TEST(a_file_that_shrinks_is_refused),
      TEST(any_write_may_fail), TEST(interrupted_and_short_transfers_change_nothing));
