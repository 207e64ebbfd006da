// A function that nobody edited can still do more for each call. Its caller passes another flag, or
// the hash function that it calls got worse, or another function fills the table that it searches:
//
//     print* > print_object        lookup > hash*        load* < main > lookup
//
// In each case the change belongs to the edited function, marked *, and the first is the likeliest.
// So a search starts at the edited functions. It may go up through their callers, and then down
// along calls whose cost has changed.
#include "handover.h"

// The length of a step, and of the way to an edited function for each degree of a weaker touch.
enum { STEP_DOWN = 2, STEP_UP = 3, STEP_UP_UNCHANGED = 4, WEAKER_TOUCH = 3 };

// An edited function that has less than this part of the largest change as its whole cost, such as
// one that prints the result, is a far-fetched cause.
enum { SLIGHT = 100, FAR_FETCHED = 7 };

typedef struct {
    uint64_t length;
    Id start; // the edited vertex, or ID_NONE
} Way;

typedef struct {
    Arena arena;
    const DiffGraph *diff;
    Way *ways; // by vertex
} Search;

static Cost inclusive_change(const Search *search, Id id)
{
    return cost_magnitude(sides_delta(search->diff->vertices.items[id].inclusive));
}

// Of two that are as near, the one whose cost has changed more.
static bool is_shorter(const Search *search, Way way, Way known)
{
    if (known.start == ID_NONE || way.length != known.length)
        return known.start == ID_NONE || way.length < known.length;
    const int order =
        COMPARE(inclusive_change(search, known.start), inclusive_change(search, way.start));
    return (order != 0 ? order : diff_graph_compare(search->diff, way.start, known.start)) < 0;
}

static void spread(Search *search, Direction direction)
{
    const DiffGraph *diff = search->diff;
    const bool goes_down = direction == ALONG_ARCS;
    const Buckets *leaving = goes_down ? &diff->outgoing : &diff->incoming;
    bool *is_waiting = ARENA_NEW(&search->arena, bool, diff->vertices.count);
    IdList queue = {0};
    for (Id id = 0; id < diff->vertices.count; id++)
        if ((is_waiting[id] = search->ways[id].start != ID_NONE))
            VECTOR_PUSH(&search->arena, &queue, id);
    for (Id next = 0; next < queue.count; next++) {
        const Id id = queue.items[next];
        is_waiting[id] = false;
        for (uint32_t i = 0; i < buckets_size(leaving, id); i++) {
            const Id arc = buckets_at(leaving, id)[i];
            const Id other = goes_down ? diff->arcs.items[arc].to : diff->arcs.items[arc].from;
            const bool has_changed = sides_delta(diff->links.items[arc].cost) != 0;
            const unsigned up = has_changed ? STEP_UP : STEP_UP_UNCHANGED;
            const Way way = {search->ways[id].length + (goes_down ? STEP_DOWN : up),
                             search->ways[id].start};
            if ((goes_down && !has_changed) || !is_shorter(search, way, search->ways[other]))
                continue;
            search->ways[other] = way;
            if (!is_waiting[other])
                VECTOR_PUSH(&search->arena, &queue, other);
            is_waiting[other] = true;
        }
    }
}

// Where one of the two calls the other, the amount goes along that call.
static void hand_over(Arena *arena, const DiffGraph *diff, Handover handover, Blame *blame)
{
    blame->amounts[handover.from] = 0;
    cost_add(&blame->amounts[handover.to], handover.amount);
    cost_add(&blame->handed[handover.to], handover.amount);
    for (uint32_t i = 0; i < buckets_size(&diff->incoming, handover.from); i++) {
        const Id arc = buckets_at(&diff->incoming, handover.from)[i];
        if (diff->arcs.items[arc].from == handover.to) {
            cost_add(&blame->flows[arc], handover.amount);
            return;
        }
    }
    for (uint32_t i = 0; i < buckets_size(&diff->outgoing, handover.from); i++) {
        const Id arc = buckets_at(&diff->outgoing, handover.from)[i];
        if (diff->arcs.items[arc].to == handover.to) {
            cost_add(&handover.amount, -blame->flows[arc]);
            cost_add(&blame->handed[handover.to], -blame->flows[arc]);
            blame->flows[arc] = 0;
        }
    }
    VECTOR_PUSH(arena, &blame->handovers, handover);
}

void handovers_make(Arena *arena, const DiffGraph *diff, const Touch *touches,
                    const bool *is_library, Blame *blame)
{
    const uint32_t count = diff->vertices.count;
    Search search = {.diff = diff};
    search.ways = ARENA_NEW(&search.arena, Way, count);
    Cost largest = 0;
    for (Id id = 0; id < count; id++)
        largest = MAX(largest, cost_magnitude(blame->amounts[id]));
    for (Id id = 0; id < count; id++) {
        const Cost *cost = diff->vertices.items[id].inclusive;
        const bool is_slight = MAX(cost[OLD], cost[NEW]) < largest / SLIGHT;
        search.ways[id] =
            (Way){(uint64_t)touches[id] * WEAKER_TOUCH + (is_slight ? FAR_FETCHED : 0),
                  touches[id] == UNTOUCHED ? ID_NONE : id};
    }
    spread(&search, AGAINST_ARCS);
    spread(&search, ALONG_ARCS);
    for (Id id = 0; id < count; id++) {
        const Id heir = search.ways[id].start;
        if (touches[id] >= TOUCH_TYPE && heir != ID_NONE && heir != id && !is_library[id] &&
            blame->amounts[id] != 0)
            hand_over(arena, diff, (Handover){id, heir, blame->amounts[id]}, blame);
    }
    arena_free(&search.arena);
}
