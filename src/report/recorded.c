// What `record` says when it is done: the costliest functions, and what to type next.
#include "callsift/analysis/ownership.h"
#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/model/symbol.h"
#include "tables.h"

enum { LONGEST_SUGGESTION = 50 };

// The costliest function of the user's that has source and a name fit for typing; or nothing.
static Text find_own_function(Arena *arena, const View *view, const bool *foreign)
{
    const CallGraph *graph = &view->selection.graph;
    const TopRows rows = query_functions(arena, &(Groups){*graph, view->selection.kept},
                                         (Order){view->sort, UINT32_MAX}, false, NULL);
    for (Id i = 0; i < rows.ids.count; i++) {
        const Function *function = call_graph_identity(graph, rows.ids.items[i]);
        const Text name = brackets_stem(names_text(graph->grouping.names, function->name));
        if (function->file > NAME_UNKNOWN && name.length <= LONGEST_SUGGESTION &&
            !symbol_is_address(name) && !foreign[rows.ids.items[i]])
            return name;
    }
    return text_of("");
}

// A program such as make may only lead to the user's.
static bool lacks_debug_information(const CallGraph *graph, const bool *foreign,
                                    const char *program)
{
    const NameId object = program ? names_find(&graph->profile->names, text_of(program)) : ID_NONE;
    for (NodeId node = 0; node < graph->count; node++)
        if (call_graph_identity(graph, node)->file > NAME_UNKNOWN && !foreign[node])
            return false;
    return object != ID_NONE;
}

bool recorded_report(Report *report, const Profile *profile, const char *program)
{
    Arena *arena = report->arena;
    View view;
    write_char(report->out, '\n');
    if (!top_report(report, &(TopOptions){BY_FUNCTION}, profile) ||
        !view_open(&view, report, profile) || !view_select(&view, GRAPH_WITHOUT_EDGES))
        return false;
    const char *path = profile->origin.path;
    const char *file =
        text_quote_for_shell(arena, text_of(path[0] == '-' ? path_join(arena, ".", path) : path));
    const CallGraph *graph = &view.selection.graph;
    const bool *foreign = functions_find_foreign(arena, profile, &graph->grouping, (Ownership){0});
    const Text function = find_own_function(arena, &view, foreign);
    Style unwrapped = report->style;
    unwrapped.columns = 0;
    Document document = document_begin(report->out, &unwrapped);
    document.started = true;
    document_heading(&document, arena_printf(arena, "The profile is in %s. Next:", file));
    if (function.length > 0)
        document_remark(&document, arena_printf(arena, "  callsift list %s %s",
                                                text_quote_for_shell(arena, function), file));
    document_remark(&document, arena_printf(arena, "  callsift top --inclusive %s", file));
    document_remark(&document, arena_printf(arena, "  callsift flame %s -o flame.svg", file));
    if (lacks_debug_information(graph, foreign, program))
        warnings_add(report->warnings,
                     "%s has no debug information that Valgrind can read; to see its source, "
                     "compile it with -g (with clang, -gdwarf-4), and do not strip it",
                     path_base(program));
    return true;
}
