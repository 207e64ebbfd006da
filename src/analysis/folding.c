#include "folding.h"

#include "callsift/base/qualified.h"
#include "callsift/model/symbol.h"
#include "canonical.h"

static const char NAMELESS[] = "(code without names)";

typedef struct {
    Arena *arena;
    Names *names;
    const CallGraph *graph;
    Function *identities;
    NameTraits *traits;
    const bool *unmoved;
} Folding;

static void rename_nodes(const Folding *folding, const Patterns *renames, bool plain_rust)
{
    Names *names = folding->names;
    Buffer buffer = {.arena = folding->arena};
    for (NodeId node = 0; node < folding->graph->count; node++) {
        Function *identity = &folding->identities[node];
        *identity = *call_graph_identity(folding->graph, node);
        const Text original = names_text(names, identity->name);
        Text name = patterns_rewrite(folding->arena, renames, original);
        if (plain_rust && name_is_rust(name, names_text(names, identity->file)))
            name = rust_plain_name(folding->arena, name);
        if (symbol_is_address(name) && folding->unmoved && folding->unmoved[node])
            continue;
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
    const NodeId *node_of = graph->grouping.group_of;
    for (Id i = 0; i < graph->profile->calls.count; i++) {
        const Call *call = &graph->profile->calls.items[i];
        const Edge edge = {node_of[profile_caller(graph->profile, call)], node_of[call->callee]};
        if (!folding->traits[edge.callee].is_clone)
            continue;
        const Function *caller = &folding->identities[edge.caller];
        Function *callee = &folding->identities[edge.callee];
        const char *original = call_graph_name(graph, edge.callee);
        if (caller->name == callee->name && caller->object == callee->object &&
            (strstr(original, ".cold") || strstr(original, ".part")) &&
            !strstr(call_graph_name(graph, edge.caller), ".cold"))
            callee->file = caller->file;
    }
}

// All that debug information calls an inlined static function of C++: "step" for "step(int)". In
// a scope, that word would fit too many others. Empty if there is none.
static Text bare_name(Text name)
{
    const QualifiedName parts = qualified_parse(name);
    const NameScope own = parts.scopes[0];
    return parts.count == 1 && own.parameters.length > 0 && !text_starts_with(own.word, "operator")
               ? own.word
               : text_of("");
}

// A function is one, whichever of its calls the compiler has inlined.
static void join_inlined(const Folding *folding)
{
    Names *names = folding->names;
    KEY_TABLE(Function) keys = {0};
    IdList reals = {0}; // by key: the function's name, or NAME_EMPTY if several have that key
    for (NodeId node = 0; node < folding->graph->count; node++) {
        const Function own = folding->identities[node];
        const Text name = names_text(names, own.name);
        for (int is_bare = 0; is_bare < 2 && !text_ends_with(name, INLINED_SUFFIX); is_bare++) {
            const Function key = {is_bare ? names_add(names, bare_name(name)) : own.name, own.file,
                                  own.object};
            const Id id = KEY_TABLE_ADD(folding->arena, &keys, &key);
            NameId *real = VECTOR_REACH(folding->arena, &reals, id, own.name);
            *real = *real == own.name ? own.name : NAME_EMPTY;
        }
    }
    for (NodeId node = 0; node < folding->graph->count; node++) {
        Function key = folding->identities[node];
        key.name = names_find(names, name_without_inlined(names_text(names, key.name)));
        const Id id = KEY_TABLE_FIND(&keys, &key);
        if (id < reals.count && reals.items[id] != NAME_EMPTY)
            folding->identities[node].name = reals.items[id];
    }
}

static bool is_translation_unit(Text file)
{
    return text_ends_with(file, ".cc") || text_ends_with(file, ".cpp") ||
           text_ends_with(file, ".cxx") || text_ends_with(file, ".C");
}

typedef struct {
    NameId file;        // the first of its members' by name
    NameId unit;        // the translation unit of a member, or ID_NONE
    bool several_units; // then it is several families, local to their files
} Family;

// For the same reason a family of lambdas is one, whichever headers its members lie in.
static void gather_families(const Folding *folding)
{
    const Names *names = folding->names;
    const uint32_t count = folding->graph->count;
    KEY_TABLE(Function) keys = {0};
    VECTOR(Family) families = {0};
    Id *family_of = arena_ids(folding->arena, count);
    for (NodeId node = 0; node < count; node++) {
        if (!folding->traits[node].is_family)
            continue;
        const Function member = folding->identities[node],
                       key = {member.name, ID_NONE, member.object};
        family_of[node] = KEY_TABLE_ADD(folding->arena, &keys, &key);
        Family *family = VECTOR_REACH(folding->arena, &families, family_of[node],
                                      (Family){member.file, ID_NONE, false});
        if (names_compare(names, member.file, family->file) < 0)
            family->file = member.file;
        if (is_translation_unit(names_text(names, member.file))) {
            family->several_units |= family->unit != ID_NONE && family->unit != member.file;
            family->unit = member.file;
        }
    }
    for (NodeId node = 0; node < count; node++) {
        const Family *family =
            family_of[node] < families.count ? &families.items[family_of[node]] : NULL;
        if (family && !family->several_units)
            folding->identities[node].file = family->unit != ID_NONE ? family->unit : family->file;
    }
}

void folding_apply(Arena *arena, const CallGraph *graph, const Patterns *renames, bool plain_rust,
                   const bool *unmoved, PairedSide *side)
{
    Arena scratch = {0};
    const Folding folding = {&scratch,
                             names_extend(arena, graph->grouping.names),
                             graph,
                             ARENA_NEW(&scratch, Function, graph->count),
                             ARENA_NEW(&scratch, NameTraits, graph->count),
                             unmoved};
    rename_nodes(&folding, renames, plain_rust);
    follow_clones(&folding);
    if (graph->profile->has_inlined)
        join_inlined(&folding);
    gather_families(&folding);
    side->of_whole = arena_ids(arena, graph->count);
    side->grouping = grouping_merge(arena, graph->profile, &graph->grouping, folding.names,
                                    folding.identities, side->of_whole);
    arena_free(&scratch);
}
