#include "callsift/query/find.h"

#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "callsift/model/symbol.h"

enum { MOST_LISTED = 8 };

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

// Whether `typed` is `name`, or FILE:name for the function's file or object.
static bool is_called(const Profile *profile, const Function *function, Text name, Text typed)
{
    if (typed.length < name.length ||
        !text_equal(text_from(typed, typed.length - name.length), name))
        return false;
    Text place = {typed.bytes, typed.length - name.length};
    if (place.length == 0)
        return true;
    if (place.length == 1 || place.bytes[--place.length] != ':')
        return false;
    return path_has_tail(names_text(&profile->names, function->file), place) ||
           path_has_tail(names_text(&profile->names, function->object), place);
}

static Text bare_name(Text name)
{
    return brackets_stem(symbol_unversioned(name));
}

static void find_named(Arena *arena, const CallGraph *graph, const char *typed, bool bare,
                       IdList *found)
{
    for (NodeId node = 0; node < graph->count; node++) {
        const Function *function = call_graph_identity(graph, node);
        const Text name = names_text(graph->grouping.names, function->name);
        if (!graph->nodes[node].hidden &&
            is_called(graph->profile, function, bare ? bare_name(name) : name, text_of(typed)))
            VECTOR_PUSH(arena, found, node);
    }
}

static bool fail_unknown(Arena *arena, const CallGraph *graph, const char *typed, const char *verb,
                         Error *error)
{
    Suggester suggester = {.typed = text_of(typed)};
    for (NodeId node = 0; node < graph->count; node++) {
        const Text bare = bare_name(text_of(call_graph_name(graph, node)));
        if (graph->nodes[node].hidden) {
            if (text_is(bare, typed))
                return FAIL(error, "'%s' is hidden, so its cost lies on its callers", typed);
            continue;
        }
        suggester_offer(&suggester, bare);
        const char *colon = text_find_last(bare, ':');
        if (colon && text_is(text_between(colon + 1, text_end(bare)), typed))
            return FAIL(error, "%s: no function %s '%s'; did you mean '%.*s'?",
                        graph->profile->origin.path, verb, typed, (int)MIN(bare.length, 500),
                        bare.bytes);
    }
    return FAIL(error, "%s: no function %s '%s'%s", graph->profile->origin.path, verb, typed,
                suggester_advice(&suggester, arena, "",
                                 "; it may have been inlined, and 'callsift top' lists them all"));
}

bool nodes_find(Arena *arena, const CallGraph *graph, const char *pattern, MetricId metric,
                IdList *found, Error *error)
{
    find_named(arena, graph, pattern, false, found);
    if (found->count == 0) {
        Patterns compiled = {0};
        if (!patterns_add(arena, &compiled, pattern, "no function has that name", error))
            return false;
        for (NodeId node = 0; node < graph->count; node++)
            if (!graph->nodes[node].hidden &&
                pattern_matches(compiled.items, call_graph_name(graph, node)))
                VECTOR_PUSH(arena, found, node);
        patterns_free(&compiled);
    }
    call_graph_sort_nodes(arena, graph, metric, found);
    return found->count > 0 || fail_unknown(arena, graph, pattern, "matches", error);
}

IdList nodes_named(Arena *arena, const CallGraph *graph, const char *name)
{
    IdList found = {0};
    find_named(arena, graph, name, false, &found);
    if (found.count == 0)
        find_named(arena, graph, name, true, &found);
    return found;
}

bool node_find_one(Arena *arena, const CallGraph *graph, const char *name, NodeId *node,
                   Error *error)
{
    const Profile *profile = graph->profile;
    IdList found = nodes_named(arena, graph, name);
    if (found.count == 0)
        return fail_unknown(arena, graph, name, "is named", error);
    *node = found.items[0];
    if (found.count == 1)
        return true;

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
