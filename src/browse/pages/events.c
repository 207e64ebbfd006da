// The events to choose from: those that were recorded, then those that follow from them.
#include "../page.h"

static void build(Page *page)
{
    Content *content = &page->content;
    const StringList names = metrics_list_names(&content->arena, page->result->profiles[NEW]);
    page_add_column(page, (Column){COLUMN_COUNT, "total"});
    page_add_change_columns(page, "change");
    content->text_title =
        filter_is_empty(page->result->filter) ? "event" : "event, in the whole run";
    for (Id i = 0; i < names.count; i++) {
        Metrics metrics[SIDES];
        MetricPair pair;
        Error ignored;
        for (int s = page->result->has_old ? OLD : NEW; s < SIDES; s++)
            metrics[s] = metrics_start(&content->arena, page->result->profiles[s]);
        if (page->result->has_old
                ? !metric_pair_add(&content->arena,
                                   (Metrics *const[]){&metrics[OLD], &metrics[NEW]}, names.items[i],
                                   &pair, &ignored)
                : !metrics_add(&content->arena, &metrics[NEW], text_of(names.items[i]),
                               &pair.id[NEW], &ignored))
            continue;
        const Metric *metric = &metrics[NEW].items[pair.id[NEW]];
        Entry row = {ROW_TEXT,
                     {cell_number(metric_total(metric))},
                     .text = metric->name,
                     .note = metric->long_name[0] != '\0' ? metric->long_name : NULL};
        if (page->result->has_old)
            figures_set_counts(
                &row.figures[1],
                (Change){metric_total(&metrics[OLD].items[pair.id[OLD]]), metric_total(metric)},
                EXACT);
        if (string_equal(metric->name, result_metric(page->result, page->result->sort)->name))
            content->start = content->rows.count;
        page_add_row(page, &row);
    }
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Entry row = page_row(page, page->cursor);
    if (key.code != KEY_ENTER || !row.text)
        return false;
    browser_choose_event(browser, row.text);
    return true;
}

const PageKind EVENTS_PAGE = {"events", "Enter choose  Esc back", .is_popup = true, .build = build,
                              .press = press};
