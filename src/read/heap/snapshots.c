#include "snapshots.h"

#include <inttypes.h>

// The snapshots of --xtree-memory=full. With =allocs there are only the first two.
static const char *const QUANTITIES[] = {"curB", "curBk", "totB", "totBk", "totFdB", "totFdBk"};
enum { FEW_QUANTITIES = 2 };

static void add_tree(Snapshots *snapshots, const HeapTree *tree, uint32_t column)
{
    Loader *loader = snapshots->loader;
    // Each node but the root gets a link, in their order.
    const Id first_link = snapshots->stacks.links.count;
    for (Id id = 0; id < tree->count; id++) {
        const HeapNode *node = &tree->items[id];
        HeapStack stack = {ID_NONE};
        stack.counts[column] = node->bytes_left;
        if (id > 0)
            stack.outermost =
                stacks_link_new_frame(loader, &snapshots->stacks, node->frame,
                                      node->parent > 0 ? first_link + node->parent - 1 : ID_NONE);
        if (node->bytes_left > 0)
            VECTOR_PUSH(&loader->arena, &snapshots->list, stack);
    }
}

static bool add_part(Snapshots *snapshots, const char *events, uint64_t number, const Cost *stated)
{
    Loader *loader = snapshots->loader;
    stacks_find_functions(loader, &snapshots->stacks, false);
    return heap_set_columns(loader, events) &&
           stacks_add_part(loader, &snapshots->stacks, &snapshots->list, FILE_MASSIF,
                           part_numbered(number), stated);
}

// ---- An xtree

// Its roots read "curB : currently allocated Bytes".
static bool is_next_quantity(const Snapshots *snapshots, const HeapTree *tree)
{
    if (tree->count == 0 || snapshots->quantities == COUNT_OF(QUANTITIES))
        return false;
    Text root = names_text(&snapshots->loader->profile->names, tree->items[0].frame.function.name);
    return text_take_prefix(&root, QUANTITIES[snapshots->quantities]) &&
           text_starts_with(root, " : ");
}

static bool finish_quantities(Snapshots *snapshots)
{
    Loader *loader = snapshots->loader;
    const uint32_t count = snapshots->quantities;
    if (count != FEW_QUANTITIES && count != COUNT_OF(QUANTITIES) && !loader->damaged &&
        !loader_damage(loader, "cut off before the snapshot of %s", QUANTITIES[count]))
        return false;
    Buffer events = {.arena = &loader->arena};
    for (uint32_t i = 0; i < count; i++)
        buffer_add_item(&events, " ", QUANTITIES[i]);
    return add_part(snapshots, buffer_text(&events).bytes, 1, NULL);
}

// ---- Moments of a heap

// Massif's own peak is that of heap, overhead and stacks together, so it only settles a tie.
static bool is_larger(const Snapshot *new, const Snapshot *old)
{
    return !old->kind || new->heap > old->heap ||
           (new->heap == old->heap &&string_equal(new->kind, "peak"));
}

static void add_moment(Snapshots *snapshots, const Snapshot *snapshot, HeapTree *tree)
{
    Profile *profile = snapshots->loader->profile;
    const Optional part = snapshots->loader->options->choice.part;
    snapshots->saw_tree |= tree->count > 0;
    if (part.given && part.number != snapshot->number)
        return;
    if (profile->keep & KEEP_PARTS)
        VECTOR_PUSH(&profile->arena, &profile->snapshots, *snapshot);
    if (is_larger(snapshot, &snapshots->largest))
        snapshots->largest = *snapshot;
    if (tree->count > 0 && is_larger(snapshot, &snapshots->chosen)) {
        const HeapTree spare = snapshots->chosen_tree;
        snapshots->chosen_tree = *tree;
        *tree = spare;
        snapshots->chosen = *snapshot;
    }
}

static void describe_moment(const Snapshots *snapshots, const Snapshot *shown)
{
    Profile *profile = snapshots->loader->profile;
    Origin *origin = &profile->origin;
    const bool has_tree = shown == &snapshots->chosen;
    if (origin->snapshot)
        return;
    origin->snapshot = arena_printf(&profile->arena, "Snapshot: %" PRIu64 " (%s)", shown->number,
                                    has_tree ? shown->kind : "no tree");
    if (!has_tree && snapshots->chosen.kind)
        origin->snapshot = arena_printf(&profile->arena, "%s, with the tree of snapshot %" PRIu64,
                                        origin->snapshot, snapshots->chosen.number);
    VECTOR_PUSH(&profile->arena, &origin->descriptions, origin->snapshot);
}

// Massif records a peak to within 1%, and only when the heap shrinks. So a heap that grows to the
// end can be far larger than its largest tree. The total must not hide that: the excess is one row.
static bool finish_moments(Snapshots *snapshots)
{
    Loader *loader = snapshots->loader;
    const Snapshot *largest = &snapshots->largest, *chosen = &snapshots->chosen;
    if (!largest->kind)
        return loader->options->choice.part.given ||
               FAIL(loader->error, "%s: cut off before the end of its first snapshot",
                    loader->path);
    if (!chosen->kind && snapshots->saw_tree)
        return FAIL(loader->error,
                    "%s: snapshot %" PRIu64
                    " has no heap tree; 'callsift top --by=part' shows the detailed ones",
                    loader->path, largest->number);
    const bool tree_will_do = chosen->kind && largest->heap - chosen->heap <= chosen->heap / 100;
    const Snapshot *shown = tree_will_do ? chosen : largest;
    add_tree(snapshots, &snapshots->chosen_tree, 0);
    VECTOR_PUSH(&loader->arena, &snapshots->list,
                (HeapStack){ID_NONE, {shown->heap - chosen->heap}});
    describe_moment(snapshots, shown);
    return add_part(snapshots, "Bytes", shown->number, &shown->heap);
}

bool snapshots_add(Snapshots *snapshots, const Snapshot *snapshot, HeapTree *tree)
{
    if (!snapshots->is_xtree)
        add_moment(snapshots, snapshot, tree);
    else if (is_next_quantity(snapshots, tree))
        add_tree(snapshots, tree, snapshots->quantities++);
    else
        return loader_damage(snapshots->loader, "snapshot %" PRIu64 " is out of place in an xtree",
                             snapshot->number);
    return true;
}

bool snapshots_finish(Snapshots *snapshots)
{
    return snapshots->quantities > 0 ? finish_quantities(snapshots) : finish_moments(snapshots);
}
