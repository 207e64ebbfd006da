// The events to choose from: those that were recorded, then those that follow from them.
#include "../page.h"

static void build(Page *page)
{
    const Lens *lens = page->lens;
    Content *content = &page->content;
    const StringList names = metrics_list_names(&content->arena, lens_profile(lens));
    page_add_column(page, (Column){COLUMN_COUNT, "total"});
    page_add_change_columns(page, "change");
    content->text_title = "event";
    for (Id i = 0; i < names.count; i++) {
        Metrics metrics[SIDES];
        MetricPair pair;
        Error ignored;
        for (int s = lens->comparison ? OLD : NEW; s < SIDES; s++)
            metrics[s] = metrics_start(&content->arena, lens->views[s].profile);
        if (lens->comparison ? !metric_pair_add(&content->arena,
                                                (Metrics *const[]){&metrics[OLD], &metrics[NEW]},
                                                names.items[i], &pair, &ignored)
                             : !metrics_add(&content->arena, &metrics[NEW], text_of(names.items[i]),
                                            &pair.id[NEW], &ignored))
            continue;
        const Metric *metric = &metrics[NEW].items[pair.id[NEW]];
        Row row = {ROW_TEXT,
                   {cell_number(metric_total(metric))},
                   .text = metric->name,
                   .note = metric->long_name[0] != '\0' ? metric->long_name : NULL};
        if (lens->comparison)
            figures_set_change(
                &row.figures[1],
                (Change){metric_total(&metrics[OLD].items[pair.id[OLD]]), metric_total(metric)},
                EXACT);
        if (string_equal(metric->name, lens_metric(lens)->name))
            content->start = content->rows.count;
        page_add_row(page, &row);
    }
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Row row = page_row(page, page->cursor);
    if (key.code != KEY_ENTER || !row.text)
        return false;
    browser_choose_event(browser, row.text);
    return true;
}

const PageKind EVENTS_PAGE = {"events", "Enter choose  Esc back", .is_aside = true, .build = build,
                              .press = press};
