// The stack of pages, and the choices that hold for all of them.
#include "browser.h"

void browser_say(Browser *browser, const char *message)
{
    error_set(&browser->message, "%s", message);
}

bool browser_has_base(const Browser *browser)
{
    return browser->options.sources[OLD].paths.count > 0;
}

// A comparison has no use for what a view only wants.
Cached *browser_cached(Browser *browser, Slice slice, unsigned needs, unsigned wants)
{
    const ViewKey key = {slice, browser->step->filter, browser->mine, browser->event};
    Cached *cached = wants != 0 && !browser_has_base(browser)
                         ? cache_get(browser->cache, &key, needs | wants, &browser->message)
                         : NULL;
    return cached ? cached : cache_get(browser->cache, &key, needs, &browser->message);
}

void browser_reset_choices(Browser *browser)
{
    browser->step = &browser->first;
    browser->mine = browser->first.filter->mine;
    browser->event = NULL;
}

static bool prepare(Browser *browser, Page *page)
{
    // What could not be had is not tried again with each key.
    Cached *cached = browser_cached(browser, page->slice, page->kind->needs,
                                    page->is_placed ? 0 : page->kind->wants);
    if (!cached)
        return false;
    page->area.screen = &browser->screen;
    page_refresh(page, cached);
    return true;
}

void browser_pop(Browser *browser)
{
    page_free(&browser->pages[--browser->page_count]);
    browser->is_typing = false;
}

// A page that can no longer be had gives way to the one before it. The first page always can, as it
// was at the start.
Page *browser_page(Browser *browser)
{
    while (!prepare(browser, &browser->pages[browser->page_count - 1])) {
        if (browser->page_count > 1)
            browser_pop(browser);
        else
            browser_reset_choices(browser);
    }
    return &browser->pages[browser->page_count - 1];
}

Page browser_new_page(const Browser *browser, const PageKind *kind)
{
    const Optional rows = browser->options.common->rows;
    const Page *present = &browser->pages[MAX(browser->page_count, 1) - 1];
    return (Page){kind,
                  present->slice,
                  .inclusive = present->inclusive,
                  .zoom = ID_NONE,
                  .chosen = ID_NONE,
                  .short_names = browser->options.short_names,
                  .row_limit =
                      rows.number > 0 ? (uint32_t)MIN(rows.number, UINT32_MAX) : UINT32_MAX};
}

void browser_push(Browser *browser, const Page *page, const Entry *subject)
{
    Page fresh = *page;
    if (subject)
        bookmark_set(&fresh.subject, subject);
    if (browser->page_count == MOST_PAGES) {
        page_free(&browser->pages[1]);
        memmove(&browser->pages[1], &browser->pages[2], (--browser->page_count - 1) * sizeof(Page));
    }
    if (browser->page_count >= 2)
        page_release_rows(&browser->pages[browser->page_count - 2]);
    browser->pages[browser->page_count++] = fresh;
    browser->is_typing = false;
}

void browser_visit(Browser *browser, const PageKind *kind, const Entry *subject)
{
    const Page page = browser_new_page(browser, kind);
    if (kind->has_subject && !row_is_function(subject))
        browser_say(browser, "Select a function first.");
    else
        browser_push(browser, &page, subject);
}

bool browser_choose(Browser *browser, const Step *step, bool mine, const char *event)
{
    const ViewKey key = {browser->pages[browser->page_count - 1].slice, step->filter, mine, event};
    if (!cache_get(browser->cache, &key, 0, &browser->message))
        return false;
    browser->step = step;
    browser->mine = mine;
    browser->event = event;
    return true;
}

void browser_choose_event(Browser *browser, const char *event)
{
    const char *kept = names_string(&browser->events, names_add(&browser->events, text_of(event)));
    browser_pop(browser);
    browser_choose(browser, browser->step, browser->mine, kept);
}
