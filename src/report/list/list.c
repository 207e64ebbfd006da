#include "list.h"

#include "callsift/analysis/match.h"
#include "callsift/base/path.h"
#include "callsift/output/shorten.h"

unsigned list_needs(const Request *request)
{
    return KEEP_CALLS | KEEP_CALL_LINES | KEEP_LINES | (request->assembly ? KEEP_INSTRUCTIONS : 0U);
}

static void start_table(Lister *lister)
{
    const Report *report = lister->view.report;
    const bool assembly = report->request->assembly;
    Table *table = &lister->table;
    *table = table_new(report->arena, &report->style);
    const Column columns[] = {
        {COLUMN_TEXT, NULL, {"kind"}},
        {COLUMN_NAME, NULL, {"function"}},
        {COLUMN_PATH, NULL, {"file"}},
        {COLUMN_PATH, NULL, {"object"}},
        {COLUMN_PATH, NULL, {"source"}},
        {COLUMN_LABEL, NULL, {"line"}},
        {COLUMN_TEXT, assembly ? "address" : NULL, {"address"}},
        {COLUMN_CODE, assembly ? "instruction" : "source", {"text"}},
        {COLUMN_NAME, NULL, {"target"}},
        {COLUMN_COUNT, NULL, {"count"}},
        {COLUMN_COUNT, NULL, {"taken"}},
        {COLUMN_FLAG, NULL, {"recursive"}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    costs_add_columns(table, &lister->view, "cost", "", !assembly);
    table_add_column(
        table,
        (Column){assembly ? COLUMN_TEXT : COLUMN_LABEL, "line", {NULL}, .expendable = assembly});
}

typedef struct {
    const char *kind, *text, *target;
    Cell count, taken;
    const Cost *costs;
} Row;

static const char *hex(const Lister *lister, uint64_t address)
{
    return arena_printf(lister->table.arena, "%s", number_hex(address).text);
}

static void add_row(Lister *lister, const Entry *entry, const Row *row)
{
    const View *view = &lister->view;
    Table *table = &lister->table;
    const bool assembly = view->report->request->assembly;
    const bool is_located = entry->kind == ENTRY_SELF || !style_is_for_people(table->style);
    const char *file = entry->file == ID_NONE ? NULL : profile_string(view->profile, entry->file);
    const Cell line =
        cell_number_if(is_located && entry->position.line > 0, (int64_t)entry->position.line);
    const Function *function = call_graph_identity(&view->graph, entry->node);
    table_add(table, cell_text(row->kind));
    identity_add_cells(table, BY_FUNCTION, view->profile, function, cell_blank());
    table_add(table, cell_text(file));
    table_add(table, line);
    table_add(table,
              cell_text(assembly && is_located && row->kind ? hex(lister, entry->position.address)
                                                            : NULL));
    table_add(table, cell_text(row->text));
    table_add(table, cell_text(row->target));
    table_add(table, row->count);
    table_add(table, row->taken);
    table_add(table, cell_number(entry->kind == ENTRY_RECURSIVE_CALL));
    costs_add_cells(table, view, row->costs, false);
    if (assembly && line.given && file)
        table_add(table, cell_text(arena_printf(table->arena, "%s:%s", path_base(file),
                                                number_unsigned(entry->position.line).text)));
    else
        table_add(table, line);
}

void list_add_code(Lister *lister, const Entry *where, const Cost *costs, const char *text)
{
    const Entry entry = {where->node, where->file, where->position, ENTRY_SELF, 0};
    add_row(lister, &entry,
            &(Row){lister->view.report->request->assembly ? "instruction" : "line", text,
                   .costs = costs});
}

static const char *describe_call(const Lister *lister, const Entry *entry, const Row *row)
{
    Arena *arena = lister->table.arena;
    const char *name = row->target;
    if (lister->table.style->short_names)
        shorten_names(arena, &name, 1);
    // The count comes first, since a narrow terminal cuts the end.
    const char *count =
        row->count.given ? arena_printf(arena, "%sx ", number_grouped(row->count.number).text) : "";
    return arena_printf(arena, "    => %s%s%s", count,
                        entry->kind == ENTRY_RECURSIVE_CALL ? "(recursive) " : "", name);
}

// Callgrind leaves out a branch in each context where it was never taken, so the instruction's own
// count is the better figure.
static Cost times_executed(const Lister *lister, Id branch)
{
    const Entry *entry = &lister->entries.items[branch];
    const Entry instruction = {entry->node, entry->file, entry->position, ENTRY_SELF, 0};
    const Id id = KEY_TABLE_FIND(&lister->entries, &instruction);
    const EventId event = event_find(lister->view.profile, text_of("Ir"));
    const Cost recorded = lister->counts.items[branch].executed;
    return id != ID_NONE && event != ID_NONE ? MAX(cost_row(&lister->costs, id)[event], recorded)
                                             : recorded;
}

void list_add_transfer(Lister *lister, Id id)
{
    const Entry *entry = &lister->entries.items[id];
    JumpCounts counts = lister->counts.items[id];
    if (entry->kind == ENTRY_BRANCH)
        counts.executed = times_executed(lister, id);
    Arena *arena = lister->table.arena;
    Row row = {.count =
                   cell_number_if(profile_counts_calls(lister->view.profile), counts.executed)};
    if (entry->kind <= ENTRY_RECURSIVE_CALL) {
        row.kind = "call";
        row.target = call_graph_name(&lister->view.graph, (NodeId)entry->target);
        row.costs = entry->kind == ENTRY_CALL ? cost_row(&lister->costs, id) : NULL;
        row.text = describe_call(lister, entry, &row);
    } else {
        row.kind = "jump";
        row.target = hex(lister, entry->target);
        row.taken = cell_number(counts.taken);
        row.text = entry->kind == ENTRY_JUMP
                       ? arena_printf(arena, "    -> %s %sx", row.target,
                                      number_grouped(counts.taken).text)
                       : arena_printf(arena, "    -> %s taken %s of %s", row.target,
                                      number_grouped(counts.taken).text,
                                      number_grouped(counts.executed).text);
    }
    if (!style_is_for_people(lister->table.style))
        row.text = NULL;
    add_row(lister, entry, &row);
}

void list_add_gap(Lister *lister)
{
    if (style_is_for_people(lister->table.style))
        add_row(lister, &(Entry){.file = ID_NONE}, &(Row){.text = "..."});
}

void list_end_table(Lister *lister)
{
    if (!style_is_for_people(lister->table.style))
        return;
    document_table(&lister->document, NULL, &lister->table);
    start_table(lister);
}

int list_compare_at_position(const Lister *lister, Id a, Id b)
{
    const Entry *left = &lister->entries.items[a], *right = &lister->entries.items[b];
    const EventId event = lister->view.sort;
    if (left->kind != right->kind)
        return COMPARE(left->kind, right->kind);
    return COMPARE(cost_row(&lister->costs, b)[event], cost_row(&lister->costs, a)[event]);
}

// Adds to the entry at a fragment's position, if the fragment is of a listed function.
static void add_entry(Lister *lister, const bool *listed, FragmentId id, Entry entry,
                      const Cost *costs, JumpCounts counts)
{
    Arena *arena = lister->view.report->arena;
    const Fragment fragment = lister->view.profile->fragments.items[id];
    entry.node = lister->view.graph.grouping.group_of[fragment.function];
    entry.file = fragment.file;
    if (!listed[entry.node])
        return;
    const Id row = KEY_TABLE_ADD(arena, &lister->entries, &entry);

    Cost *sums = cost_table_reach(arena, &lister->costs, row);
    if (costs)
        costs_add_saturating(sums, costs, lister->costs.width);
    JumpCounts *sum = VECTOR_REACH(arena, &lister->counts, row, (JumpCounts){0, 0});
    *sum = (JumpCounts){cost_saturated_sum(sum->executed, counts.executed),
                        cost_saturated_sum(sum->taken, counts.taken)};
}

static void gather(Lister *lister, const bool *listed)
{
    const Profile *profile = lister->view.profile;
    const CallGraph *graph = &lister->view.graph;
    lister->costs = cost_table_new(lister->view.report->arena, 0, profile->events.count, 0);
    for (Id i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        add_entry(lister, listed, place->fragment, (Entry){.position = place->position},
                  cost_row(&profile->place_costs, i), (JumpCounts){0, 0});
    }
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        const Edge edge = graph->edges.items[call_graph_edge_of(graph, call)];
        // Stacks show which occurrence of a call is recursive, but the sums by line do not.
        const Edge twin = {edge.caller, edge.callee, true};
        const bool recursive = profile_has_stacks(profile)
                                   ? KEY_TABLE_FIND(&graph->edges, &twin) != ID_NONE
                                   : edge.recursive;
        const Entry entry = {
            .position = call->position, recursive ? ENTRY_RECURSIVE_CALL : ENTRY_CALL, edge.callee};
        add_entry(lister, listed, call->caller, entry, cost_row(&profile->call_costs, i),
                  (JumpCounts){profile->call_counts.items[i], 0});
    }
    for (Id i = 0; i < profile->jumps.count; i++) {
        const Jump *jump = &profile->jumps.items[i];
        const Entry entry = {.position = jump->from,
                             jump->conditional ? ENTRY_BRANCH : ENTRY_JUMP,
                             jump->to.address};
        add_entry(lister, listed, jump->fragment, entry, NULL, profile->jump_counts.items[i]);
    }
}

static void write_heading(Lister *lister, NodeId node)
{
    const View *view = &lister->view;
    const CallGraph *graph = &view->graph;
    const Cost self = cost_row(&graph->self, node)[view->sort],
               inclusive = cost_row(&graph->inclusive, node)[view->sort];
    const Cost total = event_total(view->profile, view->sort);
    const char *bound = view->profile->origin.traits.lacks_calls ? "at least " : "at most ";
    document_heading(&lister->document, identity_describe(view, node));
    document_remark(&lister->document,
                    arena_printf(view->report->arena, "%s: self %s (%s%%), inclusive %s%s (%s%%)",
                                 event_name(view->profile, view->sort), number_grouped(self).text,
                                 number_fixed(percent_of(self, total), 1).text,
                                 graph->nodes[node].exact ? "" : bound,
                                 number_grouped(inclusive).text,
                                 number_fixed(percent_of(inclusive, total), 1).text));
}

static bool find_functions(const View *view, IdList *found)
{
    const Report *report = view->report;
    if (!nodes_find(report->arena, &view->graph, report->request->pattern, found, report->error))
        return false;
    uint32_t kept = 0;
    for (Id i = 0; i < found->count; i++)
        if (view->kept[found->items[i]])
            found->items[kept++] = found->items[i];
    found->count = kept;
    return kept > 0 ||
           FAIL(report->error, "--match and --ignore leave no function that matches '%s'",
                report->request->pattern);
}

bool list_report(Report *report, Profile *profile)
{
    const bool assembly = report->request->assembly;
    if (assembly && !profile->origin.has_addresses)
        return FAIL(report->error,
                    "%s: no costs by instruction; record with valgrind --tool=callgrind "
                    "--dump-instr=yes --collect-jumps=yes",
                    profile->origin.path);
    Lister lister = {0};
    IdList found = {0};
    if (!view_open(&lister.view, report, profile) || !find_functions(&lister.view, &found))
        return false;
    if (assembly && !profile->origin.has_jumps)
        warnings_add(report->warnings,
                     "%s: no jump counts; record with --collect-jumps=yes for them",
                     profile->origin.path);

    const uint32_t shown = MIN(found.count, rows_limit(report));
    bool *listed = ARENA_NEW(report->arena, bool, lister.view.graph.count);
    for (Id i = 0; i < shown; i++)
        listed[found.items[i]] = true;
    gather(&lister, listed);
    const Buckets entries =
        BUCKETS_BY(report->arena, &lister.entries, node, lister.view.graph.count);

    lister.document = document_open(&lister.view);
    start_table(&lister);
    for (Id i = 0; i < shown && !writer_stopped(report->out); i++) {
        const NodeId node = found.items[i];
        write_heading(&lister, node);
        if (!(assembly ? list_instructions : list_source)(&lister, node, buckets_at(&entries, node),
                                                          buckets_size(&entries, node)))
            return false;
    }
    document_table(&lister.document, "rows", &lister.table);
    document_explain_more(&lister.document, report, found.count - shown);
    document_end(&lister.document);
    return true;
}
