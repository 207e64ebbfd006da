// The causes of the change from the base, as `diff` names them.
#include "../page.h"

static Entry pair_row(const Page *page, Pair pair)
{
    return function_row(result_graph(page->result, pair_side(pair)), pair.node[pair_side(pair)]);
}

static void add_cause(Page *page, const Cause *cause)
{
    Arena *arena = &page->content.arena;
    const Pairs *functions = &page->result->comparison->functions;
    Entry row = pair_row(page, cause->pair);
    const char *calls = cause_describe_calls(arena, functions, cause);
    row.figures[0] = cell_number(cause->amount);
    if (cause->edit.file)
        row.note = arena_printf(arena, "edited at %s%s", edit_describe(arena, cause->edit), calls);
    else
        row.note = calls[0] != '\0' ? calls + strlen(", ") : NULL;
    row.aside = NULL;
    page_add_row(page, &row);
    const CauseParts parts = cause_parts(arena, functions, cause);
    for (Id i = 0; i < parts.count; i++) {
        const Effect *effect = parts.items[i].effect;
        Entry part = pair_row(page, effect ? effect->callee : cause->pair);
        part.text = parts.items[i].name;
        part.figures[0] = cell_number(parts.items[i].amount);
        part.note = parts.items[i].why;
        part.aside = NULL;
        part.depth = 2;
        page_add_row(page, &part);
    }
}

static void build(Page *page)
{
    Content *content = &page->content;
    if (!page->result->has_old) {
        page_explain(page, "There is nothing to compare with. Start browse with --base=OLD.");
        return;
    }
    const Evidence evidence =
        evidence_gather(&content->arena, page->result, page->result->search, NULL, false);
    const Causes causes = view_causes(&content->arena, page->result, page->result->sort, &evidence);
    page_add_column(page, (Column){COLUMN_CHANGE, "change"});
    content->text_title = "cause, and where it spends that";
    content->why_empty = "No function's cost has changed. Press t for the functions.";
    for (Id i = 0; i < causes.list.count; i++)
        add_cause(page, &causes.list.items[i]);
    if (causes.list.count > 0 && !causes.is_clear)
        content->remark =
            arena_printf(&content->arena, "No clear cause: the change is spread over %s functions.",
                         number_grouped(causes.involved).text);
}

const PageKind CAUSES_PAGE = {
    "causes", "Enter calls  s source  t functions  l lines  T tree  f flame  m mine  e event",
    .needs = KEEP_SOURCE, .build = build};
