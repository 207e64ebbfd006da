// The operands of `diff`, `check` and `trend`.
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "commands.h"

#include <unistd.h>

// ---- diff

// A suite's sum against one of its benchmarks would pass any limit.
static bool check_lone_folder(Session *session, const char *const paths[SIDES])
{
    StringList files = {0};
    Warnings repeated = {0};
    const bool is_sum =
        diff_has_limits(&session->settings.diff) && path_is_directory(paths[OLD]) &&
        folder_list_profiles(&session->arena, paths[OLD], &files, &repeated, &session->error) &&
        runs_group(&session->arena, &files).count > 1;
    arena_free(&repeated.arena);
    return !is_sum ||
           FAIL(&session->error,
                "%s holds several runs and %s is one file; name two folders, or put --vs "
                "between the two to compare the sum",
                paths[OLD], paths[NEW]);
}

static bool read_patch(Session *session)
{
    const Settings *settings = &session->settings;
    const char *path = settings->patch;
    for (Id i = 0; i < settings->operands.count && string_equal(path, "-"); i++)
        if (string_equal(settings->operands.items[i], "-"))
            return FAIL(&session->error, "standard input cannot be both a profile and the patch");
    const Source source = session_source(session, settings, NEW);
    Patch *patch = ARENA_NEW(&session->arena, Patch, 1);
    session->patch = patch;
    Text text;
    return source_check_output(&source, &(StringList){&path, 1, 1}, &session->error) &&
           file_read_diff(&session->arena, path, &text, &session->error) &&
           patch_parse(&session->arena, path, text, patch, &session->error);
}

bool run_diff(Session *session)
{
    const Settings *settings = &session->settings;
    const StringList *operands = &settings->operands;
    const uint32_t split = settings->versus.given ? (uint32_t)settings->versus.number : 1;
    if (split == 0 || split >= operands->count || (!settings->versus.given && operands->count > 2))
        return FAIL(&session->error,
                    "diff takes OLD NEW, or OLD... --vs NEW... for several files on a side");
    const char **paths = operands->items;
    const bool has_folders =
        operands->count == 2 && path_is_directory(paths[OLD]) && path_is_directory(paths[NEW]);
    if (has_folders && settings->diff.by == BY_LINE)
        return FAIL(&session->error,
                    "--by=line compares two profiles, not two suites; name one benchmark");
    if (settings->suite && settings->new_side)
        return FAIL(&session->error, "with --suite, --part and --thread go before --vs");
    if (settings->patch && !read_patch(session))
        return false;
    const BenchmarkOptions options = session_benchmark(session, settings);
    Plan plan;
    if (has_folders)
        return (!settings->suite || plan_read(session, settings->suite, &plan)) &&
               diff_folders(&session->report, session->profiles, &options,
                            settings->suite ? &plan : NULL, paths);
    if (settings->suite)
        return FAIL(&session->error, "--suite compares two folders: OLD_DIR NEW_DIR");
    const StringList sides[SIDES] = {{paths, split, 0},
                                     {paths + split, operands->count - split, 0}};
    return (settings->versus.given || check_lone_folder(session, paths)) &&
           diff_runs(&session->report, session->profiles, &options, sides);
}

// ---- check

// With the options that change what is recorded, and where it is stored.
static const char *spell_accept_command(Session *session, const char *suite)
{
    Arena *arena = &session->arena;
    const Settings *settings = &session->settings;
    Buffer command = {.arena = arena};
    buffer_add_string(&command, "callsift check --accept");
    for (Id i = 0; i < settings->given.count; i++) {
        const GivenOption given = settings->given.items[i];
        const char *name = given.option->name;
        if (!(given.option->commands & FOR_RECORD && !(given.option->commands & FOR_DIFF)) &&
            !text_is_one_of(text_of(name), "baseline build by inlines part thread partial timeout"))
            continue;
        const char *word = arena_printf(arena, "--%s%s", name, given.value ? "=" : "");
        buffer_add_item(&command, " ", word);
        if (given.value)
            buffer_add_string(&command, text_quote_for_shell(arena, text_of(given.value)));
    }
    buffer_add_item(&command, " ", text_quote_for_shell(arena, text_of(suite)));
    return buffer_text(&command).bytes;
}

static void show_failure(const char *name, Text output)
{
    Arena arena = {0};
    diagnostic_print("", arena_printf(&arena, "%s failed, and its output ends:", name));
    diagnostic_quote(output);
    arena_free(&arena);
}

bool run_check(Session *session)
{
    const StringList *operands = &session->settings.operands;
    if (operands->count == 0)
        return FAIL(&session->error, "name a suite file: callsift check %s",
                    session->command->operands);
    CheckOptions options = session->settings.check;
    options.names = (StringList){operands->items + 1, operands->count - 1, 0};
    options.accept_command = spell_accept_command(session, operands->items[0]);
    options.jobs = settings_jobs(&session->settings);
    options.show_status = status_can_show() ? status_show : NULL;
    options.show_failure = show_failure;
    Plan plan;
    return plan_read(session, operands->items[0], &plan) &&
           check_suite(&session->report, session->profiles, &options, &plan);
}

// ---- trend

bool run_trend(Session *session)
{
    const Settings *settings = &session->settings;
    if (settings->operands.count == 0)
        return FAIL(&session->error, "name the runs, the oldest first: callsift trend %s",
                    session->command->operands);
    const Source source =
        source_of_paths(session_source(session, settings, NEW), settings->operands);
    return trend_runs(&session->report, session->profiles, &settings->trend, &source);
}
