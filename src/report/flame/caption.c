// The lines above a flame graph: what it shows, how far to trust it, and what it leaves out.
#include "callsift/base/path.h"
#include "callsift/output/shorten.h"
#include "flame.h"

enum { ROOT_COLUMNS = 80, CAUSE_COLUMNS = 40, MOST_CAUSES = 3 };

static const char *const SOURCE_NOTES[] = {
    [STACKS_RECORDED] = "Exact: the profile holds these stacks.",
    [STACKS_DEDUCED] =
        "Exact: the profile allows only these stacks. Direct recursion is one frame.",
    [STACKS_ESTIMATED] = "Stacks are partly estimated: ~ marks a frame whose width is a guess. "
                         "callsift record --stacks gives exact ones.",
    [STACKS_FLAT] = "The profile has no calls, so each function stands alone. For stacks, use "
                    "callsift record.",
};

static const char *describe_total(const Flame *flame, const char *unit)
{
    Arena *arena = flame->report->arena;
    const Result *result = flame->result;
    const Filter *filter = result->filter;
    const Cost total = flame->stacks.total;
    // Estimated stacks need not sum to the total that is known.
    const Total *known = &result->totals.inside[NEW];
    const Bound bound =
        total == known->costs[flame->metric] ? known->bounds[flame->metric] : ESTIMATE;
    const double share = percent_of(total, metric_total(result_metric(result, result->sort)));
    Buffer text = {.arena = arena};
    buffer_add_string(&text,
                      arena_printf(arena, "%s %s", cost_describe(arena, total, bound), unit));
    if (filter_narrows(filter))
        buffer_add_string(
            &text, arena_printf(arena, " (%s%% of the profile)%s", number_fixed(share, 2).text,
                                picture_label(arena, focus_describe(arena, filter), ROOT_COLUMNS)));
    buffer_add_string(&text, flame->options->reverse
                                 ? ". Reversed: each function's callers stand on it."
                                 : ". Each function stands on its caller.");
    if (filter_hides(filter))
        buffer_add_string(&text, " Hidden functions are charged to their callers.");
    if (filter_drops(filter))
        buffer_add_string(&text, " Only the stacks that end in a chosen function count.");
    return buffer_text(&text).bytes;
}

static const char *describe_change(const Flame *flame, const char *unit)
{
    Arena *arena = flame->report->arena;
    const Changes *changes = flame->changes;
    const char *gone =
        changes->gone == 0
            ? ""
            : arena_printf(arena, " Functions that are gone, and so not drawn, had %s.",
                           cost_describe(arena, changes->gone, changes->gone_bound));
    const Result *result = flame->result;
    const char *totals[SIDES];
    for (int s = 0; s < SIDES; s++)
        totals[s] = cost_describe(arena, result->totals.inside[s].costs[result->sort.id[s]],
                                  result->totals.inside[s].bounds[result->sort.id[s]]);
    const char *scope = filter_focuses(result->filter)
                            ? "an estimate of each function's change in this part"
                            : "each function's change in the whole profile";
    return arena_printf(arena, "Colour is %s, from %s %s in %s to %s.%s",
                        changes->by_stack ? "the change on each frame's own stack" : scope,
                        totals[OLD], unit, path_base(result->profiles[OLD]->origin.path),
                        totals[NEW], gone);
}

// A large saving may leave only a sliver to colour.
static const char *describe_causes(const Flame *flame)
{
    Arena *arena = flame->report->arena;
    const Causes *causes = &flame->changes->causes;
    Buffer list = {.arena = arena};
    for (Id i = 0; i < MIN(causes->list.count, (uint32_t)MOST_CAUSES); i++) {
        const Cause *cause = &causes->list.items[i];
        const int side = pair_side(cause->pair);
        const char *name =
            call_graph_name(result_graph(flame->result, side), cause->pair.node[side]);
        shorten_names(arena, &name, 1);
        buffer_add_item(
            &list, ", ",
            arena_printf(arena, "%s %s", picture_label(arena, name, CAUSE_COLUMNS),
                         delta_describe(arena, cause->amount, cause_bound(flame->result, cause))));
    }
    return arena_printf(arena, "Largest changes: %s.", buffer_text(&list).bytes);
}

void flame_caption(const Flame *flame, FlameChart *chart, Cost widest_left_out, bool cut_off)
{
    Arena *arena = flame->report->arena;
    const Profile *profile = flame->graph->profile;
    const StackSource source = flame->stacks.source;
    StringList *notes = &chart->notes;
    chart->title = picture_title(profile);
    chart->unit = call_graph_metric(flame->graph, flame->metric)->name;
    chart->estimated = source == STACKS_ESTIMATED;
    chart->incomplete = widest_left_out > 0 || cut_off || flame->options->reverse;

    VECTOR_PUSH(arena, notes, describe_total(flame, chart->unit));
    VECTOR_PUSH(arena, notes,
                flame->stacks.total > 0 ? SOURCE_NOTES[source] : "There is no cost to draw.");
    if (profile_bound(profile) != EXACT)
        VECTOR_PUSH(arena, notes, "All costs are upper bounds: some may be counted twice.");
    if (flame->changes)
        VECTOR_PUSH(arena, notes, describe_change(flame, chart->unit));
    if (flame->changes && flame->changes->causes.list.count > 0)
        VECTOR_PUSH(arena, notes, describe_causes(flame));
    if (widest_left_out > 0)
        VECTOR_PUSH(arena, notes,
                    arena_printf(arena,
                                 "Frames of %s %s or less may be missing on zooming in; their "
                                 "cost stays in the frames below. --root shows more of one part.",
                                 number_grouped(widest_left_out).text, chart->unit));
    if (cut_off)
        VECTOR_PUSH(arena, notes,
                    "The highest stacks are cut off; their cost stays in the frames below. "
                    "--root or --hide shows more.");
}
