// The dumps, threads, processes or snapshots of the run, as `top --by=part` has them.
#include "../page.h"

enum { COST, CHANGE };

static void add_snapshots(Page *page)
{
    const Profile *profile = page->result->profiles[NEW];
    Arena *arena = &page->content.arena;
    Cost highest = 0;
    for (Id i = 0; i < profile->snapshots.count; i++) {
        const Snapshot *snapshot = &profile->snapshots.items[i];
        Entry row = {ROW_TEXT,
                     {cell_number(snapshot->heap), cell_number(snapshot->extra),
                      cell_number(snapshot->time)},
                     .text =
                         arena_printf(arena, "snapshot %s", number_unsigned(snapshot->number).text),
                     .part = {BY_PART, snapshot->number}};
        row.note = string_equal(snapshot->kind, "empty") ? NULL : snapshot->kind;
        if (string_equal(snapshot->kind, "peak"))
            page->content.start = i;
        highest = MAX(highest, snapshot->heap);
        page_add_row(page, &row);
    }
    page_add_column(page, (Column){COLUMN_COST, "heap", .whole = highest, true});
    page_add_column(page, (Column){COLUMN_COUNT, "extra", .expendable = 2});
    page_add_column(page, (Column){COLUMN_COUNT, "time", .expendable = 1});
    page->content.remark = "These are whole heaps, and shares are of the highest. Only a detailed "
                           "or peak snapshot has functions.";
}

static void add_parts(Page *page, GroupBy by)
{
    static const char *const WORDS[] = {"dump", "thread", "process"};
    Arena *arena = &page->content.arena;
    const PartRows parts = view_parts(arena, page->result, by, UINT32_MAX, by == BY_PART);
    if (page->by == by)
        page->content.start = page->content.rows.count;
    for (Id i = 0; i < parts.sorted.ids.count && parts.rows.count > 1; i++) {
        const PartRow *part = &parts.rows.items[parts.sorted.ids.items[i]];
        const Number number =
            part->number != NOT_RECORDED ? number_unsigned(part->number) : (Number){"?", 1};
        Entry row = {ROW_TEXT, {page_cell(page, &part->self)}, .part = {by, part->number}};
        row.text = arena_printf(arena, "%s %s  %s", WORDS[by - BY_PART], number.text,
                                profile_string(page->result->profiles[NEW],
                                               by == BY_PROCESS ? part->command : part->name));
        if (part->function)
            row.aside = page_fit_name(page, arena, part->function, 40);
        if (part->self.costs[OLD])
            figures_set_change(page, &row.figures[CHANGE], &part->self);
        page_add_row(page, &row);
    }
}

static void build(Page *page)
{
    page->content.text_title = "part";
    page->content.why_empty = "This is one dump of one thread. To tell threads apart, record "
                              "with callsift record, or with "
                              "valgrind --separate-threads=yes. For more dumps, use "
                              "--dump-before=FUNCTION or --dump-every-bb=N.";
    if (profile_has_stacks(page->result->profiles[NEW]))
        page->content.why_empty = "This profile is not divided into dumps, threads or snapshots.";
    if (page->result->profiles[NEW]->snapshots.count > 0) {
        add_snapshots(page);
        return;
    }
    page_add_cost_column(page, NULL);
    page_add_change_columns(page, "change");
    for (GroupBy by = BY_PART; by <= BY_PROCESS; by++)
        add_parts(page, by);
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Entry row = page_row(page, page->cursor);
    if (key.code != KEY_ENTER || !row.text)
        return key.code == KEY_ENTER;
    Page alone = browser_new_page(browser, &FUNCTIONS_PAGE);
    *(row.part.by == BY_PART ? &alone.slice.part : &alone.slice.thread) =
        (Optional){true, row.part.number};
    if (row.part.by == BY_PROCESS || row.part.number == NOT_RECORDED)
        browser_say(browser, "Only a dump or a thread that has a number can be looked at alone.");
    else if (page->result->profiles[NEW]->snapshots.count > 0 && !row.note)
        browser_say(
            browser,
            "This snapshot has only totals. Massif's --detailed-freq=1 gives each its functions.");
    else
        browser_push(browser, &alone, NULL);
    return true;
}

const PageKind PARTS_PAGE = {"parts",
                             "Enter look at it alone  Esc back  e event  / filter  t functions",
                             .build = build, .press = press};
