#include "lens.h"

typedef struct {
    bool is_ready;
    Profile profiles[SIDES];
    Warnings warnings;
} Loaded;

struct Reading {
    Arena arena; // holds the reading itself
    Slice slice;
    unsigned keep;
    Loaded raw;
    Loaded refined[2]; // without and with --mine
};

static bool optional_equal(Optional a, Optional b)
{
    return a.given == b.given && a.number == b.number;
}

static bool slice_equal(Slice a, Slice b)
{
    return optional_equal(a.part, b.part) && optional_equal(a.thread, b.thread);
}

bool question_equal(const Question *a, const Question *b)
{
    return slice_equal(a->slice, b->slice) && a->mine == b->mine &&
           string_equal(a->event ? a->event : "", b->event ? b->event : "");
}

static void loaded_free(Loaded *loaded)
{
    for (int s = 0; s < SIDES; s++)
        profile_free(&loaded->profiles[s]);
    arena_free(&loaded->warnings.arena);
    memset(loaded, 0, sizeof *loaded);
}

static void lens_free(Lens *lens)
{
    arena_free(&lens->arena);
    arena_free(&lens->warnings.arena);
    memset(lens, 0, sizeof *lens);
}

static void reading_free(Shelf *shelf, Reading *reading)
{
    if (!reading)
        return;
    for (size_t i = 0; i < COUNT_OF(shelf->lenses); i++)
        if (shelf->lenses[i].reading == reading)
            lens_free(&shelf->lenses[i]);
    loaded_free(&reading->refined[false]);
    loaded_free(&reading->refined[true]);
    loaded_free(&reading->raw);
    Arena arena = reading->arena;
    arena_free(&arena);
}

void shelf_free(Shelf *shelf)
{
    reading_free(shelf, shelf->whole);
    reading_free(shelf, shelf->sliced);
    files_close(&shelf->files);
}

// The reading that is there stays until a better one has succeeded.
static Reading *get_reading(Shelf *shelf, Slice slice, unsigned keep, Error *error)
{
    Reading **place = slice_equal(slice, (Slice){{0}}) ? &shelf->whole : &shelf->sliced;
    if (*place && slice_equal((*place)->slice, slice) && (keep & ~(*place)->keep) == 0)
        return *place;
    Arena arena = {0};
    Reading *reading = ARENA_NEW(&arena, Reading, 1);
    reading->arena = arena;
    reading->slice = slice;
    reading->keep = keep | shelf->least_keep |
                    (*place && slice_equal((*place)->slice, slice) ? (*place)->keep : 0);
    Loaded *raw = &reading->raw;
    shelf->host->announce(shelf->host->context, "reading");
    warnings_append(&raw->warnings, shelf->warnings);
    if (!files_read(&shelf->files, slice, reading->keep, raw->profiles, &raw->warnings, error)) {
        reading_free(shelf, reading);
        return NULL;
    }
    if (!raw->profiles[NEW].contents.has_addresses)
        reading->keep |= KEEP_INSTRUCTIONS; // there are none to read
    reading_free(shelf, *place);
    return *place = reading;
}

static const Loaded *get_refined(const Shelf *shelf, Reading *reading, bool mine, Error *error)
{
    Loaded *refined = &reading->refined[mine];
    if (refined->is_ready)
        return refined;
    for (int s = shelf->has_base ? OLD : NEW; s < SIDES; s++)
        profile_share(&refined->profiles[s], &reading->raw.profiles[s]);
    if (mine)
        shelf->host->announce(shelf->host->context, "finding your own code");
    const Source sources[] = {files_source(&shelf->files, OLD, mine),
                              files_source(&shelf->files, NEW, mine)};
    refined->is_ready = sources_refine(sources, refined->profiles, &refined->warnings, error);
    if (refined->is_ready)
        return refined;
    loaded_free(refined);
    return NULL;
}

static bool open_alone(Lens *lens, const Profile *profile)
{
    View *view = &lens->views[NEW];
    if (!view_open(view, &lens->report, profile) || !view_select(view, GRAPH_WHOLE) ||
        !view_check_filter(&lens->report, &view->selection, false))
        return false;
    lens->metric.id[NEW] = view->sort;
    lens->functions = view->selection;
    lens->total.new = metric_total(lens_metric(lens));
    Total total;
    if (!lens->common.filter.root)
        return true;
    if (!query_total(&lens->arena, &view->selection.graph, view->selection.kept,
                     lens->common.filter.root, &total, &lens->error))
        return false;
    lens->total.new = total.costs[view->sort];
    lens->total_bound = total.bounds[view->sort];
    return true;
}

static bool open_against_base(Lens *lens, const Profile profiles[SIDES])
{
    Report *report = &lens->report;
    View *old = &lens->views[OLD], *new = &lens->views[NEW];
    Comparison *comparison = ARENA_NEW(&lens->arena, Comparison, 1);
    MetricPairs shown = {0};
    *old = view_start(report, &profiles[OLD]);
    if (!view_open_with(
            new, report, &profiles[NEW],
            comparison_default_event(&profiles[OLD], &profiles[NEW], &lens->warnings)) ||
        !view_pair_metrics(new, (Metrics *const[]){&old->metrics, &new->metrics}, &shown,
                           &lens->metric) ||
        !view_select(old, GRAPH_WHOLE) || !view_select(new, GRAPH_WHOLE) ||
        !view_compare(old, new, comparison) ||
        !comparison_totals(&lens->arena, comparison, &lens->totals, &lens->error))
        return false;
    comparison_check_conditions(&lens->arena, comparison, &lens->warnings);
    lens->total = total_change(lens->totals.inside, lens->metric);
    lens->total_bound = total_bound(lens->totals.inside, lens->metric);
    old->sort = lens->metric.id[OLD];
    lens->comparison = comparison;
    lens->functions = comparison_selection(&lens->arena, comparison, NEW);
    return true;
}

static bool lens_open(Lens *lens, const Shelf *shelf, const Profile profiles[SIDES])
{
    lens->host = shelf->host;
    lens->common = *shelf->common;
    lens->common.filter.mine = lens->question.mine;
    if (lens->question.event && lens->common.show)
        lens->common.sort = lens->question.event;
    else if (lens->question.event)
        lens->common.show = lens->common.sort = lens->question.event;
    lens->report = (Report){&lens->arena, &lens->common, .warnings = &lens->warnings, &lens->error};
    lens->sources = (SourceCache){&lens->arena, &lens->common.search, profiles[NEW].origin.path,
                                  &lens->warnings};
    names_init(&lens->source_names, &lens->arena);
    return shelf->has_base ? open_against_base(lens, profiles) : open_alone(lens, &profiles[NEW]);
}

Lens *shelf_get(Shelf *shelf, const Question *question, unsigned keep, Error *error)
{
    const Source source = files_source(&shelf->files, NEW, question->mine);
    Reading *reading =
        get_reading(shelf, question->slice, keep | refine_needs(&source.refinement), error);
    const Loaded *refined = reading ? get_refined(shelf, reading, question->mine, error) : NULL;
    if (!refined)
        return NULL;
    for (Lens *lens = shelf->lenses; lens < shelf->lenses + COUNT_OF(shelf->lenses); lens++)
        if (lens->reading == reading && question_equal(&lens->question, question))
            return shelf->latest = lens;
    Lens *lens = &shelf->lenses[shelf->latest == &shelf->lenses[0]];
    lens_free(lens);
    lens->question = *question;
    if (!lens_open(lens, shelf, refined->profiles)) {
        *error = lens->error;
        lens_free(lens);
        return NULL;
    }
    lens->reading = reading;
    lens->serial = ++shelf->serials;
    return shelf->latest = lens;
}

StringList lens_warnings(Arena *arena, const Lens *lens)
{
    const Warnings *const sources[] = {&lens->reading->raw.warnings,
                                       &lens->reading->refined[lens->question.mine].warnings,
                                       &lens->warnings};
    StringList all = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const StringList own = warnings_spell(arena, sources[i]);
        for (Id k = 0; k < own.count; k++)
            VECTOR_PUSH(arena, &all, own.items[k]);
    }
    return all;
}
