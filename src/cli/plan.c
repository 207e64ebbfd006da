// A suite file, as the options of each of its benchmarks.
#include "callsift/read/files.h"
#include "callsift/suite/suite_file.h"
#include "commands.h"

#include <inttypes.h>

// These are about the whole report.
static const char COMMAND_LINE_ONLY[] =
    "accept baseline keep format names color output jobs help version";

static const GivenLimit DEFAULT_LIMITS[] = {{"fail-total", "2%"}, {"fail-drop", "50%"}};

// They last as long as the session, which frees them.
static Settings *new_settings(Session *session)
{
    LineSettings *planned = ARENA_NEW(&session->arena, LineSettings, 1);
    *planned = (LineSettings){settings_default(), session->planned};
    session->planned = planned;
    return &planned->settings;
}

static bool check_options(Session *session, const Settings *settings)
{
    if (settings->diff.by == BY_LINE)
        return FAIL(&session->error, "--by=line compares two profiles, not two suites");
    return diff_check_limits(&session->arena, &settings->diff, &session->error);
}

// Adds the line's options to those in `line`.
static bool parse_line(Session *session, const SuiteEntry *entry, Settings *line)
{
    if (!settings_parse_check(session, &entry->options, line))
        return false;
    if (line->operands.count > 0)
        return FAIL(&session->error, "'%s' is no option; put -- before the command",
                    line->operands.items[0]);
    for (Id i = 0; i < line->given.count; i++) {
        const char *name = line->given.items[i].option->name;
        if (text_is_one_of(text_of(name), COMMAND_LINE_ONLY))
            return FAIL(&session->error,
                        "--%s is about the whole report, so give it on the command line", name);
    }
    return check_options(session, line);
}

static bool combine(Session *session, const Settings *defaults, const Settings *own,
                    BenchmarkOptions *options)
{
    Settings *settings = new_settings(session);
    const Settings *const layers[] = {defaults, own, &session->settings};
    for (size_t i = 0; i < COUNT_OF(DEFAULT_LIMITS); i++)
        VECTOR_PUSH(&session->arena, &settings->diff.limits, DEFAULT_LIMITS[i]);
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++) {
        settings->layer++;
        for (Id i = 0; i < layers[layer]->given.count; i++) {
            const GivenOption given = layers[layer]->given.items[i];
            bool is_replaced = false;
            for (size_t later = layer + 1; later < COUNT_OF(layers); later++)
                is_replaced |= settings_have(layers[later], given.option->name);
            // Which limit replaces which is known only with the profile's default event.
            if ((!is_replaced || given.option->type == TAKES_LIMITS) &&
                !settings_take(session, settings, given))
                return false;
        }
    }
    if (!settings_complete(settings, &session->error))
        return false;
    *options = session_benchmark(session, settings);
    options->judges_labels = true;
    for (int s = 0; s < SIDES; s++)
        options->sources[s].options.has_whole_runs = true;
    return true;
}

static const char *place_of(Session *session, const Plan *plan, const SuiteEntry *entry)
{
    return arena_printf(&session->arena, "%s:%" PRIu64, plan->path, entry->line);
}

// The defaults hold for every benchmark, wherever their lines stand.
static bool add_entries(Session *session, const SuiteEntries *entries, Plan *plan)
{
    Settings *defaults = new_settings(session);
    for (Id i = 0; i < entries->count; i++)
        if (string_equal(entries->items[i].name, SUITE_DEFAULTS) &&
            !parse_line(session, &entries->items[i], defaults))
            return fail_at(&session->error, place_of(session, plan, &entries->items[i]));
    for (Id i = 0; i < entries->count; i++) {
        const SuiteEntry *entry = &entries->items[i];
        if (string_equal(entry->name, SUITE_DEFAULTS))
            continue;
        Planned benchmark = {entry->name, place_of(session, plan, entry), entry->command};
        Settings *own = new_settings(session);
        if (!parse_line(session, entry, own) ||
            !combine(session, defaults, own, &benchmark.options))
            return fail_at(&session->error, benchmark.place);
        VECTOR_PUSH(&session->arena, &plan->benchmarks, benchmark);
    }
    return combine(session, defaults, new_settings(session), &plan->defaults);
}

bool plan_read(Session *session, const char *path, Plan *plan)
{
    const Source source = session_source(session, &session->settings, NEW);
    *plan = (Plan){path};
    Text text;
    SuiteEntries entries = {0};
    return check_options(session, &session->settings) &&
           source_check_output(&source, &(StringList){&path, 1, 1}, &session->error) &&
           file_read_text(&session->arena, path, &text, &session->error) &&
           suite_file_parse(&session->arena, path, text, &entries, &session->error) &&
           add_entries(session, &entries, plan);
}
