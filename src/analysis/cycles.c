// Tarjan's algorithm, with the walk's stack threaded through the vertices.
#include "callsift/analysis/cycles.h"

typedef struct {
    uint32_t number; // in order of discovery, from 1
    uint32_t lowest; // the lowest number known to be reachable and still open
    uint32_t arcs_done;
    Id parent;
} Visit;

typedef struct {
    const ArcList *arcs;
    Buckets leaving;
    Visit *visits;
    Id *open; // discovered, but in no component yet
    uint32_t open_count, discovered;
    Cycles cycles;
} Walk;

static void discover(Walk *walk, Id found, Id parent)
{
    walk->discovered++;
    walk->visits[found] = (Visit){walk->discovered, walk->discovered, 0, parent};
    walk->open[walk->open_count++] = found;
}

static void close_component(Walk *walk, Id head)
{
    Cycles *cycles = &walk->cycles;
    Id member;
    do {
        member = walk->open[--walk->open_count];
        cycles->component[member] = cycles->count;
        cycles->sizes[cycles->count]++;
    } while (member != head);
    cycles->count++;
}

static void walk_from(Walk *walk, Id start)
{
    discover(walk, start, ID_NONE);
    for (Id vertex = start; vertex != ID_NONE;) {
        Visit *visit = &walk->visits[vertex];
        if (visit->arcs_done == buckets_size(&walk->leaving, vertex)) {
            if (visit->lowest == visit->number)
                close_component(walk, vertex);
            vertex = visit->parent;
            if (vertex != ID_NONE)
                walk->visits[vertex].lowest = MIN(walk->visits[vertex].lowest, visit->lowest);
            continue;
        }
        const Id next =
            walk->arcs->items[buckets_at(&walk->leaving, vertex)[visit->arcs_done++]].to;
        if (walk->visits[next].number == 0) {
            discover(walk, next, vertex);
            vertex = next;
        } else if (walk->cycles.component[next] == ID_NONE) {
            visit->lowest = MIN(visit->lowest, walk->visits[next].number);
        }
    }
}

Cycles cycles_find(Arena *arena, uint32_t vertex_count, const ArcList *arcs)
{
    Arena scratch = {0};
    Walk walk = {
        .arcs = arcs,
        .leaving = BUCKETS_BY(&scratch, arcs, from, vertex_count),
        .visits = ARENA_NEW(&scratch, Visit, vertex_count),
        .open = ARENA_NEW(&scratch, Id, vertex_count),
        .cycles = {arena_ids(arena, vertex_count), ARENA_NEW(arena, uint32_t, vertex_count), 0},
    };
    for (Id vertex = 0; vertex < vertex_count; vertex++)
        if (walk.visits[vertex].number == 0)
            walk_from(&walk, vertex);
    arena_free(&scratch);
    return walk.cycles;
}

Cycles cycles_condense(Arena *arena, uint32_t vertex_count, const ArcList *arcs, const bool *joins)
{
    Arena scratch = {0};
    ArcList joining = {0};
    for (Id i = 0; i < arcs->count && joins; i++)
        if (joins[i])
            VECTOR_PUSH(&scratch, &joining, arcs->items[i]);
    Cycles cycles = cycles_find(arena, vertex_count, joins ? &joining : arcs);
    const Id *component = cycles.component;
    Id *entered = arena_ids(&scratch, arcs->count);
    for (Id i = 0; i < arcs->count; i++)
        if (component[arcs->items[i].from] != component[arcs->items[i].to])
            entered[i] = component[arcs->items[i].to];
    cycles.members = buckets_build(arena, component, sizeof(Id), vertex_count, cycles.count);
    cycles.entrances = buckets_build(arena, entered, sizeof(Id), arcs->count, cycles.count);
    arena_free(&scratch);
    return cycles;
}

void arcs_spread(Arena *arena, uint32_t vertex_count, const ArcList *arcs, Direction direction,
                 bool *marked)
{
    const Buckets leaving = direction == ALONG_ARCS ? BUCKETS_BY(arena, arcs, from, vertex_count)
                                                    : BUCKETS_BY(arena, arcs, to, vertex_count);
    IdList pending = {0};
    for (Id vertex = 0; vertex < vertex_count; vertex++)
        if (marked[vertex])
            VECTOR_PUSH(arena, &pending, vertex);
    while (pending.count > 0) {
        const Id vertex = pending.items[--pending.count];
        for (uint32_t i = 0; i < buckets_size(&leaving, vertex); i++) {
            const Arc arc = arcs->items[buckets_at(&leaving, vertex)[i]];
            const Id next = direction == ALONG_ARCS ? arc.to : arc.from;
            if (next != ID_NONE && !marked[next]) {
                marked[next] = true;
                VECTOR_PUSH(arena, &pending, next);
            }
        }
    }
}
