// Replays the fuzzer's seeds, and the inputs with which it once found a fault.
#include "../fuzz/target.h"
#include "callsift/base/path.h"
#include "harness.h"

typedef VECTOR(Text) Inputs;

static void add_inputs(Arena *arena, Inputs *inputs, const char *folder)
{
    const char *path = test_path(arena, folder);
    StringList names = {0};
    Error error;
    CHECK(path_list_directory(arena, path, &names, &error) && names.count > 0);
    for (Id i = 0; i < names.count; i++) {
        const Text input = file_read(arena, arena_printf(arena, "%s/%s", path, names.items[i]));
        VECTOR_PUSH(arena, inputs, input);
    }
}

// Returns 0 if the command gave a result for any of the inputs.
static int replay(const void *context)
{
    const Inputs *inputs = context;
    bool any_result = false;
    for (Id i = 0; i < inputs->count; i++)
        any_result |=
            fuzz_run((const uint8_t *)inputs->items[i].bytes, inputs->items[i].length) < 2;
    return any_result ? 0 : 2;
}

static Outcome run_replay(Arena *arena, const Inputs *inputs, size_t number)
{
    const Outcome outcome = run_child(arena, replay, inputs);
    const size_t shown = MIN(outcome.err.length, 2000);
    check_context("number %zu ended with:\n%s", number, text_end(outcome.err) - shown);
    return outcome;
}

// A command line with a mistake in it would fuzz nothing but the usage error.
static void every_command_gets_a_result_from_some_seed(void)
{
    Arena arena = {0};
    Inputs seeds = {0};
    add_inputs(&arena, &seeds, "fuzz/seeds");
    add_inputs(&arena, &seeds, "data/cases");
    add_inputs(&arena, &seeds, "data/recorded");
    for (size_t command = 0; command < fuzz_command_count(); command++) {
        Inputs inputs = {0};
        for (Id i = 0; i < seeds.count; i++) {
            const char *input = arena_printf(&arena, "%c%s", (int)(FUZZ_FIRST_CHOICE + command),
                                             seeds.items[i].bytes);
            VECTOR_PUSH(&arena, &inputs, text_of(input));
        }
        CHECK_EQUAL(0, run_replay(&arena, &inputs, command).status);
    }
    arena_free(&arena);
}

static void kept_inputs_do_no_harm(void)
{
    Arena arena = {0};
    Inputs kept = {0};
    add_inputs(&arena, &kept, "fuzz/kept");
    for (Id i = 0; i < kept.count; i++) {
        const int status = run_replay(&arena, &(Inputs){&kept.items[i], 1, 1}, i).status;
        CHECK(status == 0 || status == 2);
    }
    arena_free(&arena);
}

TESTS(TEST(every_command_gets_a_result_from_some_seed), TEST(kept_inputs_do_no_harm));
