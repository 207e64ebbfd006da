// A real profile that is cut anywhere short of its end is never taken for whole.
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
        reading.total = event_total(&profile, profile.default_event);
    else
        CHECK(text_starts_with(text_of(error.message), "cut.out:"));
    arena_free(&warnings.arena);
    profile_free(&profile);
    return reading;
}

// The profile is whole after `last_words`, or if that is NULL before its final newline.
static void check_every_cut(const char *name, Cost total, const char *last_words)
{
    Arena arena = {0};
    const Text whole = file_read(&arena, test_path(&arena, name));
    const char *end = last_words ? text_find(whole, last_words) : text_end(whole) - 1;
    CHECK(end);
    const size_t needed = (size_t)(end - whole.bytes) + (last_words ? strlen(last_words) : 0);
    for (size_t length = 0; length < needed; length++) {
        check_context("%s cut to %zu bytes", name, length);
        const Text cut = {whole.bytes, length};
        CHECK(!load(cut, false).loaded);
        const Reading partial = load(cut, true);
        CHECK(!partial.loaded || (partial.warned && partial.total <= total));
    }
    for (size_t length = needed; length <= whole.length; length++) {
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
    check_every_cut("data/recorded/callgrind.out", 5183, NULL);
}

static void callgrind_with_instructions_jumps_and_caches(void)
{
    check_every_cut("data/recorded/instructions.out", 5183, NULL);
}

static void cachegrind(void)
{
    check_every_cut("data/recorded/cachegrind.out", 5187, NULL);
}

static void dhat(void)
{
    check_every_cut("data/heap/dhat.json", 70048, NULL);
}

static void dhat_of_rust(void)
{
    check_every_cut("data/heap/rust-heap.json", 1108, NULL);
}

static void memcheck(void)
{
    check_every_cut("data/heap/memcheck.log", 16 + 32, "suppressed: 0 bytes in 0 blocks");
}

static void memcheck_xml(void)
{
    check_every_cut("data/heap/memcheck.xml", 16 + 32, NULL);
}

static void memcheck_without_leaks(void)
{
    check_every_cut("data/heap/all-freed.log", 0, "All heap blocks were freed");
}

static void heaptrack(void)
{
    check_every_cut("data/heap/header-last.massif", 900, NULL);
}

TESTS(TEST(callgrind), TEST(callgrind_with_instructions_jumps_and_caches), TEST(cachegrind),
      TEST(dhat), TEST(dhat_of_rust), TEST(memcheck), TEST(memcheck_xml),
      TEST(memcheck_without_leaks), TEST(heaptrack));
