#include "callsift/view/stacks.h"

#include "callsift/view/find.h"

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

// ---- The tree

enum { MOST_REVERSED_ROWS = 1000 };

static Cost breadth(const CallTree *tree, FrameId frame)
{
    const Change width = call_tree_width(tree, frame);
    return MAX(width.old, width.new);
}

static int wider_first(const void *context, Id a, Id b)
{
    const CallTree *tree = context;
    const Frame *frames = tree->stacks.frames.items;
    int order = COMPARE(breadth(tree, b), breadth(tree, a));
    if (order == 0)
        order = COMPARE(frames[b].line, frames[a].line);
    return order != 0 ? order
                      : grouping_compare(&call_tree_graph(tree, a)->grouping, frames[a].item,
                                         frames[b].item);
}

static void sort_children(Arena *arena, CallTree *tree)
{
    const uint32_t count = tree->stacks.frames.count;
    Id *keys = arena_ids(arena, count);
    for (FrameId id = 0; id < count; id++)
        if (breadth(tree, id) > 0)
            keys[id] = MIN(tree->stacks.frames.items[id].parent, count);
    tree->children = buckets_build(arena, keys, sizeof(Id), count, count + 1);
    for (Id key = 0; key <= count; key++)
        ids_sort(arena, buckets_at(&tree->children, key), buckets_size(&tree->children, key),
                 wider_first, tree);
    arena_release(arena, keys);
}

CallTree query_call_tree(Arena *arena, const CallGraph *graph, const Stacks *stacks,
                         const Stacks *old, const Comparison *comparison, bool reverse, Cost least)
{
    CallTree tree = {{NULL, graph},
                     stack_tree_new(arena, SIDES),
                     .total = {old ? old->total : 0, stacks->total},
                     stacks_are_exact(stacks) && (!old || stacks_are_exact(old)),
                     reverse};
    for (int s = SIDES; s-- > (old ? OLD : NEW);) {
        StackTree own = (s == NEW ? stacks : old)->tree;
        if (reverse)
            flame_reverse(arena, &own, least, MOST_REVERSED_ROWS);
        if (comparison) {
            tree.graphs[s] = &comparison->functions.sides[s].graph;
            overlay(arena, comparison, s, &own, &tree.stacks);
        }
        for (FrameId id = 0; id < own.frames.count && !comparison; id++) {
            const Frame frame = {own.frames.items[id].parent, own.frames.items[id].item, NEW};
            stack_tree_frame(arena, &tree.stacks, frame);
            cost_row(&tree.stacks.self, id)[NEW] = *cost_row(&own.self, id);
        }
    }
    tree.widths = stack_tree_widths(arena, &tree.stacks);
    sort_children(arena, &tree);
    return tree;
}

Change call_tree_self(const CallTree *tree, FrameId frame)
{
    if (tree->is_reversed)
        return tree->stacks.frames.items[frame].parent == ID_NONE ? call_tree_width(tree, frame)
                                                                  : (Change){0, 0};
    return (Change){cost_row(&tree->stacks.self, frame)[OLD],
                    cost_row(&tree->stacks.self, frame)[NEW]};
}
