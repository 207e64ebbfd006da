#include "top.h"

unsigned top_needs(const Request *request)
{
    switch ((GroupBy)request->by) {
    case BY_LINE:
        return KEEP_LINES;
    case BY_PART:
    case BY_THREAD:
        return FOLD_INLINED | KEEP_PARTS;
    default:
        return FOLD_INLINED | KEEP_CALLS;
    }
}

uint32_t top_sum_rest(Ranking *ranking, const CostTable *costs, Cost sums[MAX_EVENTS])
{
    memset(sums, 0, costs->width * sizeof(Cost));
    for (uint32_t i = ranking->next; i < ranking->count; i++)
        costs_add(sums, cost_row(costs, ranking->entries[i].id), costs->width);
    return ranking->count - ranking->next;
}

bool top_report(Report *report, Profile *profile)
{
    const Request *request = report->request;
    if (request->by >= BY_LINE && (request->inclusive || request->hide.count > 0))
        return FAIL(report->error,
                    "%s needs rows that call each other: use --by=function, file or object",
                    request->inclusive ? "--inclusive=yes" : "--hide");
    if (request->by >= BY_PART && request_filters(request))
        return FAIL(report->error, "--match and --ignore cannot go with --by=part or thread; "
                                   "choose one with --part=N or --thread=N");
    View view;
    if (!view_choose_events(&view, report, profile))
        return false;
    if (request->by >= BY_PART)
        return top_parts(&view);
    view.detail = request->by == BY_FUNCTION ? GRAPH_WITHOUT_EDGES : GRAPH_SELF_ONLY;
    if (!view_build(&view) || !view_check_filters(&view))
        return false;
    return request->by == BY_LINE ? top_lines(&view) : top_functions(&view);
}
