#include "callsift/view/stacks.h"

Stacks view_stacks(Arena *arena, const Result *result, int side)
{
    const Selection *selection = result->sides[side];
    const CallGraph *graph = &selection->graph;
    const MetricId metric = result->sort.id[side];
    const FlameStacks found = graph->focus ? graph->focus->stacks[metric]
                                           : flame_stacks(arena, graph, metric, &(Ends){{NULL}});
    Stacks stacks = {found.tree, found.source};
    const bool drops = filter_drops(result->filter);
    const bool has_leaf = result->filter->leaf != NULL,
               total_is_guess = graph->focus && !stack_source_is_exact(found.source) &&
                                result->totals.inside[side].bounds[metric] != EXACT;
    // A hidden function that had to stay is the base only of the stacks that hold nothing else.
    if (selection->hide || drops)
        stacks.tree = stack_tree_map(arena, &found.tree, NULL, selection->hide);
    for (FrameId id = 0; id < stacks.tree.frames.count; id++) {
        Cost *self = cost_row(&stacks.tree.self, id);
        if (drops && !selection->kept[stacks.tree.frames.items[id].item])
            *self = 0;
        stacks.total += *self;
        // The total is the width of the base and, on the way to a leaf, is shared by all frames.
        if (total_is_guess && (stacks.tree.frames.items[id].parent == ID_NONE || has_leaf))
            stack_tree_doubt(arena, &stacks.tree, id,
                             has_leaf && *self != 0 ? GUESSED_WIDTH | GUESSED_SELF : GUESSED_WIDTH);
    }
    // With only some of the cost, a frame is as certain as all the self costs above it.
    for (FrameId id = stacks.tree.frames.count; drops && id-- > 0;) {
        const Frame frame = stacks.tree.frames.items[id];
        const unsigned guesses = stack_tree_guesses(&stacks.tree, id);
        if (guesses & GUESSED_SELF && selection->kept[frame.item])
            stack_tree_doubt(arena, &stacks.tree, id, GUESSED_WIDTH);
        if (frame.parent != ID_NONE)
            stack_tree_doubt(arena, &stacks.tree, frame.parent,
                             stack_tree_guesses(&stacks.tree, id) & GUESSED_WIDTH);
    }
    return stacks;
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
        Frame key = {parent, side == OLD ? partner : group};
        if (key.item == ID_NONE)
            key.item = comparison->paired[NEW].grouping.groups.count + group;
        image[id] = is_clone ? parent : stack_tree_frame(arena, both, key);
        cost_row(&both->self, image[id])[side] += *cost_row(&own->self, id);
        stack_tree_doubt(arena, both, image[id], stack_tree_guesses(own, id));
    }
    return image;
}

const StackChange *view_stack_changes(Arena *arena, const Comparison *comparison,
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
    const CallGraph *graph = call_tree_graph(tree, a), *new = tree->graphs[NEW];
    int order = COMPARE(breadth(tree, b), breadth(tree, a));
    if (order == 0)
        order = COMPARE(call_tree_graph(tree, b) == new, graph == new);
    return order != 0 ? order
                      : grouping_compare(&graph->grouping, call_tree_node(tree, a),
                                         call_tree_node(tree, b));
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

// An estimate may have left out a stack that ran, so to be missing from one side is no exact 0 if
// anything below is a guess.
static void doubt_lone_frames(Arena *arena, CallTree *tree)
{
    StackTree *stacks = &tree->stacks;
    for (FrameId id = 0; id < stacks->frames.count; id++) {
        const FrameId parent = stacks->frames.items[id].parent;
        const Change width = call_tree_width(tree, id);
        if (parent != ID_NONE && stack_tree_guesses(stacks, parent) != 0 &&
            (width.old == 0 || width.new == 0))
            stack_tree_doubt(arena, stacks, id, GUESSED_WIDTH | GUESSED_SELF);
    }
}

CallTree view_call_tree(Arena *arena, const Result *result, const Stacks stacks[SIDES],
                        bool reverse, Cost least)
{
    const bool has_old = result->has_old;
    CallTree tree = {{result_graph(result, OLD), result_graph(result, NEW)},
                     stack_tree_new(arena, SIDES),
                     .total = {has_old ? stacks[OLD].total : 0, stacks[NEW].total},
                     stacks_are_exact(&stacks[NEW]) && (!has_old || stacks_are_exact(&stacks[OLD])),
                     reverse};
    for (int s = SIDES; s-- > (has_old ? OLD : NEW);) {
        StackTree own = stacks[s].tree;
        if (reverse)
            flame_reverse(arena, &result->sides[s]->graph, &own, least, MOST_REVERSED_ROWS);
        if (has_old)
            overlay(arena, result->comparison, s, &own, &tree.stacks);
        for (FrameId id = 0; id < own.frames.count && !has_old; id++) {
            stack_tree_frame(arena, &tree.stacks, own.frames.items[id]);
            cost_row(&tree.stacks.self, id)[NEW] = *cost_row(&own.self, id);
            stack_tree_doubt(arena, &tree.stacks, id, stack_tree_guesses(&own, id));
        }
    }
    tree.widths = stack_tree_widths(arena, &tree.stacks);
    if (has_old && !tree.is_exact)
        doubt_lone_frames(arena, &tree);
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
