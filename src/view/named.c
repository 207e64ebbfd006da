// The functions of a result that the user named, by a name, a file, a line or a pattern.
#include "callsift/base/path.h"
#include "callsift/view/find.h"
#include "callsift/view/positions.h"

static bool split_line(const char *pattern, Text *file, uint64_t *line)
{
    const char *colon = strrchr(pattern, ':');
    if (!colon || colon == pattern || !text_to_decimal(text_of(colon + 1), line))
        return false;
    *file = text_between(pattern, colon);
    return *line > 0;
}

bool pattern_names_line(const char *pattern)
{
    return split_line(pattern, &(Text){0}, &(uint64_t){0});
}

// The nearest lines that a function has on each side of one.
typedef struct {
    uint64_t before, after; // 0 where it has none
} Neighbours;

static void note_place(const CallGraph *graph, Place place, const Found *asked, Neighbours *all)
{
    const uint64_t line = place.position.line;
    const NodeId node = graph->grouping.group_of[profile_owner(graph->profile, place.fragment)];
    if (line == 0 || !path_has_tail(names_text(&graph->profile->names, place.file), asked->file))
        return;
    if (line <= asked->line)
        all[node].before = MAX(all[node].before, line);
    if (line >= asked->line && (all[node].after == 0 || line < all[node].after))
        all[node].after = line;
}

// A profile of stacks has only a call on most lines.
static IdList find_around(Arena *arena, const CallGraph *graph, const Found *asked)
{
    const Profile *profile = graph->profile;
    Neighbours *all = ARENA_NEW(arena, Neighbours, graph->count);
    for (Id i = 0; i < profile->places.count; i++)
        note_place(graph, profile->places.items[i], asked, all);
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        note_place(
            graph,
            (Place){call->caller, profile->fragments.items[call->caller].file, call->position},
            asked, all);
    }
    IdList found = {0};
    NodeId closest = ID_NONE;
    uint64_t least = UINT64_MAX;
    for (NodeId node = 0; node < graph->count; node++) {
        if (all[node].before == 0 || all[node].after == 0 || graph->nodes[node].hidden)
            continue;
        const uint64_t span = all[node].after - all[node].before;
        if (span == 0)
            VECTOR_PUSH(arena, &found, node);
        if (span < least ||
            (span == least && grouping_compare(&graph->grouping, node, closest) < 0)) {
            closest = node;
            least = span;
        }
    }
    if (found.count == 0 && closest != ID_NONE)
        VECTOR_PUSH(arena, &found, closest);
    return found;
}

// A comparison folds clones and nameless code, which still answer to their own names.
static IdList find_folded(Arena *arena, const Result *result, const char *name)
{
    const IdList wholes = nodes_named(arena, &result->sides[NEW]->graph, name);
    KEY_TABLE(NodeId) groups = {0};
    for (Id i = 0; i < wholes.count; i++)
        KEY_TABLE_ADD(arena, &groups, &result->comparison->paired[NEW].of_whole[wholes.items[i]]);
    return (IdList){groups.items, groups.count, groups.capacity};
}

static bool find_anywhere(Arena *arena, const Result *result, const char *pattern, Found *found,
                          Error *error)
{
    const CallGraph *graph = result_graph(result, NEW);
    Found place = {.line = 0};
    const bool is_line = split_line(pattern, &place.file, &place.line);
    if ((is_line || result->has_old) && nodes_named(arena, graph, pattern).count == 0) {
        if (is_line) {
            place.file = text_of(path_tidy(arena, text_copy(arena, place.file)));
            place.nodes = find_around(arena, graph, &place);
        }
        *found = is_line ? place : (Found){find_folded(arena, result, pattern)};
        if (found->nodes.count > 0)
            return true;
    }
    // A name such as <lambda>:12 may also be a pattern.
    *found = (Found){.line = 0};
    return nodes_find(arena, graph, pattern, &found->nodes, error) ||
           (is_line && FAIL(error, "%s: no function that ran has code at or around %s",
                            graph->profile->origin.path, pattern));
}

static int more_calls_first(const void *context, Id a, Id b)
{
    const Node *nodes = context;
    return COMPARE(nodes[b].calls, nodes[a].calls);
}

bool view_find(Arena *arena, const Result *result, const char *pattern, Found *found, Error *error)
{
    const CallGraph *graph = result_graph(result, NEW);
    const Filter *filter = result->filter;
    if (!find_anywhere(arena, result, pattern, found, error))
        return false;
    IdList *nodes = &found->nodes;
    uint32_t kept = 0;
    for (Id i = 0; i < nodes->count; i++)
        if (!result_is_outside(result, result_pair(result, nodes->items[i])))
            nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
    call_graph_sort_nodes(arena, graph, result->sort.id[NEW], nodes);
    if (result->sorts_by_calls)
        ids_sort(arena, nodes->items, nodes->count, more_calls_first, graph->nodes);
    return kept > 0 ||
           FAIL(error, "%s: '%s' does not run%s%s%s%s", graph->profile->origin.path, pattern,
                filter->root ? " under " : "", filter->root ? filter->root : "",
                filter->leaf ? " on the way to " : "", filter->leaf ? filter->leaf : "");
}
