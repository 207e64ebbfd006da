// `total`: bare numbers for scripts.
#include "tables.h"

static bool needs_graph(const Request *request)
{
    return request->root || request->hide.count > 0 || request_filters(request);
}

unsigned total_needs(const Request *request)
{
    return FOLD_INLINED | (request->root || request->hide.count > 0 ? KEEP_CALLS : 0U);
}

static bool find_totals(View *view, bool *exact)
{
    const Report *report = view->report;
    NodeId root;
    if (!needs_graph(report->request)) {
        for (EventId event = 0; event < view->profile->events.count; event++)
            view->totals[event] = event_total(view->profile, event);
        return true;
    }
    view->detail = report->request->root ? GRAPH_WITHOUT_EDGES : GRAPH_SELF_ONLY;
    if (!view_build(view))
        return false;
    if (!report->request->root)
        return view_check_filters(view);
    if (!view_find_root(view, &view->graph, &root))
        return false;
    memcpy(view->totals, cost_row(&view->graph.inclusive, root),
           view->graph.inclusive.width * sizeof(Cost));
    *exact = view->graph.nodes[root].exact;
    if (!*exact)
        warnings_add(report->warnings,
                     "the cost of %s is only an upper bound: it lies on a cycle of calls, and the "
                     "profile does not show how they nest",
                     report->request->root);
    return true;
}

bool total_report(Report *report, Profile *profile)
{
    View view;
    bool exact = true;
    if (!view_choose_events(&view, report, profile) || !find_totals(&view, &exact))
        return false;
    if (report->style.format == FORMAT_TEXT) {
        for (Id i = 0; i < view.shown.count; i++) {
            write_number(report->out, number_plain(view.totals[view.shown.items[i]]));
            write_char(report->out, '\n');
        }
        return true;
    }
    Table table = table_new(report->arena, &report->style);
    costs_add_columns(&table, &view, "total", "", false);
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    costs_add_cells(&table, &view, view.totals, !exact);
    table_add(&table, cell_number(exact));
    Document document = document_begin(report->out, &report->style);
    if (report->style.format == FORMAT_JSON)
        document_fields(&document, &table);
    else
        document_table(&document, "rows", &table);
    document_end(&document);
    return true;
}
