// The inclusive cost of an inlined function is the sum of its copies, unless one may run inside
// another: a copy of for_each calls a real function, which has a copy of for_each too. To find
// those, each real function learns which inlined ones may be running when it is called, 64 at a
// time.
#include "callsift/analysis/cycles.h"
#include "rewrite.h"
#include "steps.h"

enum { BATCH = 64 };

typedef struct {
    Arena arena;
    Profile *profile;
    const Id *parents;
    FunctionId *hosts; // by function: the real one that it lies in
    Id *kinds;         // by copy: the same for equal ones that make real calls; else ID_NONE
    uint32_t kind_count;
    ArcList arcs;   // the real calls, from host to callee
    IdList callers; // by arc: the function or copy that makes it
    Cycles cycles;
} Nesting;

// A copy comes after its parent.
static void find_calls(Nesting *nesting)
{
    Arena *arena = &nesting->arena;
    const Profile *profile = nesting->profile;
    const uint32_t count = profile->functions.count;
    nesting->hosts = arena_ids(arena, count);
    for (FunctionId id = 0; id < count; id++)
        nesting->hosts[id] =
            nesting->parents[id] == ID_NONE ? id : nesting->hosts[nesting->parents[id]];
    KEY_TABLE(Function) kinds = {0};
    for (Id i = 0; i < profile->calls.count; i++) {
        const FunctionId caller = profile_caller(profile, &profile->calls.items[i]),
                         callee = profile->calls.items[i].callee;
        if (nesting->parents[callee] != ID_NONE)
            continue;
        VECTOR_PUSH(arena, &nesting->arcs, (Arc){nesting->hosts[caller], callee});
        VECTOR_PUSH(arena, &nesting->callers, caller);
        for (FunctionId id = caller; nesting->parents[id] != ID_NONE; id = nesting->parents[id])
            KEY_TABLE_ADD(arena, &kinds, &profile->functions.items[id]);
    }
    nesting->kinds = arena_ids(arena, count);
    nesting->kind_count = kinds.count;
    for (FunctionId id = 0; id < count; id++)
        if (nesting->parents[id] != ID_NONE)
            nesting->kinds[id] = KEY_TABLE_FIND(&kinds, &profile->functions.items[id]);
    nesting->cycles = cycles_condense(arena, count, &nesting->arcs, NULL);
}

static uint64_t bit_of(const Nesting *nesting, FunctionId id, Id first_kind)
{
    const Id kind = nesting->kinds[id];
    return kind != ID_NONE && kind >= first_kind && kind - first_kind < BATCH
               ? (uint64_t)1 << (kind - first_kind)
               : 0;
}

// `around` is by function, and `running` by component.
static void mark_batch(const Nesting *nesting, Id first_kind, uint64_t *around, uint64_t *running)
{
    const uint32_t count = nesting->profile->functions.count;
    const Id *component = nesting->cycles.component;
    for (FunctionId id = 0; id < count; id++)
        around[id] = nesting->parents[id] == ID_NONE
                         ? 0
                         : around[nesting->parents[id]] | bit_of(nesting, id, first_kind);
    memset(running, 0, nesting->cycles.count * sizeof *running);
    const Arc *arcs = nesting->arcs.items;
    for (Id i = 0; i < nesting->arcs.count; i++)
        running[component[arcs[i].to]] |= around[nesting->callers.items[i]];
    const Buckets *entrances = &nesting->cycles.entrances;
    for (Id to = nesting->cycles.count; to-- > 0;)
        for (uint32_t i = 0; i < buckets_size(entrances, to); i++)
            running[to] |= running[component[arcs[buckets_at(entrances, to)[i]].from]];
    for (FunctionId id = 0; id < count; id++)
        if (running[component[nesting->hosts[id]]] & bit_of(nesting, id, first_kind))
            profile_mark(nesting->profile, id, MARK_UNLEVELLED);
}

void levels_mark_inlined(Profile *profile, const IdList *parents)
{
    Nesting nesting = {.profile = profile, .parents = parents->items};
    find_calls(&nesting);
    uint64_t *around = ARENA_NEW(&nesting.arena, uint64_t, profile->functions.count),
             *running = ARENA_NEW(&nesting.arena, uint64_t, nesting.cycles.count);
    for (Id first = 0; first < nesting.kind_count; first += BATCH)
        mark_batch(&nesting, first, around, running);
    // Where nothing recurses, no name has a level, and none needs one.
    bool recurses = nesting.cycles.count < profile->functions.count;
    for (Id i = 0; i < nesting.arcs.count; i++)
        recurses |= nesting.arcs.items[i].from == nesting.arcs.items[i].to;
    const char *recorder = profile->origin.recorder;
    profile->contents.levels_marked |=
        !recurses && recorder && text_starts_with(text_of(recorder), "callgrind-");
    arena_free(&nesting.arena);
}
