// Properties of invented runs: how one is spelled or read changes nothing.
#include "callsift/model/events.h"
#include "callsift/read/load.h"
#include "invent.h"

#include <stdlib.h>

enum { SEEDS = 20, RECORDS = 300 };

static const Spelling SPELLINGS[] = {
    {.parts = 1},
    {.compress_names = true},
    {.compress_positions = true},
    {.parts = 7},
    {.compress_names = true, .compress_positions = true, .by_callgrind = true},
    {.compress_names = true, .compress_positions = true, .addresses = true, .parts = 3},
    {.compress_names = true,
     .compress_positions = true,
     .by_callgrind = true,
     .addresses = true,
     .parts = 40},
};

// The report from its totals on: the header says how the file was written.
static Text report_costs(Arena *arena, const char *arguments)
{
    const Outcome outcome = run_callsift(arena, arguments);
    CHECK_STRING("", outcome.err.bytes);
    CHECK_EQUAL(0, outcome.status);
    const char *start = strstr(outcome.out.bytes, "\nIr ");
    CHECK(start && strstr(start, "PROGRAM TOTALS") && strstr(start, "=> "));
    return text_of(start);
}

static void check_same_report(const char *arguments)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        Arena arena = {0};
        write_run_sources(&arena);
        const Run run = invent_run(&arena, seed, RECORDS);
        Text first = text_of("");
        for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
            check_context("seed %u, spelling %zu", seed, i);
            file_write("p.out", spell_run(&arena, &run, SPELLINGS[i]));
            const Text costs = report_costs(&arena, arguments);
            if (i == 0)
                first = costs;
            CHECK(text_equal(first, costs));
        }
        arena_free(&arena);
    }
}

static void spelling_does_not_change_the_report(void)
{
    check_same_report("--threshold=100 --tree=both p.out");
}

static void spelling_does_not_change_the_inclusive_report(void)
{
    check_same_report("--threshold=100 --inclusive=yes p.out");
}

// A run's costs, added up by where they arose.
typedef struct {
    Cost total[RUN_EVENTS];
    Cost fragments[RUN_FUNCTIONS][RUN_FILES][RUN_EVENTS];
    Cost lines[RUN_FILES][RUN_LINES + 1][RUN_EVENTS];
    Cost calls[RUN_FUNCTIONS][RUN_FUNCTIONS][RUN_EVENTS];
    Cost call_counts[RUN_FUNCTIONS][RUN_LINES + 1];
} Sums;

static void add_costs(Cost *sums, const Cost *costs)
{
    for (unsigned event = 0; event < RUN_EVENTS; event++)
        sums[event] += cost_or_zero(costs[event]);
}

// What a profile is read with, and so whose lines it has: those of all, of none, or of one
// function.
typedef struct {
    unsigned keep;
    const char *word;
} Purpose;

enum { CHOSEN_FUNCTION = 17 };
static const Purpose PURPOSES[] = {
    {KEEP_SOURCE},
    {KEEP_FRAGMENTS | KEEP_CALLS | KEEP_CALL_LINES},
    {KEEP_FRAGMENTS | KEEP_CALLS | KEEP_CALL_LINES | KEEP_FILE_LINES},
    {KEEP_SOURCE, "function17"},
    {KEEP_SOURCE | KEEP_INSTRUCTIONS, "function17"}};

static void sum_run(Sums *sums, const Run *run, Purpose purpose)
{
    for (const Record *record = run->records; record < run->records + run->count; record++) {
        const bool has_lines = !purpose.word || record->function == CHOSEN_FUNCTION;
        if (record->callee == ID_NONE) {
            add_costs(sums->total, record->costs);
            add_costs(sums->fragments[record->function][record->file], record->costs);
            if (has_lines && purpose.keep & (KEEP_LINES | KEEP_FILE_LINES))
                add_costs(sums->lines[record->file][record->line], record->costs);
        } else {
            add_costs(sums->calls[record->function][record->callee], record->costs);
            sums->call_counts[record->function][has_lines ? record->line : 0] += record->calls;
        }
    }
}

static unsigned long number_in(const Profile *profile, NameId name, unsigned long bound)
{
    const char *digits = strpbrk(profile_string(profile, name), "0123456789");
    CHECK(digits != NULL);
    const unsigned long number = strtoul(digits, NULL, 10);
    CHECK(number < bound);
    return number;
}

static unsigned long function_number(const Profile *profile, FunctionId function)
{
    return number_in(profile, profile->functions.items[function].name, RUN_FUNCTIONS);
}

static void sum_profile(Sums *sums, const Profile *profile)
{
    for (Id i = 0; i < profile->fragments.count; i++) {
        const Fragment *fragment = &profile->fragments.items[i];
        const unsigned long file = number_in(profile, fragment->file, RUN_FILES);
        const Cost *costs = cost_row(&profile->self, i);
        add_costs(sums->total, costs);
        add_costs(sums->fragments[function_number(profile, fragment->function)][file], costs);
    }
    for (Id i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        CHECK(place->position.line <= RUN_LINES);
        add_costs(sums->lines[number_in(profile, place->file, RUN_FILES)][place->position.line],
                  cost_row(&profile->place_costs, i));
    }
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        const unsigned long caller = function_number(profile, profile_caller(profile, call));
        CHECK(call->position.line <= RUN_LINES);
        add_costs(sums->calls[caller][function_number(profile, call->callee)],
                  cost_row(&profile->call_costs, i));
        sums->call_counts[caller][call->position.line] += profile->call_counts.items[i];
    }
}

static void check_loaded_sums(const Sums *expected, unsigned keep, const LoadOptions *options)
{
    const char *path = "p.out";
    Profile profile;
    profile_init(&profile, keep);
    Warnings warnings = {0};
    Error error = {{0}};
    const bool loaded = profile_load(&profile, &path, 1, options, &warnings, &error);
    CHECK_STRING("", error.message);
    CHECK(loaded && warnings.list.count == 0);
    CHECK_EQUAL(RUN_FUNCTIONS, profile.functions.count);
    for (EventId event = 0; event < RUN_EVENTS; event++)
        CHECK_EQUAL(expected->total[event], event_total(&profile, event));
    Sums *actual = ARENA_NEW(&profile.arena, Sums, 1);
    sum_profile(actual, &profile);
    CHECK(memcmp(expected, actual, sizeof *actual) == 0);
    profile_free(&profile);
}

static Text with_crlf(Arena *arena, Text text)
{
    Buffer saved = {.arena = arena};
    while (text.length > 0) {
        buffer_add(&saved, text_take_until(&text, '\n'));
        buffer_add_string(&saved, "\r\n");
    }
    return buffer_text(&saved);
}

static void check_any_buffer(unsigned seed, uint32_t records, unsigned jobs)
{
    static const size_t SIZES[] = {0, 1, 2, 3, 7, 16, 61, 256, 4097, 1 << 20};
    Arena arena = {0};
    const Run run = invent_run(&arena, seed, records);
    Sums *expected = ARENA_NEW(&arena, Sums, COUNT_OF(PURPOSES));
    for (size_t k = 0; k < COUNT_OF(PURPOSES); k++)
        sum_run(&expected[k], &run, PURPOSES[k]);
    const Text text = spell_run(&arena, &run, SPELLINGS[seed % COUNT_OF(SPELLINGS)]);
    file_write("p.out", seed % 3 == 0 ? with_crlf(&arena, text) : text);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        // A large file in tiny reads would show nothing more, slowly.
        if (records > 10000 && SIZES[i] > 0 && SIZES[i] < 256)
            continue;
        for (size_t k = 0; k < COUNT_OF(PURPOSES); k++) {
            check_context("seed %u, %u jobs, a buffer of %zu bytes, purpose %zu", seed, jobs,
                          SIZES[i], k);
            check_loaded_sums(&expected[k], PURPOSES[k].keep,
                              &(LoadOptions){.method.chunk_size = SIZES[i],
                                             .method.jobs = jobs,
                                             .lines.function_word = PURPOSES[k].word});
        }
    }
    arena_free(&arena);
}

static void every_cost_is_in_its_place_at_any_buffer_size(void)
{
    // Longer than the sample that tells the format, so that the rest comes in reads of that size.
    for (unsigned seed = 0; seed < SEEDS; seed++)
        check_any_buffer(seed, 4000, 1);
}

static void every_cost_is_in_its_place_with_threads(void)
{
    for (unsigned seed = 0; seed < COUNT_OF(SPELLINGS); seed++)
        check_any_buffer(seed, 40000, 2);
}

TESTS(TEST(spelling_does_not_change_the_report),
      TEST(spelling_does_not_change_the_inclusive_report),
      TEST(every_cost_is_in_its_place_at_any_buffer_size),
      TEST(every_cost_is_in_its_place_with_threads));
