#include "top.h"

typedef struct {
    uint64_t file, line;
} Line;

typedef struct {
    Id line;
    NodeId node;
} Share;

typedef struct {
    const View *view;
    KEY_TABLE(Line) lines;
    CostTable costs;
    KEY_TABLE(Share) shares;
    VECTOR(Cost) share_costs;
} Lines;

static void gather(Lines *lines)
{
    const View *view = lines->view;
    const Profile *profile = view->profile;
    Arena *arena = view->report->arena;
    lines->costs = cost_table_new(arena, 0, profile->events.count, 0);
    for (Id i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        const Cost *costs = cost_row(&profile->place_costs, i);
        const NodeId node =
            view->graph.grouping.group_of[profile->fragments.items[place->fragment].function];
        if (!view->kept[node])
            continue;
        const Line line = {place->file, place->position.line};
        const Share share = {KEY_TABLE_ADD(arena, &lines->lines, &line), node};
        const Id id = KEY_TABLE_ADD(arena, &lines->shares, &share);
        costs_add(cost_table_reach(arena, &lines->costs, share.line), costs, lines->costs.width);
        *VECTOR_REACH(arena, &lines->share_costs, id, 0) += costs[view->sort];
    }
}

// A line of a header may be inlined into many functions. Its row names the costliest.
static const char **name_owners(const Lines *lines)
{
    Arena *arena = lines->view->report->arena;
    const char **names = ARENA_NEW(arena, const char *, lines->lines.count);
    Cost *highest = ARENA_NEW(arena, Cost, lines->lines.count);
    for (Id i = 0; i < MIN(lines->shares.count, lines->share_costs.count); i++) {
        const Share share = lines->shares.items[i];
        const Cost cost = lines->share_costs.items[i];
        const char *name = call_graph_name(&lines->view->graph, share.node);
        if (!names[share.line] || cost > highest[share.line] ||
            (cost == highest[share.line] && strcmp(name, names[share.line]) < 0)) {
            names[share.line] = name;
            highest[share.line] = cost;
        }
    }
    return names;
}

static int break_tie(const void *context, Id a, Id b)
{
    const Lines *lines = context;
    const Line left = lines->lines.items[a], right = lines->lines.items[b];
    const int order =
        names_compare(&lines->view->profile->names, (NameId)left.file, (NameId)right.file);
    return order != 0 ? order : COMPARE(left.line, right.line);
}

bool top_lines(View *view)
{
    const Report *report = view->report;
    Lines lines = {.view = view};
    gather(&lines);
    const char *const *owners = name_owners(&lines);
    const uint32_t count = lines.lines.count;
    Ranked *entries = ARENA_NEW(report->arena, Ranked, count);
    for (Id id = 0; id < count; id++)
        entries[id] = (Ranked){cost_row(&lines.costs, id)[view->sort], id};
    Ranking ranking = ranking_start(report->arena, entries, count, break_tie, &lines);

    Table table = table_new(report->arena, &report->style);
    table_add_column(&table, (Column){COLUMN_PATH, NULL, {"file"}});
    table_add_column(&table, (Column){COLUMN_LABEL, NULL, {"line"}});
    table_add_column(&table, (Column){COLUMN_PATH, "line", {NULL}});
    table_add_column(&table, (Column){COLUMN_NAME, "mostly in", {"function"}});
    costs_add_columns(&table, view, "self", "self", true);
    for (uint32_t left = MIN(count, rows_limit(report)); left > 0; left--) {
        const Id id = ranking_next(&ranking);
        const Line line = lines.lines.items[id];
        const char *file = profile_string(view->profile, (NameId)line.file);
        table_add(&table, cell_text(file));
        table_add(&table, cell_number((int64_t)line.line));
        table_add(&table, cell_text(arena_printf(report->arena, "%s:%s", file,
                                                 number_unsigned(line.line).text)));
        table_add(&table, cell_text(owners[id]));
        costs_add_cells(&table, view, cost_row(&lines.costs, id), false);
    }
    Cost rest[MAX_EVENTS];
    const char *label = rows_rest_label(report, top_sum_rest(&ranking, &lines.costs, rest));
    if (label) {
        table_add(&table, cell_blank());
        table_add(&table, cell_blank());
        table_add(&table, cell_text(label));
        table_add(&table, cell_blank());
        costs_add_cells(&table, view, rest, false);
    }
    Document document = document_open(view);
    document_table(&document, "rows", &table);
    document_end(&document);
    return true;
}
