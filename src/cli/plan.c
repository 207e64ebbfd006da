// A suite file, as the options of each of its benchmarks.
#include "callsift/read/files.h"
#include "callsift/suite/suite_file.h"
#include "commands.h"
#include "heap_line.h"

#include <inttypes.h>
#include <strings.h>

// These are about the whole report.
static const char COMMAND_LINE_ONLY[] =
    "accept against baseline keep format names color output jobs help version";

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

// Those of the defaults, of a benchmark's own line, and of the command line.
typedef struct {
    const Settings *items[3];
} Layers;

static bool layers_have(const Layers *layers, size_t first, const char *option)
{
    for (size_t layer = first; layer < COUNT_OF(layers->items); layer++)
        if (settings_have(layers->items[layer], option))
            return true;
    return false;
}

// `is_heap` chooses between the two benchmarks of a line with --heap.
static bool combine(Session *session, const Layers *layers, bool is_heap, BenchmarkOptions *options)
{
    Settings *settings = new_settings(session);
    const bool has_heap = layers_have(layers, 0, "heap");
    for (size_t i = 0; i < COUNT_OF(DEFAULT_LIMITS) && !is_heap; i++)
        VECTOR_PUSH(&session->arena, &settings->diff.limits, DEFAULT_LIMITS[i]);
    for (size_t layer = 0; layer < COUNT_OF(layers->items); layer++) {
        settings->layer++;
        for (Id i = 0; i < layers->items[layer]->given.count; i++) {
            const GivenOption given = layers->items[layer]->given.items[i];
            // Which limit replaces which is known only with the profile's default event.
            const bool is_replaced = given.option->type != TAKES_LIMITS &&
                                     layers_have(layers, layer + 1, given.option->name);
            const bool is_wanted =
                is_heap ? option_serves_heap(given) : !has_heap || !option_limits_heap(given);
            if (is_wanted && !is_replaced && !settings_take(session, settings, given))
                return false;
        }
    }
    settings->record.heap = is_heap;
    if (is_heap)
        heap_settings_complete(&session->arena, settings);
    if (!settings_complete(settings, &session->error))
        return false;
    *options = session_benchmark(session, settings);
    options->judges_labels = !is_heap;
    for (int s = 0; s < SIDES; s++)
        options->sources[s].options.has_whole_runs = true;
    return true;
}

// `diff` may be given the files of DHAT, but `check` records none unless it is asked to.
static bool check_heap_limits(Session *session, const Layers *layers)
{
    for (size_t layer = 0; layer < COUNT_OF(layers->items); layer++) {
        for (Id i = 0; i < layers->items[layer]->given.count; i++) {
            const GivenOption given = layers->items[layer]->given.items[i];
            if (option_limits_heap(given) && session->command->bit == FOR_CHECK)
                return FAIL(&session->error,
                            "--%s=%s is a limit on the heap; add --heap to record that",
                            given.option->name, given.value);
        }
    }
    return true;
}

static bool add_benchmarks(Session *session, const SuiteEntries *entries, const Layers *layers,
                           Planned benchmark, Plan *plan)
{
    if (!combine(session, layers, false, &benchmark.options))
        return false;
    VECTOR_PUSH(&session->arena, &plan->benchmarks, benchmark);
    if (!layers_have(layers, 0, "heap"))
        return check_heap_limits(session, layers);
    benchmark.name = arena_printf(&session->arena, "%s" HEAP_SUFFIX, benchmark.name);
    for (Id i = 0; i < entries->count; i++)
        if (strcasecmp(entries->items[i].name, benchmark.name) == 0)
            return FAIL(&session->error, "--heap needs the name %s, which another benchmark has",
                        benchmark.name);
    if (!combine(session, layers, true, &benchmark.options))
        return false;
    VECTOR_PUSH(&session->arena, &plan->benchmarks, benchmark);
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
        const Planned benchmark = {entry->name, place_of(session, plan, entry), entry->command,
                                   .line_name = entry->name};
        Settings *own = new_settings(session);
        if (!parse_line(session, entry, own) ||
            !add_benchmarks(session, entries, &(Layers){{defaults, own, &session->settings}},
                            benchmark, plan))
            return fail_at(&session->error, benchmark.place);
    }
    return combine(session, &(Layers){{defaults, new_settings(session), &session->settings}}, false,
                   &plan->defaults);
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
