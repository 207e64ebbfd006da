#include "callsift/analysis/match.h"

#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "callsift/model/events.h"
#include "callsift/model/symbol.h"

enum { MOST_LISTED = 8 };

bool pattern_compile(regex_t *regex, const char *pattern, int flags, const char *option,
                     Error *error)
{
    const int problem = regcomp(regex, pattern, REG_EXTENDED | flags);
    if (problem == 0)
        return true;
    char reason[128];
    (void)regerror(problem, regex, reason, sizeof reason);
    return FAIL(error, "%s: '%s' is not a regular expression: %s", option, pattern, reason);
}

static bool pattern_matches(const regex_t *regex, const char *string)
{
    const int result = regexec(regex, string, 0, NULL, 0);
    if (result != 0 && result != REG_NOMATCH)
        memory_exhausted();
    return result == 0;
}

bool nodes_match(Arena *arena, const CallGraph *graph, const StringList *patterns,
                 const char *option, bool *matched, Error *error)
{
    enum { UNTRIED, MISSES, MATCHES };
    const Profile *profile = graph->profile;
    for (Id i = 0; i < patterns->count; i++) {
        regex_t regex;
        uint8_t *verdicts = ARENA_NEW(arena, uint8_t, profile->names.texts.count);
        if (!pattern_compile(&regex, patterns->items[i], REG_NOSUB, option, error))
            return false;
        for (NodeId node = 0; node < graph->count; node++) {
            const Function *function = call_graph_identity(graph, node);
            const NameId fields[] = {function->object, function->file, function->name};
            for (size_t field = 0; field < COUNT_OF(fields) && !matched[node]; field++) {
                uint8_t *verdict = &verdicts[fields[field]];
                if (*verdict == UNTRIED)
                    *verdict = pattern_matches(&regex, profile_string(profile, fields[field]))
                                   ? MATCHES
                                   : MISSES;
                matched[node] = *verdict == MATCHES;
            }
        }
        regfree(&regex);
        arena_release(arena, verdicts);
    }
    return true;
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
        const Text name = names_text(&graph->profile->names, function->name);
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
                return FAIL(error, "'%s' is hidden by --hide", typed);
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

static int costlier_first(const void *context, Id a, Id b)
{
    const CallGraph *graph = context;
    const EventId event = graph->profile->default_event;
    const int order =
        COMPARE(cost_row(&graph->inclusive, b)[event], cost_row(&graph->inclusive, a)[event]);
    return order != 0 ? order
                      : function_compare(&graph->profile->names, call_graph_identity(graph, a),
                                         call_graph_identity(graph, b));
}

bool nodes_find(Arena *arena, const CallGraph *graph, const char *pattern, IdList *found,
                Error *error)
{
    find_named(arena, graph, pattern, false, found);
    if (found->count == 0) {
        regex_t regex;
        if (!pattern_compile(&regex, pattern, REG_NOSUB, "no function has that name", error))
            return false;
        for (NodeId node = 0; node < graph->count; node++)
            if (!graph->nodes[node].hidden && pattern_matches(&regex, call_graph_name(graph, node)))
                VECTOR_PUSH(arena, found, node);
        regfree(&regex);
    }
    ids_sort(arena, found->items, found->count, costlier_first, graph);
    return found->count > 0 || fail_unknown(arena, graph, pattern, "matches", error);
}

bool node_find_one(Arena *arena, const CallGraph *graph, const char *name, NodeId *node,
                   Error *error)
{
    const Profile *profile = graph->profile;
    IdList found = {0};
    find_named(arena, graph, name, false, &found);
    if (found.count == 0)
        find_named(arena, graph, name, true, &found);
    if (found.count == 0)
        return fail_unknown(arena, graph, name, "is named", error);
    *node = found.items[0];
    if (found.count == 1)
        return true;

    ids_sort(arena, found.items, found.count, costlier_first, graph);
    Buffer choices = {.arena = arena};
    for (Id i = 0; i < MIN(found.count, (uint32_t)MOST_LISTED); i++) {
        const Function *function = call_graph_identity(graph, found.items[i]);
        const Function *other = call_graph_identity(graph, found.items[i == 0]);
        const bool by_object = function->file == other->file && function->object != other->object;
        buffer_add_item(
            &choices, ", ",
            arena_printf(arena, "'%s:%s'",
                         profile_string(profile, by_object ? function->object : function->file),
                         profile_string(profile, function->name)));
    }
    return FAIL(error, "%s: '%s' fits %u functions; pick one of %s%s", profile->origin.path, name,
                found.count, buffer_text(&choices).bytes, found.count > MOST_LISTED ? ", ..." : "");
}
