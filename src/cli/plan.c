#include "plan.h"

#include "callsift/read/files.h"
#include "callsift/record/suite_file.h"

#include <inttypes.h>

// These are about the whole report.
static const char COMMAND_LINE_ONLY[] =
    "accept baseline keep format names color output jobs help version";

static const GivenLimit DEFAULT_LIMITS[] = {{"fail-total", "2%"}, {"fail-drop", "50%"}};

bool plan_fail(Session *session, const char *place)
{
    const Error cause = session->error;
    return FAIL(&session->error, "%s: %s", place, cause.message);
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
    if (!settings_parse(session, "check", &entry->options, line))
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

static bool names_option(const Settings *settings, const Option *option)
{
    for (Id i = 0; i < settings->given.count; i++)
        if (string_equal(settings->given.items[i].option->name, option->name))
            return true;
    return false;
}

static bool combine(Session *session, const Settings *defaults, const Settings *own,
                    Settings *settings)
{
    const Settings *const layers[] = {defaults, own, &session->settings};
    for (size_t i = 0; i < COUNT_OF(DEFAULT_LIMITS); i++)
        VECTOR_PUSH(&session->arena, &settings->diff.limits, DEFAULT_LIMITS[i]);
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++) {
        settings->layer++;
        for (Id i = 0; i < layers[layer]->given.count; i++) {
            const GivenOption given = layers[layer]->given.items[i];
            bool is_replaced = false;
            for (size_t later = layer + 1; later < COUNT_OF(layers); later++)
                is_replaced |= names_option(layers[later], given.option);
            // Which limit replaces which is known only with the profile's default event.
            if ((!is_replaced || given.option->type == TAKES_LIMITS) &&
                !settings_take(session, settings, given))
                return false;
        }
    }
    settings->load.has_whole_runs = settings->judges_labels = true;
    settings->diff.has_baseline = session->settings.diff.has_baseline;
    return settings_complete(settings, &session->error);
}

static const char *place_of(Session *session, const char *path, const SuiteEntry *entry)
{
    return arena_printf(&session->arena, "%s:%" PRIu64, path, entry->line);
}

static bool add_benchmark(Session *session, const char *path, const SuiteEntry *entry,
                          const Settings *defaults, Plan *plan)
{
    const char *place = place_of(session, path, entry);
    VECTOR_PUSH(&session->arena, &plan->benchmarks,
                (Planned){entry->name, place, entry->command, settings_default()});
    Settings own = settings_default();
    const bool ok = parse_line(session, entry, &own) &&
                    combine(session, defaults, &own, &VECTOR_LAST(&plan->benchmarks).settings);
    settings_free(&own);
    return ok || plan_fail(session, place);
}

// The defaults hold for every benchmark, wherever their lines stand.
static bool add_entries(Session *session, const char *path, const SuiteEntries *entries,
                        Settings *defaults, Plan *plan)
{
    for (Id i = 0; i < entries->count; i++)
        if (string_equal(entries->items[i].name, SUITE_DEFAULTS) &&
            !parse_line(session, &entries->items[i], defaults))
            return plan_fail(session, place_of(session, path, &entries->items[i]));
    for (Id i = 0; i < entries->count; i++)
        if (!string_equal(entries->items[i].name, SUITE_DEFAULTS) &&
            !add_benchmark(session, path, &entries->items[i], defaults, plan))
            return false;
    return combine(session, defaults, &(Settings){.given = {0}}, &plan->defaults);
}

bool plan_read(Session *session, const char *path, Plan *plan)
{
    *plan = (Plan){.defaults = settings_default()};
    Settings defaults = settings_default();
    Text text;
    SuiteEntries entries = {0};
    const bool ok = check_options(session, &session->settings) &&
                    session_check_output(session, &(StringList){&path, 1, 1}) &&
                    file_read_text(&session->arena, path, &text, &session->error) &&
                    suite_file_parse(&session->arena, path, text, &entries, &session->error) &&
                    add_entries(session, path, &entries, &defaults, plan);
    settings_free(&defaults);
    return ok;
}

void plan_free(Plan *plan)
{
    for (Id i = 0; i < plan->benchmarks.count; i++)
        settings_free(&plan->benchmarks.items[i].settings);
    settings_free(&plan->defaults);
}

const Planned *plan_find(const Plan *plan, const char *name)
{
    for (Id i = 0; i < plan->benchmarks.count; i++)
        if (string_equal(plan->benchmarks.items[i].name, name))
            return &plan->benchmarks.items[i];
    return NULL;
}
