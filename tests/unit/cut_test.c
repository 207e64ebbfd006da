// A real profile that is cut anywhere short of its final newline is never taken for whole.
#include "callsift/model/events.h"
#include "callsift/read/load.h"
#include "harness.h"

typedef struct {
    bool loaded, warned;
    Cost total;
} Reading;

static Reading load(Text contents, bool partial)
{
    const char *path = "cut.out";
    file_write(path, contents);
    Profile profile;
    profile_init(&profile, KEEP_SOURCE | KEEP_INSTRUCTIONS);
    Warnings warnings = {0};
    Error error = {{0}};
    const LoadOptions options = {.partial = partial};
    Reading reading = {.loaded = profile_load(&profile, &path, 1, &options, &warnings, &error)};
    reading.warned = warnings.list.count > 0;
    if (reading.loaded)
        reading.total = event_total(&profile, 0);
    else
        CHECK(text_starts_with(text_of(error.message), "cut.out:"));
    arena_free(&warnings.arena);
    profile_free(&profile);
    return reading;
}

static void check_every_cut(const char *name, Cost total)
{
    Arena arena = {0};
    const Text whole = file_read(&arena, test_path(&arena, name));
    for (size_t length = 0; length + 1 < whole.length; length++) {
        check_context("%s cut to %zu bytes", name, length);
        const Text cut = {whole.bytes, length};
        CHECK(!load(cut, false).loaded);
        const Reading partial = load(cut, true);
        CHECK(!partial.loaded || (partial.warned && partial.total <= total));
    }
    for (size_t length = whole.length - 1; length <= whole.length; length++) {
        check_context("%s whole, in %zu bytes", name, length);
        const Reading reading = load((Text){whole.bytes, length}, false);
        CHECK(reading.loaded && !reading.warned);
        CHECK_EQUAL(total, reading.total);
    }
    arena_free(&arena);
}

// The totals are those that Valgrind printed.

static void callgrind(void)
{
    check_every_cut("data/recorded/callgrind.out", 5183);
}

static void callgrind_with_instructions_jumps_and_caches(void)
{
    check_every_cut("data/recorded/instructions.out", 5183);
}

static void cachegrind(void)
{
    check_every_cut("data/recorded/cachegrind.out", 5187);
}

TESTS(TEST(callgrind), TEST(callgrind_with_instructions_jumps_and_caches), TEST(cachegrind));
