// From keys to the browser's state.
#include "browser.h"

enum { CONTROL_U = 0x15, DEFAULT_WIDTH = 80, DEFAULT_HEIGHT = 24 };

void browser_say(Browser *browser, const char *message)
{
    error_set(&browser->message, "%s", message);
}

// On failure the message says why. A comparison has no use for what a view only wants.
static Lens *get_lens(Browser *browser, Slice slice, unsigned needs, unsigned wants)
{
    const Question question = {slice, browser->mine, browser->event};
    Lens *lens = wants != 0 && !browser->shelf.has_base
                     ? shelf_get(&browser->shelf, &question, needs | wants, &browser->message)
                     : NULL;
    return lens ? lens : shelf_get(&browser->shelf, &question, needs, &browser->message);
}

static bool prepare(Browser *browser, Page *page)
{
    // What could not be had is not tried again with each key.
    Lens *lens =
        get_lens(browser, page->slice, page->kind->needs, page->is_placed ? 0 : page->kind->wants);
    if (!lens)
        return false;
    page->area.screen = &browser->screen;
    page_refresh(page, lens);
    return true;
}

static void pop(Browser *browser)
{
    page_free(&browser->pages[--browser->page_count]);
    browser->is_typing = false;
}

// A page that can no longer be had gives way to the one before it. The first page always can, as it
// was at the start.
Page *browser_page(Browser *browser)
{
    while (!prepare(browser, &browser->pages[browser->page_count - 1])) {
        if (browser->page_count > 1) {
            pop(browser);
        } else {
            browser->mine = browser->options.common->filter.mine;
            browser->event = NULL;
        }
    }
    return &browser->pages[browser->page_count - 1];
}

Page browser_draft(const Browser *browser, const PageKind *kind)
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

void browser_push(Browser *browser, const Page *page, const Row *subject)
{
    Page fresh = *page;
    if (subject)
        bookmark_set(&fresh.subject, subject);
    if (browser->page_count == MOST_PAGES) {
        page_free(&browser->pages[1]);
        memmove(&browser->pages[1], &browser->pages[2], (--browser->page_count - 1) * sizeof(Page));
    }
    if (browser->page_count >= 2)
        page_slim(&browser->pages[browser->page_count - 2]);
    browser->pages[browser->page_count++] = fresh;
}

void browser_visit(Browser *browser, const PageKind *kind, const Row *subject)
{
    const Page page = browser_draft(browser, kind);
    if (kind->has_subject && !(subject && subject->graph &&
                               call_graph_identity(subject->graph, subject->node)->name != ID_NONE))
        browser_say(browser, "Select a function first.");
    else
        browser_push(browser, &page, subject);
}

// Keeps the choices only if they can be shown.
static void choose(Browser *browser, bool mine, const char *event)
{
    const Question question = {browser->pages[browser->page_count - 1].slice, mine, event};
    if (!shelf_get(&browser->shelf, &question, 0, &browser->message))
        return;
    browser->mine = mine;
    browser->event = event;
}

void browser_choose_event(Browser *browser, const char *event)
{
    const char *kept = names_string(&browser->events, names_add(&browser->events, text_of(event)));
    pop(browser);
    choose(browser, browser->mine, kept);
}

Browser *browser_open(Arena *arena, const Host *host, const BrowseOptions *options,
                      Warnings *warnings, Error *error)
{
    Browser *browser = ARENA_NEW(arena, Browser, 1);
    browser->shelf.host = host;
    browser->shelf.common = options->common;
    browser->shelf.has_base = options->sources[OLD].paths.count > 0;
    browser->shelf.warnings = warnings;
    if (!files_open(arena, &browser->shelf.files, options->sources, warnings, error)) {
        files_close(&browser->shelf.files);
        return NULL;
    }
    browser->shelf.least_keep =
        CALLS_NEEDS | KEEP_PARTS |
        (browser->shelf.files.size < options->large_bytes ? KEEP_LINES : 0U);
    browser->options = *options;
    browser->mine = options->common->filter.mine;
    names_init(&browser->events, &browser->arena);
    screen_reset(&browser->screen, DEFAULT_WIDTH, DEFAULT_HEIGHT);
    const GroupBy by = (GroupBy)options->top->by;
    const PageKind *kind = by == BY_LINE ? &LINES_PAGE : &FUNCTIONS_PAGE;
    if (by >= BY_PART)
        kind = &PARTS_PAGE;
    else if (browser->shelf.has_base && by == BY_FUNCTION)
        kind = &CAUSES_PAGE;
    Page first = browser_draft(browser, kind);
    first.by = by;
    first.inclusive = options->top->inclusive;
    browser_push(browser, &first, NULL);
    const char *root = options->common->filter.root;
    const Page *page = &browser->pages[0];
    if (prepare(browser, &browser->pages[0]) &&
        (!root || !page->content.problem || FAIL(&browser->message, "%s", page->content.problem)))
        return browser;
    *error = browser->message;
    browser_close(browser);
    return NULL;
}

void browser_close(Browser *browser)
{
    while (browser->page_count > 0)
        pop(browser);
    shelf_free(&browser->shelf);
    arena_free(&browser->screen.arena);
    arena_free(&browser->arena);
}

// ---- Keys

static void start_typing(Browser *browser, const Page *page)
{
    const IdList *shown = &page->content.shown;
    browser->is_typing = true;
    browser->before_typing =
        (Vantage){page->cursor < shown->count ? shown->items[page->cursor] : ID_NONE, page->top,
                  page->zoom, page->chosen};
}

static void cancel_typing(Browser *browser, Page *page)
{
    const Vantage *before = &browser->before_typing;
    browser->is_typing = false;
    page->filter[0] = '\0';
    page->content.shown.count = 0;
    page->content.wanted = before->item;
    page->zoom = before->zoom;
    page->chosen = before->chosen;
    page_arrange(page);
    page->top = before->top;
}

// Returns false for a key that has nothing to do with the filter.
static bool type(Browser *browser, Page *page, Key key)
{
    size_t length = strlen(page->filter);
    if (key.code == KEY_ESCAPE || (key.code == KEY_BACKSPACE && length == 0)) {
        cancel_typing(browser, page);
        return true;
    }
    if (key.code == KEY_ENTER) {
        browser->is_typing = false;
        return true;
    }
    if (key.code == CONTROL_U) {
        length = 0;
    } else if (key.code == KEY_BACKSPACE) {
        while (length > 0 && (page->filter[--length] & 0xc0) == 0x80)
            continue;
    } else if (key.code < ' ' || key.code > UINT8_MAX) {
        return false;
    } else if (length + 1 < FILTER_BYTES) {
        page->filter[length++] = (char)key.code;
    }
    page->filter[length] = '\0';
    page_arrange(page);
    return true;
}

static void go_back(Browser *browser, Page *page)
{
    if (page->filter[0] != '\0') {
        page->filter[0] = '\0';
        page_arrange(page);
    } else if (browser->page_count > 1) {
        pop(browser);
    }
}

static void edit(Browser *browser, const Page *page)
{
    const Row row = page_row(page, page->cursor);
    const Bookmark *function = row.graph ? &page->selected : &page->subject;
    const char *file = row.file;
    uint64_t line = row.position.line;
    Lens *lens =
        file ? page->lens : get_lens(browser, page->slice, SOURCE_PAGE.needs, SOURCE_PAGE.wants);
    if (!lens)
        return;
    Arena arena = {0};
    const NodeId node = bookmark_find(function, lens_graph(lens, NEW));
    if (!file && node != ID_NONE)
        file = source_hottest_line(&arena, lens, node, &line);
    SourceFile source;
    if (!file || !source_find(&arena, &lens->common.search, file, &source))
        browser_say(browser, "No source file was found for this row; try -I DIR or --path-map.");
    else
        lens->host->edit(lens->host->context, source.path, MAX(line, 1), &browser->message);
    arena_free(&arena);
}

static void rank(Browser *browser, const Page *page, GroupBy by, bool inclusive)
{
    Page next = browser_draft(browser, by == BY_LINE ? &LINES_PAGE : &FUNCTIONS_PAGE);
    next.by = by;
    next.inclusive = inclusive;
    if (page->kind != next.kind || page->by != by || page->within != BY_FUNCTION)
        browser_push(browser, &next, NULL);
}

static const struct {
    int code;
    const PageKind *kind;
} VIEWS[] = {
    {KEY_ENTER, &CALLS_PAGE}, {'c', &CALLS_PAGE}, {'s', &SOURCE_PAGE},   {'a', &INSTRUCTIONS_PAGE},
    {'T', &TREE_PAGE},        {'f', &FLAME_PAGE}, {'p', &PARTS_PAGE},    {'d', &CAUSES_PAGE},
    {'e', &EVENTS_PAGE},      {'?', &HELP_PAGE},  {'w', &WARNINGS_PAGE}, {'v', &NAME_PAGE},
};

static const PageKind *view_of(int code)
{
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++)
        if (VIEWS[i].code == code)
            return VIEWS[i].kind;
    return NULL;
}

static void open_view(Browser *browser, const Page *page, int code)
{
    const PageKind *kind = view_of(code);
    if (!kind || (kind == page->kind && !kind->has_subject))
        return;
    Row row = page_row(page, page->cursor);
    if (!row.graph && page->content.node != ID_NONE)
        row = function_row(lens_graph(page->lens, NEW), page->content.node);
    if (kind != page->kind || row.node != page->content.node)
        browser_visit(browser, kind, &row);
}

static void press_anywhere(Browser *browser, Page *page, Key key)
{
    switch (key.code) {
    case KEY_ESCAPE:
    case KEY_BACKSPACE:
        go_back(browser, page);
        break;
    case '/':
        start_typing(browser, page);
        break;
    case 'm':
        choose(browser, !browser->mine, browser->event);
        break;
    case 'o':
        edit(browser, page);
        break;
    case 't':
        rank(browser, page, BY_FUNCTION, page->inclusive);
        break;
    case 'i':
        rank(browser, page, BY_FUNCTION, true);
        break;
    case 'l':
        rank(browser, page, BY_LINE, page->inclusive);
        break;
    case 'F':
        rank(browser, page, BY_FILE, page->inclusive);
        break;
    case 'O':
        rank(browser, page, BY_OBJECT, page->inclusive);
        break;
    default:
        open_view(browser, page, key.code);
    }
}

// Letters that stand for other keys; and a click on the selected row, which is Enter.
static Key translate(const Page *page, Key key)
{
    static const char LETTERS[] = "jkgG ";
    static const int CODES[] = {KEY_DOWN, KEY_UP, KEY_HOME, KEY_END, KEY_PAGE_DOWN};
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (key.code == LETTERS[i])
            return (Key){CODES[i]};
    const bool is_on_selected = key.code == KEY_CLICK && !page->kind->draw && !page->is_passive &&
                                key.y == page->area.top + page->cursor - page->top;
    return is_on_selected ? (Key){KEY_ENTER} : key;
}

static bool press_on_page(Browser *browser, Page *page, Key key)
{
    return !page->content.problem &&
           ((page->kind->press && page->kind->press(browser, page, key)) ||
            (!page->kind->draw && list_press(page, key)));
}

bool browser_press(Browser *browser, Key key)
{
    Page *page = browser_page(browser);
    if (key.code == KEY_NONE)
        return true;
    browser->message.message[0] = '\0';
    const Row row = page_row(page, page->cursor);
    // Pressed twice, `m` comes back even to a function that it has hidden.
    page->is_lost &= key.code == 'm';
    if (row.graph && !page->is_lost)
        bookmark_set(&page->selected, &row);
    if (browser->is_typing && type(browser, page, key))
        return true;
    key = translate(page, key);
    if (key.code == 'q')
        return false;
    if (press_on_page(browser, page, key))
        return true;
    // Any other key puts such a page away, and then means what it does on the page before.
    if (page->kind->is_aside && key.code != '/' && key.code != KEY_ESCAPE &&
        key.code != KEY_BACKSPACE) {
        const PageKind *aside = page->kind;
        pop(browser);
        if (key.code == KEY_ENTER || view_of(key.code) == aside)
            return true;
        page = browser_page(browser);
        if (press_on_page(browser, page, key))
            return true;
    }
    press_anywhere(browser, page, key);
    return true;
}
