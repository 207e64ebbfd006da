#include "callsift/query/stacks.h"

#include "callsift/query/find.h"

bool query_stacks(Arena *arena, const Selection *selection, MetricId metric, Stacks *stacks,
                  Error *error)
{
    const char *name = selection->filter->root;
    NodeId root = ID_NONE;
    if (name && !node_find_one(arena, &selection->graph, name, &root, error))
        return false;
    const FlameStacks found = flame_stacks(arena, &selection->graph, metric, root);
    *stacks = (Stacks){found.tree, found.source, root, 0};
    // A hidden function that had to stay is the base only of the stacks that hold nothing else.
    if (selection->hide)
        stacks->tree = stack_tree_map(arena, &found.tree, NULL, selection->hide);
    for (FrameId id = 0; id < found.tree.frames.count; id++)
        stacks->total += *cost_row(&found.tree.self, id);
    return true;
}

// Adds a side's stacks to the tree of both, in that side's column, and returns each frame's place.
// A function's clones share its frame.
static const FrameId *overlay(Arena *arena, const Comparison *comparison, int side,
                              const StackTree *own, StackTree *both)
{
    const PairedSide *paired = &comparison->paired[side];
    FrameId *image = arena_ids(arena, own->frames.count);
    for (FrameId id = 0; id < own->frames.count; id++) {
        const Frame *frame = &own->frames.items[id];
        const NodeId group = paired->of_whole[frame->item], partner = paired->partner[group];
        const FrameId parent = frame->parent == ID_NONE ? ID_NONE : image[frame->parent];
        const bool is_clone = parent != ID_NONE &&
                              own->frames.items[frame->parent].item != frame->item &&
                              paired->of_whole[own->frames.items[frame->parent].item] == group;
        // The line tells a function that only the old side has from a new one of the same number.
        const Frame key = side == OLD && partner != ID_NONE
                              ? (Frame){parent, partner, NEW}
                              : (Frame){parent, group, (uint64_t)side};
        image[id] = is_clone ? parent : stack_tree_frame(arena, both, key);
        cost_row(&both->self, image[id])[side] += *cost_row(&own->self, id);
    }
    return image;
}

const StackChange *query_stack_changes(Arena *arena, const Comparison *comparison,
                                       const StackTree *old, const StackTree *new)
{
    StackTree both = stack_tree_new(arena, SIDES);
    overlay(arena, comparison, OLD, old, &both);
    const FrameId *image = overlay(arena, comparison, NEW, new, &both);
    const CostTable widths = stack_tree_widths(arena, &both);
    StackChange *changes = ARENA_NEW(arena, StackChange, new->frames.count);
    for (FrameId id = 0; id < new->frames.count; id++) {
        const Cost *self = cost_row(&both.self, image[id]), *width = cost_row(&widths, image[id]);
        changes[id] = (StackChange){{self[OLD], self[NEW]}, {width[OLD], width[NEW]}};
    }
    return changes;
}
