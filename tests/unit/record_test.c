// The parts of a recording that a real run shows only by chance, or after half an hour.
#include "../../src/record/log.h"
#include "callsift/record/record.h"
#include "check.h"

#include <signal.h>

static void only_a_benchmark_has_a_default_timeout(void)
{
    RecordOptions options = {0};
    CHECK(recording_timeout(&(Recording){&options}) == NO_TIMEOUT);
    CHECK_EQUAL(1800, recording_timeout(&(Recording){&options, .is_unattended = true}));
    options.timeout = (Optional){true, 7};
    CHECK_EQUAL(7, recording_timeout(&(Recording){&options, .is_unattended = true}));
}

// Process 7 writes its banner in pieces, and the messages of process 8 fall in between.
static void messages_are_found_however_the_log_is_cut(void)
{
    static const char LOG[] = "==7== Callgrind, a call-graph generating cache profiler\n"
                              "==7== Command: ./app--8--   Zeroing costs...\n"
                              " first--8-- Start dumping at BB 5 (Client Request: a (b))...\n"
                              " second\n"
                              "--7-- Valgrind options:\n"
                              "**7** hello\n"
                              "--7-- WARNING: unhandled syscall\n"
                              "==8== Process terminating with default action of signal 15\n"
                              "==8==    at 0x1: pause\n";
    for (size_t step = 1; step < sizeof LOG; step++) {
        Arena arena = {0};
        Buffer shown = {.arena = &arena};
        RunLog log = {&arena, &(Triggers){&(StringList){0}}, true, .unread.arena = &arena};
        for (size_t at = 0; at < sizeof LOG - 1; at += step)
            log_read(&log, (Text){LOG + at, MIN(step, sizeof LOG - 1 - at)}, &shown);
        CHECK_STRING("**7** hello\n--7-- WARNING: unhandled syscall\n", buffer_text(&shown).bytes);
        const LoggedProcess *child = log_find(&log, 8);
        CHECK(child && child->spans.count == 1 && child->spans.items[0].was_zeroed);
        CHECK_EQUAL(SIGTERM, child->signal);
        CHECK_EQUAL(1, log.programs);
        arena_free(&arena);
    }
}

static void valgrinds_own_failures_get_advice(void)
{
    static const char *const CASES[][2] = {
        {"### unhandled dwarf2 abbrev form code 0x25\n", "-gdwarf-4"},
        {"==7== Error: can not open cache simulation output file `x'\n", "temporary folder"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Arena arena = {0};
        Buffer shown = {.arena = &arena};
        RunLog log = {&arena, .unread.arena = &arena};
        log_read(&log, text_of(CASES[i][0]), &shown);
        CHECK_STRING(CASES[i][0], buffer_text(&shown).bytes);
        CHECK(log.advice && strstr(log.advice, CASES[i][1]));
        arena_free(&arena);
    }
}

TESTS(TEST(valgrinds_own_failures_get_advice), TEST(only_a_benchmark_has_a_default_timeout),
      TEST(messages_are_found_however_the_log_is_cut));
