#include "folding.h"

#include "callsift/model/symbol.h"

static const char NAMELESS[] = "(code without names)";

typedef struct {
    Arena *arena;
    Profile *profile;
    const CallGraph *graph;
    Function *identities;
    NameTraits *traits;
} Folding;

static void rename_nodes(const Folding *folding, const Renames *renames)
{
    Names *names = &folding->profile->names;
    Buffer buffer = {.arena = folding->arena};
    for (NodeId node = 0; node < folding->graph->count; node++) {
        Function *identity = &folding->identities[node];
        *identity = *call_graph_identity(folding->graph, node);
        const Text original = names_text(names, identity->name);
        const Text name = renames->count > 0
                              ? text_of(renames_apply(folding->arena, renames, original.bytes))
                              : original;
        if (symbol_is_address(name)) {
            *identity =
                (Function){names_add(names, text_of(NAMELESS)), NAME_UNKNOWN, identity->object};
            continue;
        }
        const Text canonical = canonical_name(name, &buffer, &folding->traits[node]);
        if (canonical.bytes != original.bytes)
            identity->name = names_add(names, canonical);
    }
}

// A function's file is that of its first instruction, which may be inlined from a header. So a
// clone can lie in another file than its function, and only a call shows that they belong together.
static void follow_clones(const Folding *folding)
{
    const CallGraph *graph = folding->graph;
    for (Id i = 0; i < graph->edges.count; i++) {
        const Edge edge = graph->edges.items[i];
        const Function *caller = &folding->identities[edge.caller];
        Function *callee = &folding->identities[edge.callee];
        const char *original = call_graph_name(graph, edge.callee);
        if (folding->traits[edge.callee].is_clone && caller->name == callee->name &&
            caller->object == callee->object &&
            (strstr(original, ".cold") || strstr(original, ".part")) &&
            !strstr(call_graph_name(graph, edge.caller), ".cold"))
            callee->file = caller->file;
    }
}

// For the same reason a family of lambdas is one whatever its members' files. It takes the first.
static void gather_families(const Folding *folding)
{
    KEY_TABLE(Function) families = {0};
    IdList files = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (NodeId node = 0; node < folding->graph->count; node++) {
            Function *identity = &folding->identities[node];
            const Function family = {identity->name, ID_NONE, identity->object};
            if (!folding->traits[node].is_family)
                continue;
            NameId *file = id_list_slot(folding->arena, &files,
                                        KEY_TABLE_ADD(folding->arena, &families, &family));
            if (*file == ID_NONE ||
                names_compare(&folding->profile->names, identity->file, *file) < 0)
                *file = identity->file;
            identity->file = *file;
        }
    }
}

void folding_apply(Arena *arena, Profile *profile, const CallGraph *graph, const Renames *renames,
                   PairedSide *side)
{
    Arena scratch = {0};
    const Folding folding = {&scratch, profile, graph, ARENA_NEW(&scratch, Function, graph->count),
                             ARENA_NEW(&scratch, NameTraits, graph->count)};
    rename_nodes(&folding, renames);
    follow_clones(&folding);
    gather_families(&folding);
    side->of_whole = arena_ids(arena, graph->count);
    side->grouping =
        grouping_merge(arena, profile, &graph->grouping, folding.identities, side->of_whole);
    arena_free(&scratch);
}
