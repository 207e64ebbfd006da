// A trend within one run: over Callgrind's dumps, or over Massif's snapshots.
#include "callsift/base/path.h"
#include "trend.h"

// Each tree takes a reading of the whole file.
enum { MOST_TREES = 100 };

static void list_snapshots(Trend *trend, const Profile *profile, Moments *moments)
{
    Arena *arena = trend->report->arena;
    uint32_t trees = 0;
    trend->times = ARENA_NEW(arena, Cost, profile->snapshots.count);
    for (Id i = 0; i < profile->snapshots.count; i++)
        trees += !string_equal(profile->snapshots.items[i].kind, "empty");
    const uint32_t stride = MAX((trees + MOST_TREES - 1) / MOST_TREES, 1);
    for (Id i = 0; i < profile->snapshots.count; i++) {
        const Snapshot *snapshot = &profile->snapshots.items[i];
        const bool has_tree = !string_equal(snapshot->kind, "empty");
        trees -= has_tree;
        trend->times[i] = snapshot->time;
        VECTOR_PUSH(
            arena, moments,
            (Moment){snapshot->number, NULL,
                     has_tree && (trees % stride == 0 || string_equal(snapshot->kind, "peak"))});
        VECTOR_PUSH(arena, &trend->labels,
                    arena_printf(arena, "%s", number_unsigned(snapshot->number).text));
    }
    trend->time_unit =
        text_copy(arena, text_of(profile->origin.time_unit ? profile->origin.time_unit : "?"));
}

static bool has_several_processes(const Profile *profile)
{
    for (Id i = 1; i < profile->parts.count; i++)
        if (profile->parts.items[i].key.process != profile->parts.items[0].key.process)
            return true;
    return false;
}

// Returns the moment of each of the profile's parts.
static const Id *list_dumps(Trend *trend, const Result *result, Moments *moments)
{
    Arena *arena = trend->report->arena;
    const Filter *filter = &trend->report->common->filter;
    const Profile *profile = result->profiles[NEW];
    const PartRows parts = view_parts(arena, result, BY_PART, UINT32_MAX, true);
    if (has_several_processes(profile) && parts.rows.count > 1) {
        // Each process counts its dumps by itself. The rows were made in the order of the file.
        for (Id i = 0; i < parts.sorted.ids.count; i++)
            parts.sorted.ids.items[i] = i;
        warnings_add(trend->report->warnings,
                     "%s has several processes, so its dumps come process by process, and not in "
                     "the order of time",
                     profile->origin.path);
    }
    Id *moment_of_row = arena_ids(arena, parts.rows.count);
    uint32_t *uses = ARENA_NEW(arena, uint32_t, names_count(&profile->names));
    for (Id i = 0; i < parts.rows.count; i++)
        uses[parts.rows.items[i].name]++;
    // Among dumps that go by their numbers, the last one does too.
    uint32_t unique = 0;
    for (Id i = 0; i < parts.rows.count; i++)
        unique += uses[parts.rows.items[i].name] == 1;
    for (Id i = 0; i < parts.sorted.ids.count; i++) {
        const PartRow *row = &parts.rows.items[parts.sorted.ids.items[i]];
        const char *label = row->name == NAME_EMPTY
                                ? NULL
                                : text_copy(arena, names_text(&profile->names, row->name));
        moment_of_row[parts.sorted.ids.items[i]] = i;
        VECTOR_PUSH(arena, moments, (Moment){row->number, label, filter_needs(filter) != 0});
        VECTOR_PUSH(arena, &trend->labels,
                    label && uses[row->name] == 1 && unique > 1
                        ? label
                        : arena_printf(arena, "%s", number_unsigned(row->number).text));
    }
    Id *moment_of = arena_ids(arena, profile->parts.count);
    for (Id i = 0; i < profile->parts.count; i++)
        moment_of[i] = moment_of_row[parts.row_of[i]];
    return moment_of;
}

Trend *trend_begin_moments(Report *report, const TrendOptions *options, const Profile *profile,
                           Moments *moments)
{
    Arena *arena = report->arena;
    const Filter *filter = &report->common->filter;
    const bool is_heap = profile->snapshots.count > 0;
    CommonOptions common = *report->common;
    // These moments are read and filtered one by one. A heap's peak may lack what the others have.
    if (is_heap || filter_needs(filter) != 0)
        common.filter = (Filter){{0}};
    Report unfiltered = *report;
    unfiltered.common = &common;
    const Result *result =
        report_open(&unfiltered, NULL, profile, (Needs){GRAPH_SELF_ONLY, .only_code = true});
    if (!result || !report_refuse_ratios(report, result))
        return NULL;
    Trend *trend = trend_begin(report, options, &(StringList){0});
    const Id *moment_of = NULL;
    if (is_heap)
        list_snapshots(trend, profile, moments);
    else
        moment_of = list_dumps(trend, result, moments);
    History *history = &trend->history;
    history->run_count = moments->count;
    trend->is_within_run = true;
    trend->has_functions = ARENA_NEW(arena, bool, moments->count);
    trend->benchmark = text_copy(arena, text_of(path_base(profile->origin.path)));
    trend->command = profile->origin.command ? text_copy(arena, text_of(profile->origin.command))
                                             : trend->benchmark;
    const StringList events = trend_events(arena, result);
    history_begin_benchmark(history, trend->benchmark, &events);
    if (!is_heap && !moments->items[0].is_wanted) {
        history_add_parts(arena, history, moment_of, result);
        memset(trend->has_functions, true, moments->count * sizeof(bool));
    }
    for (Id i = 0; i < profile->snapshots.count; i++) {
        // An empty heap needs no tree.
        const Cost heap = profile->snapshots.items[i].heap;
        trend->has_functions[i] = heap == 0;
        if (!moments->items[i].is_wanted && (heap == 0 || !filter_narrows(filter)))
            history_add_total(history, i, heap);
    }
    return trend;
}

bool trend_add_moment(Trend *trend, Id index, const Profile *profile)
{
    Arena arena = {0};
    Report own = *trend->report;
    own.arena = &arena;
    const Result *result = report_open(&own, NULL, profile, (Needs){GRAPH_SELF_ONLY});
    const bool is_absent = !result && own.error->is_absence;
    trend->has_functions[index] = true;
    trend->has_any |= result != NULL;
    if (result)
        history_add_moment(&trend->history, index, result);
    if (is_absent) {
        history_add_total(&trend->history, index, 0);
        trend->first_error = text_copy(trend->report->arena, text_of(own.error->message));
    }
    arena_free(&arena);
    return result || is_absent;
}
