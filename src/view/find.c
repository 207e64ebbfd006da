#include "callsift/view/find.h"

#include "callsift/analysis/libraries.h"
#include "callsift/analysis/pairing.h"
#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "spelling.h"

enum { MOST_LISTED = 8, MOST_READINGS = 8 };

bool *nodes_match(Arena *arena, const Grouping *grouping, const Patterns *patterns)
{
    enum { UNTRIED, MISSES, MATCHES };
    bool *matched = ARENA_NEW(arena, bool, grouping->groups.count);
    for (Id i = 0; i < patterns->count; i++) {
        const Pattern *pattern = &patterns->items[i];
        uint8_t *verdicts = ARENA_NEW(arena, uint8_t, names_count(grouping->names));
        for (NodeId node = 0; node < grouping->groups.count; node++) {
            const Function *function = &grouping->groups.items[node];
            const NameId fields[] = {function->object, function->file, function->name};
            for (size_t field = 0; field < COUNT_OF(fields) && !matched[node]; field++) {
                uint8_t *verdict = &verdicts[fields[field]];
                if (*verdict == UNTRIED)
                    *verdict =
                        pattern_matches(pattern, names_string(grouping->names, fields[field]))
                            ? MATCHES
                            : MISSES;
                matched[node] = *verdict == MATCHES;
            }
        }
        arena_release(arena, verdicts);
    }
    return matched;
}

// A way to read what the user typed.
typedef struct {
    Text name, place; // the second is a file or an object, or empty
} Reading;

static bool lies_in(const Names *names, const Function *function, Text place)
{
    return place.length == 0 || path_has_tail(names_text(names, function->file), place) ||
           path_has_tail(names_text(names, function->object), place);
}

// NAME, PLACE:NAME for each colon that stands alone, and "NAME in PLACE", as a narrow table has it.
static uint32_t list_readings(Text typed, Reading readings[MOST_READINGS])
{
    uint32_t count = 0;
    readings[count++] = (Reading){typed, {typed.bytes, 0}};
    for (size_t at = 1; at + 1 < typed.length && count < MOST_READINGS; at++) {
        const Text before = {typed.bytes, at}, after = text_from(typed, at + 1);
        if (typed.bytes[at] == ':' && after.bytes[0] != ':' && typed.bytes[at - 1] != ':')
            readings[count++] = (Reading){after, before};
        else if (typed.bytes[at] == ' ' && text_starts_with(after, "in "))
            readings[count++] = (Reading){before, text_from(after, strlen("in "))};
    }
    return count;
}

typedef struct {
    Arena *arena;
    const CallGraph *graph;
    bool with_hidden;
    IdList by_fit[FITS_NOT];
} Search;

static void search_reading(Search *search, Reading reading, bool exactly)
{
    const CallGraph *graph = search->graph;
    const Names *names = graph->grouping.names;
    const Spelling spelling = spelling_parse(search->arena, reading.name);
    for (NodeId node = 0; node < graph->count; node++) {
        const Function *function = call_graph_identity(graph, node);
        const Text name = names_text(names, function->name);
        if (graph->nodes[node].hidden && !search->with_hidden)
            continue;
        const Fit exact = text_equal(name, reading.name) ? FITS_WHOLLY : FITS_NOT;
        const Fit fit = exactly ? exact : spelling_fit(&spelling, name);
        if (fit != FITS_NOT && lies_in(names, function, reading.place))
            VECTOR_PUSH(search->arena, &search->by_fit[fit], node);
    }
}

// With `with_clones`, a name that is not exact also means the clones that it fits as well.
static IdList search_names(Search search, const char *typed, bool with_clones)
{
    Reading readings[MOST_READINGS];
    const uint32_t count = list_readings(text_of(typed), readings);
    for (uint32_t i = 0; i < 2 * count; i++) {
        search_reading(&search, readings[i % count], i < count);
        for (Fit fit = FITS_WHOLLY; fit < FITS_NOT; fit++) {
            IdList found = search.by_fit[fit];
            const bool has_clones = with_clones && (fit == FITS_WHOLLY || fit == FITS_AS_TAIL);
            for (Id k = 0; has_clones && k < search.by_fit[fit + 1].count; k++)
                VECTOR_PUSH(search.arena, &found, search.by_fit[fit + 1].items[k]);
            if (found.count > 0)
                return found;
        }
    }
    return (IdList){0};
}

// As many scopes of the name as were typed, without their arguments.
static Text comparable_tail(Arena *arena, Text name, uint32_t scopes)
{
    QualifiedName parts = qualified_parse(name);
    qualified_unwrap(&parts);
    Buffer tail = {.arena = arena};
    for (uint32_t i = parts.count - MIN(scopes, parts.count); i < parts.count; i++)
        buffer_add_item(&tail, "::", text_copy(arena, parts.scopes[i].word));
    return buffer_text(&tail);
}

static bool fail_unknown(Arena *arena, const CallGraph *graph, const char *typed, const char *verb,
                         Error *error)
{
    if (search_names((Search){arena, graph, true}, typed, false).count > 0)
        return FAIL(error, "'%s' is hidden, so its cost lies on its callers", typed);
    Arena scratch = {0};
    const uint32_t scopes = qualified_parse(text_of(typed)).count;
    // A slip may be in any scope, or the right word may be in another scope than the user thought.
    Suggester whole = {.typed = comparable_tail(&scratch, text_of(typed), scopes)};
    const Text word = comparable_tail(&scratch, text_of(typed), 1);
    Text elsewhere = text_of("");
    for (NodeId node = 0; node < graph->count; node++) {
        const Text name = text_of(call_graph_name(graph, node));
        if (graph->nodes[node].hidden)
            continue;
        const Text tail = comparable_tail(&scratch, name, scopes);
        suggester_offer(&whole, tail);
        if (text_equal(comparable_tail(&scratch, name, 1), word) &&
            (elsewhere.length == 0 || text_compare(tail, elsewhere) < 0))
            elsewhere = tail;
    }
    if (whole.count == 0 && elsewhere.length > 0)
        whole.nearest[whole.count++].word = elsewhere;
    (void)FAIL_ABSENT(
        error, "%s: no function %s '%s'%s", graph->profile->origin.path, verb, typed,
        suggester_advice(&whole, arena, "",
                         "; it may have been inlined, and 'callsift top' lists them all"));
    arena_free(&scratch);
    return false;
}

bool nodes_fail_unknown(Arena *arena, const CallGraph *graph, const char *name, Error *error)
{
    return fail_unknown(arena, graph, name, "is named", error);
}

static Text plain_name(const CallGraph *graph, NodeId node)
{
    return symbol_without_clone(text_of(call_graph_name(graph, node)));
}

// Static functions may have one name too, so it takes a comparison's folding to tell a clone.
IdList nodes_with_clones(Arena *arena, const CallGraph *graph, IdList nodes)
{
    Names plain;
    names_init(&plain, arena);
    bool *is_named = ARENA_NEW(arena, bool, names_count(graph->grouping.names));
    IdList all = {0}, candidates = {0};
    for (Id i = 0; i < nodes.count; i++) {
        (void)names_add(&plain, plain_name(graph, nodes.items[i]));
        is_named[call_graph_identity(graph, nodes.items[i])->name] = true;
        VECTOR_PUSH(arena, &all, nodes.items[i]);
    }
    for (NodeId node = 0; node < graph->count && nodes.count > 0; node++)
        if (!graph->nodes[node].hidden && !is_named[call_graph_identity(graph, node)->name] &&
            names_find(&plain, plain_name(graph, node)) != ID_NONE)
            VECTOR_PUSH(arena, &candidates, node);
    if (candidates.count == 0)
        return all;
    const NodeId *group_of = pairing_fold(arena, graph).of_whole;
    bool *is_meant = ARENA_NEW(arena, bool, graph->count);
    for (Id i = 0; i < nodes.count; i++)
        is_meant[group_of[nodes.items[i]]] = true;
    for (Id i = 0; i < candidates.count; i++)
        if (is_meant[group_of[candidates.items[i]]])
            VECTOR_PUSH(arena, &all, candidates.items[i]);
    return all;
}

// By a name that only a comparison shows, such as that of a family of lambdas.
static IdList search_folded(Arena *arena, const CallGraph *graph, const char *name)
{
    const PairedSide side = pairing_fold(arena, graph);
    const uint32_t count = side.grouping.groups.count;
    const CallGraph folded = {
        .grouping = side.grouping, .count = count, .nodes = ARENA_NEW(arena, Node, count)};
    const IdList groups = search_names((Search){arena, &folded}, name, false);
    IdList found = {0};
    for (NodeId node = 0; node < graph->count && groups.count == 1; node++)
        if (side.of_whole[node] == groups.items[0] && !graph->nodes[node].hidden)
            VECTOR_PUSH(arena, &found, node);
    return found;
}

static IdList search_file(Arena *arena, const CallGraph *graph, const char *typed)
{
    const Profile *profile = graph->profile;
    const Text file = text_of(strpbrk(typed, "./") ? path_tidy(arena, typed) : "");
    bool *is_taken = ARENA_NEW(arena, bool, graph->count);
    IdList found = {0};
    for (FragmentId id = 0; id < profile->fragments.count && file.length > 0; id++) {
        const NodeId node = graph->grouping.group_of[profile_owner(profile, id)];
        if (node == ID_NONE || is_taken[node] || graph->nodes[node].hidden ||
            !path_has_tail(names_text(&profile->names, profile->fragments.items[id].file), file))
            continue;
        is_taken[node] = true;
        VECTOR_PUSH(arena, &found, node);
    }
    return found;
}

static bool search_pattern(Arena *arena, const CallGraph *graph, const char *pattern, IdList *found,
                           Error *error)
{
    Patterns compiled = {0};
    if (!patterns_add(arena, &compiled, pattern, "no function has that name", error))
        return false;
    for (NodeId node = 0; node < graph->count; node++)
        if (!graph->nodes[node].hidden &&
            pattern_matches(compiled.items, call_graph_name(graph, node)))
            VECTOR_PUSH(arena, found, node);
    patterns_free(&compiled);
    return true;
}

bool nodes_find(Arena *arena, const CallGraph *graph, const char *pattern, IdList *found,
                Error *error)
{
    *found = nodes_with_clones(arena, graph, search_names((Search){arena, graph}, pattern, true));
    if (found->count == 0)
        *found = search_file(arena, graph, pattern);
    const bool is_valid = found->count > 0 || strstr(pattern, ELLIPSIS) ||
                          search_pattern(arena, graph, pattern, found, error);
    if (found->count == 0)
        *found = search_folded(arena, graph, pattern);
    return found->count > 0 || (is_valid && fail_unknown(arena, graph, pattern, "matches", error));
}

const char *nodes_find_clue(Arena *arena, const char *pattern)
{
    for (Text rest = text_of(pattern); rest.length > 0;) {
        if (is_word_byte(rest.bytes[0]))
            rest = text_from(rest, 1);
        else if (!text_take_prefix(&rest, "::"))
            return NULL;
    }
    const Text clue = spelling_parse(arena, text_of(pattern)).clue;
    const char *colon = strrchr(pattern, ':');
    const bool may_be_line = colon && is_digit(colon[1]);
    return clue.length > 0 && !may_be_line ? clue.bytes : NULL;
}

IdList nodes_named(Arena *arena, const CallGraph *graph, const char *name)
{
    return search_names((Search){arena, graph}, name, false);
}

IdList nodes_all_named(Arena *arena, const CallGraph *graph, const char *name)
{
    IdList found = search_names((Search){arena, graph, true}, name, false);
    bool is_spelled_out = strchr(name, '(') != NULL;
    for (Id i = 0; i < found.count; i++)
        is_spelled_out |=
            text_is(brackets_stem(text_of(call_graph_name(graph, found.items[i]))), name);
    if (is_spelled_out)
        return found;
    Search search = {arena, graph, true};
    search_reading(&search, (Reading){text_of(name), text_of("")}, false);
    const IdList *tails = &search.by_fit[FITS_AS_TAIL];
    for (Id i = 0; i < tails->count && search.by_fit[FITS_WHOLLY].count > 0; i++)
        VECTOR_PUSH(arena, &found, tails->items[i]);
    return found;
}

IdList nodes_variants(Arena *arena, const CallGraph *graph, const char *name)
{
    const char *routine = string_equal(name, "memmove") ? "memcpy" : name;
    IdList found = {0};
    for (NodeId node = 0; node < graph->count && routine[0]; node++) {
        const Function *function = call_graph_identity(graph, node);
        if (text_is(function_cpu_routine(graph->grouping.names, function), routine) &&
            !function_is_in_dynamic_linker(graph->grouping.names, function))
            VECTOR_PUSH(arena, &found, node);
    }
    return found;
}

IdList nodes_of_end(Arena *arena, const CallGraph *graph, const char *name)
{
    const IdList variants = nodes_variants(arena, graph, name);
    return variants.count > 0 ? variants : nodes_named(arena, graph, name);
}

bool nodes_find_one(Arena *arena, const CallGraph *graph, const char *name, IdList *nodes,
                    Error *error)
{
    const IdList found = nodes_of_end(arena, graph, name);
    if (found.count == 0) {
        *nodes = search_folded(arena, graph, name);
        return nodes->count > 0 || nodes_fail_unknown(arena, graph, name, error);
    }
    *nodes = nodes_with_clones(arena, graph, (IdList){found.items, 1, 1});
    uint32_t covered = 0;
    for (Id i = 0; i < found.count; i++)
        for (Id k = 0; k < nodes->count; k++)
            covered += found.items[i] == nodes->items[k];
    return covered == found.count || nodes_fail_ambiguous(arena, graph, name, found, error);
}

bool nodes_fail_ambiguous(Arena *arena, const CallGraph *graph, const char *name, IdList found,
                          Error *error)
{
    const Profile *profile = graph->profile;
    call_graph_sort_nodes(arena, graph, 0, &found);
    Buffer choices = {.arena = arena};
    for (Id i = 0; i < MIN(found.count, (uint32_t)MOST_LISTED); i++) {
        const Function *function = call_graph_identity(graph, found.items[i]);
        const Function *other = call_graph_identity(graph, found.items[i == 0]);
        const bool by_object = function->file == other->file && function->object != other->object;
        buffer_add_item(
            &choices, ", ",
            arena_printf(arena, "'%s:%s'",
                         profile_string(profile, by_object ? function->object : function->file),
                         call_graph_name(graph, found.items[i])));
    }
    return FAIL(error, "%s: '%s' fits %u functions; pick one of %s%s", profile->origin.path, name,
                found.count, buffer_text(&choices).bytes, found.count > MOST_LISTED ? ", ..." : "");
}
