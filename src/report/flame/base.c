// --base: how each frame has changed, with functions paired as diff pairs them.
#include "flame.h"

enum { UNCHANGED = 0xececec, MORE = 0xf0564a, LESS = 0x4f93e6 };

// How far a colour is from UNCHANGED, in percent.
enum { WEAKEST = 16, STRONGEST = 100 };

Changes changes_find(const Flame *flame)
{
    Arena *arena = flame->report->arena;
    const Result *result = flame->result;
    Changes changes = {false};
    if (stacks_are_exact(&flame->stacks)) {
        changes.old_stacks = view_stacks(arena, result, OLD);
        changes.by_stack = stacks_are_exact(&changes.old_stacks);
    }
    const CallGraph *old = result_graph(result, OLD);
    for (NodeId node = 0; node < old->count; node++) {
        if (result->comparison->paired[OLD].partner[node] != ID_NONE ||
            !result->functions[OLD]->kept[node])
            continue;
        changes.gone += cost_row(&old->self, node)[result->sort.id[OLD]];
        changes.gone_bound |= call_graph_self_bound(old, node);
    }
    changes.causes = view_causes(arena, result, result->sort, NULL);
    return changes;
}

static FrameChange compare_function(const Result *result, NodeId node)
{
    const Row row =
        view_function(result, result_pair(result, result->comparison->paired[NEW].of_whole[node]));
    return (FrameChange){change_delta(figure_change(&row.self, result->sort)),
                         change_delta(figure_change(&row.inclusive, result->sort)),
                         row.presence == ONLY_NEW,
                         (uint16_t)figure_change_bound(result, &row.self, result->sort),
                         figure_change_bound(result, &row.inclusive, result->sort) == EXACT};
}

const FrameChange *changes_by_frame(const Flame *flame, const StackTree *tree)
{
    Arena *arena = flame->report->arena;
    const Changes *changes = flame->changes;
    FrameChange *result = ARENA_NEW(arena, FrameChange, tree->frames.count);
    if (!changes->by_stack) {
        for (FrameId id = 0; id < tree->frames.count; id++)
            result[id] = compare_function(flame->result, tree->frames.items[id].item);
        return result;
    }
    StackTree old = changes->old_stacks.tree;
    if (flame->options->reverse)
        flame_reverse(arena, &flame->result->sides[OLD]->graph, &old,
                      flame->stacks.total / THINNEST_REVERSED, MOST_ROWS + 1);
    const StackChange *stacks = view_stack_changes(arena, flame->result->comparison, &old, tree);
    for (FrameId id = 0; id < tree->frames.count; id++)
        // Turned over, a stack ends where it began or was cut, and that is no self cost.
        result[id] =
            (FrameChange){flame->options->reverse ? 0 : change_delta(stacks[id].self),
                          change_delta(stacks[id].width), stacks[id].width.old == 0, EXACT, true};
    return result;
}

// The change in its width; but where that is not known, or is offset above it, that in its own
// cost.
static Cost change_to_colour(const FrameChange *change)
{
    return change->inclusive_known &&
                   cost_magnitude(change->inclusive) >= cost_magnitude(change->self)
               ? change->inclusive
               : change->self;
}

static Colour shade(Cost change, double strength)
{
    return colour_between(UNCHANGED, change > 0 ? MORE : LESS, strength, STRONGEST);
}

void changes_paint(const Flame *flame, const FlameItems *items, FlameChart *chart)
{
    // A profile in which next to nothing has changed must not look as if much had.
    Cost large = flame->stacks.total / 100;
    for (Id i = 0; i < items->count; i++)
        large = MAX(large, cost_magnitude(change_to_colour(&items->items[i].change)));
    for (Id i = 0; i < items->count; i++) {
        const Cost change = change_to_colour(&items->items[i].change);
        const double part = percent_of(cost_magnitude(change), large) / 100;
        chart->items.items[i + 1].colour =
            cost_magnitude(change) > large / 100
                ? shade(change, (double)WEAKEST + (double)(STRONGEST - WEAKEST) * part)
                : UNCHANGED;
    }
    const ChartKey keys[] = {{"much more", shade(1, STRONGEST)},
                             {"more", shade(1, 2 * WEAKEST)},
                             {"less", shade(-1, 2 * WEAKEST)},
                             {"much less", shade(-1, STRONGEST)}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        VECTOR_PUSH(flame->report->arena, &chart->legend, keys[i]);
}
