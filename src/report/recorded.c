// What `record` says when it is done: the costliest functions, and what to type next.
#include "callsift/analysis/ownership.h"
#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/model/symbol.h"
#include "tables.h"

enum { LONGEST_SUGGESTION = 50 };

// The costliest function of the user's that has source and a name fit for typing; or nothing.
static Text find_own_function(Arena *arena, const Rows *rows, const bool *foreign)
{
    const IdList order = rows_sort(arena, rows, (RowOrder){.limit = UINT32_MAX}).ids;
    for (Id i = 0; i < order.count; i++) {
        const Row row = rows_at(rows, order.items[i]);
        const CallGraph *graph = row.graph;
        const Function *function = call_graph_identity(graph, row.node);
        const Text name = brackets_stem(names_text(graph->grouping.names, function->name));
        if (function->file > NAME_UNKNOWN && name.length <= LONGEST_SUGGESTION &&
            !symbol_is_address(name) && !foreign[row.node])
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
    write_char(report->out, '\n');
    const Result *result = report_open(report, NULL, profile, (Needs){GRAPH_WITHOUT_EDGES});
    Rows rows;
    if (!result || !TOP_VIEWER.report(report, &(ShowOptions){.by = BY_FUNCTION}, NULL, profile) ||
        !view_rows(arena, result, BY_FUNCTION, &rows, report->error))
        return false;
    const char *path = profile->origin.path;
    const char *file =
        text_quote_for_shell(arena, text_of(path[0] == '-' ? path_join(arena, ".", path) : path));
    const CallGraph *graph = result_graph(result, NEW);
    const bool *foreign = functions_find_foreign(arena, profile, &graph->grouping, (Ownership){0});
    const Text function = find_own_function(arena, &rows, foreign);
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
