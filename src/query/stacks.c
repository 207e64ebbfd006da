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
