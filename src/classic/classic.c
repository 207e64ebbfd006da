// The classic report's options and header.
#include "classic.h"

#include "callsift/base/path.h"

#include <inttypes.h>

static const char DEFAULT_THRESHOLD[] = "99";

unsigned classic_needs(const ClassicOptions *options)
{
    const unsigned rows = KEEP_FRAGMENTS | KEEP_ASKED_CALLERS;
    if (options->auto_annotate || options->sources.count > 0)
        return rows | KEEP_CALLS | KEEP_CALL_LINES | KEEP_FILE_LINES;
    return rows | (options->inclusive || options->tree != TREE_NONE ? KEEP_CALLS : 0U);
}

static bool set_threshold(const Classic *classic, SortKey *key, Text typed)
{
    if (!percent_parse(typed, &key->percent))
        return FAIL(classic->report->error, "--sort: '%.*s' is not a percentage from 0 to 100",
                    TEXT_QUOTED(typed));
    typed.length -= text_ends_with(typed, "%");
    key->threshold = text_copy(classic->report->arena, typed);
    return true;
}

// All events, in their order. But samples that differ in weight lead with that weight, and those
// that do not are only counted.
static IdList usual_events(Classic *classic)
{
    const Profile *profile = classic->profile;
    Arena *arena = classic->report->arena;
    const EventId weighted = event_weighing_samples(profile);
    const EventId first = weighted != ID_NONE ? profile->default_event : 0;
    IdList ids = {0};
    VECTOR_PUSH(arena, &ids, metrics_add_event(arena, &classic->metrics, first));
    for (EventId event = 0; event < profile->events.count; event++)
        if (event != first && event != weighted)
            VECTOR_PUSH(arena, &ids, metrics_add_event(arena, &classic->metrics, event));
    return ids;
}

// "A[:PERCENT],B[:PERCENT]". With no percentage at all, --threshold goes to the first event.
static bool choose_sort(Classic *classic)
{
    const Report *report = classic->report;
    const char *typed = report->common->sort, *threshold = classic->options->threshold;
    bool has_thresholds = false;
    for (Text rest = text_of(typed ? typed : ""); rest.length > 0;) {
        Text name = text_take_until(&rest, ',');
        SortKey key = {.threshold = "0"};
        const char *colon =
            event_find(classic->profile, name) == ID_NONE ? text_find_last(name, ':') : NULL;
        if (colon && !set_threshold(classic, &key, text_between(colon + 1, text_end(name))))
            return false;
        has_thresholds |= colon != NULL;
        if (!metrics_add(report->arena, &classic->metrics,
                         colon ? text_between(name.bytes, colon) : name, &key.metric,
                         report->error))
            return false;
        VECTOR_PUSH(report->arena, &classic->sort, key);
    }
    const IdList usual = typed ? (IdList){0} : usual_events(classic);
    for (Id i = 0; i < usual.count; i++)
        VECTOR_PUSH(report->arena, &classic->sort, (SortKey){usual.items[i], "0", 0});
    ASSUME(classic->sort.items);
    if (classic->sort.count > MAX_EVENTS)
        return FAIL(report->error, "--sort: more than %d events", MAX_EVENTS);
    if (has_thresholds)
        return true;
    set_threshold(classic, &classic->sort.items[0],
                  text_of(threshold ? threshold : DEFAULT_THRESHOLD));
    classic->prints_all = classic->sort.items[0].percent >= 100;
    return true;
}

static bool choose_events(Classic *classic)
{
    const Report *report = classic->report;
    const char *typed = report->common->show;
    if (!typed)
        classic->shown = usual_events(classic);
    return (!typed || metrics_add_list(report->arena, &classic->metrics, typed, &classic->shown,
                                       report->error)) &&
           choose_sort(classic) && metrics_check_units(&classic->metrics, report->error);
}

static void write_item(const Classic *classic, const char *before, const char *text)
{
    write_string(classic->out, before);
    write_visible(classic->out, text_of(text));
}

static void write_target(const Classic *classic)
{
    const Origin *origin = &classic->profile->origin;
    Writer *out = classic->out;
    write_item(classic, "Profiled target:  ",
               origin->command && origin->command[0] ? origin->command : "(unknown)");
    if (origin->pid) {
        write_item(classic, " (PID ", origin->pid);
        if (origin->part)
            write_item(classic, ", part ", origin->part);
        else if (origin->part_count > 1)
            write_format(out, ", %" PRIu64 " parts", origin->part_count);
        if (origin->thread)
            write_item(classic, ", thread ", origin->thread);
        write_char(out, ')');
    }
    write_char(out, '\n');
}

static void write_origin(const Classic *classic)
{
    const Origin *origin = &classic->profile->origin;
    Writer *out = classic->out;
    classic_write_rule(classic);
    write_item(classic, "Profile data file '", origin->path);
    write_char(out, '\'');
    if (origin->file_count > 1)
        write_format(out, " and %u more", origin->file_count - 1);
    if (origin->creator && origin->creator[0]) {
        write_item(classic, " (creator: ", origin->creator);
        write_char(out, ')');
    }
    write_char(out, '\n');
    classic_write_rule(classic);
    for (Id i = 0; i < origin->descriptions.count; i++) {
        const Text description = text_of(origin->descriptions.items[i]);
        if (text_starts_with(description, "Option:"))
            continue;
        write_source_line(out, description);
        write_char(out, '\n');
    }
    write_target(classic);
}

static void write_settings(const Classic *classic)
{
    static const char NEXT_LINE[] = "\n                  ";
    const StringList *directories = &classic->report->common->search.directories;
    const Profile *profile = classic->profile;
    Writer *out = classic->out;
    write_string(out, "Events recorded: ");
    for (EventId event = 0; event < profile->events.count; event++)
        write_item(classic, " ", event_name(profile, event));
    write_string(out, "\nEvents shown:    ");
    for (Id i = 0; i < classic->shown.count; i++)
        write_item(classic, " ", classic->metrics.items[classic->shown.items[i]].name);
    write_string(out, "\nEvent sort order:");
    for (Id i = 0; i < classic->sort.count; i++)
        write_item(classic, " ", classic->metrics.items[classic->sort.items[i].metric].name);
    write_string(out, "\nThresholds:      ");
    for (Id i = 0; i < classic->sort.count; i++)
        write_item(classic, " ", classic->sort.items[i].threshold);
    write_string(out, "\nInclude dirs:     ");
    for (Id i = 0; i < directories->count; i++)
        write_item(classic, i > 0 ? NEXT_LINE : "",
                   path_join(classic->report->arena, directories->items[i], ""));
    write_string(out, "\nUser annotated:   ");
    for (Id i = 0; i < classic->chosen.count; i++)
        write_item(classic, i > 0 ? NEXT_LINE : "", classic->chosen.items[i].typed);
    write_format(out, "\nAuto-annotation:  %s\n\n", classic->options->auto_annotate ? "on" : "off");
}

bool classic_report(Report *report, const ClassicOptions *options, const Profile *profile)
{
    Classic classic = {report, report->out, options, profile,
                       .metrics = metrics_start(report->arena, profile)};
    if (!choose_events(&classic))
        return false;
    classic.rows =
        fragment_rows_build(report->arena, &classic.metrics, path_working_directory(report->arena));
    if (options->inclusive)
        fragment_rows_include_calls(&classic.rows);
    if (!classic_choose_user_files(&classic))
        return false;

    write_origin(&classic);
    write_settings(&classic);
    Cost totals[MAX_EVENTS];
    for (MetricId id = 0; id < classic.metrics.count; id++)
        totals[id] = classic.metrics.items[id].stated;
    classic_write_total(&classic, totals,
                        profile->contents.total_is_calculated ? "PROGRAM TOTALS (calculated)"
                                                              : "PROGRAM TOTALS");
    classic_write_table(&classic);
    return classic_write_sources(&classic);
}
