// From keys to the browser's state.
#include "browser.h"

#include "callsift/view/find.h"

enum { CONTROL_U = 0x15, DEFAULT_WIDTH = 80, DEFAULT_HEIGHT = 24 };

Browser *browser_open(Arena *arena, const Host *host, const BrowseOptions *options,
                      const Warnings *warnings, Error *error)
{
    Browser *browser = ARENA_NEW(arena, Browser, 1);
    browser->options = *options;
    browser->warnings = warnings;
    browser->first.filter = &options->common->filter;
    browser_reset_choices(browser);
    names_init(&browser->events, &browser->arena);
    screen_reset(&browser->screen, DEFAULT_WIDTH, DEFAULT_HEIGHT);
    const GroupBy by = (GroupBy)options->show->by;
    const PageKind *kind = by == BY_LINE ? &LINES_PAGE : &FUNCTIONS_PAGE;
    if (by >= BY_PART)
        kind = &PARTS_PAGE;
    else if (browser_has_base(browser) && by == BY_FUNCTION)
        kind = &CAUSES_PAGE;
    Page first = browser_new_page(browser, kind);
    first.by = by;
    first.inclusive = options->show->inclusive;
    browser_push(browser, &first, NULL);
    if (pipes_copy(&browser->arena, browser->options.sources, error))
        browser->cache = cache_open(host, &browser->options, warnings, kind->needs, error);
    if (browser->cache)
        return browser;
    browser_close(browser);
    return NULL;
}

void browser_close(Browser *browser)
{
    while (browser->page_count > 0)
        browser_pop(browser);
    if (browser->cache)
        cache_free(browser->cache);
    pipes_close(browser->options.sources);
    patterns_free(&browser->hidden);
    arena_free(&browser->screen.arena);
    arena_free(&browser->arena);
}

// ---- Keys

static void start_typing(Browser *browser, const Page *page)
{
    const IdList *shown = &page->content.shown;
    browser->is_typing = true;
    browser->before_typing =
        (SavedCursor){page->cursor < shown->count ? shown->items[page->cursor] : ID_NONE, page->top,
                      page->zoom, page->chosen};
}

static void cancel_typing(Browser *browser, Page *page)
{
    const SavedCursor *before = &browser->before_typing;
    browser->is_typing = false;
    page->search[0] = '\0';
    page->content.shown.count = 0;
    page->content.wanted = before->item;
    page->zoom = before->zoom;
    page->chosen = before->chosen;
    page_arrange(page);
    page->top = before->top;
}

// Returns false for a key that has nothing to do with the search.
static bool type(Browser *browser, Page *page, Key key)
{
    size_t length = strlen(page->search);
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
        while (length > 0 && (page->search[--length] & 0xc0) == 0x80)
            continue;
    } else if (key.code < ' ' || key.code > UINT8_MAX) {
        return false;
    } else if (length + 1 < SEARCH_BYTES) {
        page->search[length++] = (char)key.code;
    }
    page->search[length] = '\0';
    page_arrange(page);
    return true;
}

static void go_back(Browser *browser, Page *page)
{
    if (page->search[0] != '\0') {
        page->search[0] = '\0';
        page_arrange(page);
    } else if (browser->page_count > 1) {
        browser_pop(browser);
    }
}

static void edit(Browser *browser, const Page *page)
{
    const Entry row = page_row(page, page->cursor);
    const Bookmark *function = row.graph ? &page->selected : &page->subject;
    const char *file = row.file;
    uint64_t line = row.position.line;
    Cached *cached =
        file ? page->cached
             : browser_cached(browser, page->slice, SOURCE_PAGE.needs, SOURCE_PAGE.wants);
    if (!cached)
        return;
    Arena arena = {0};
    const NodeId node = bookmark_find(function, result_graph(cached->result, NEW));
    if (!file && node != ID_NONE)
        file = source_hottest_line(&arena, cached, node, &line);
    SourceFile source;
    if (!file || !source_find(&arena, &cached->common.search, file, &source))
        browser_say(browser, "No source file was found for this row; try -I DIR or --path-map.");
    else
        cached->host->edit(cached->host->context, source.path, MAX(line, 1), &browser->message);
    arena_free(&arena);
}

// The selected row, or the page's subject where that row stands for no function.
static Entry present_function(const Page *page)
{
    const Entry row = page_row(page, page->cursor);
    return !row.graph && page->content.node != ID_NONE
               ? function_row(result_graph(page->result, NEW), page->content.node)
               : row;
}

// What --root would take: the name, and where others have it too, its place.
static const char *name_uniquely(Arena *arena, const CallGraph *graph, NodeId node)
{
    const char *name = call_graph_name(graph, node);
    const Function *function = call_graph_identity(graph, node);
    const char *const places[] = {"", function_place(graph, node),
                                  names_string(graph->grouping.names, function->file),
                                  names_string(graph->grouping.names, function->object)};
    const char *typed = name;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        typed =
            places[i] ? arena_printf(arena, "%s%s%s", places[i], i > 0 ? ":" : "", name) : typed;
        if (nodes_named(arena, graph, typed).count == 1)
            break;
    }
    return typed;
}

static bool add_hidden(Browser *browser, Filter *filter, const char *name)
{
    Buffer pattern = {.arena = &browser->arena};
    buffer_add_string(&pattern, "^");
    for (const char *at = name; *at != '\0'; at++) {
        buffer_add_string(&pattern, strchr(".[\\()*+?{|^$", *at) ? "\\" : "");
        buffer_add(&pattern, (Text){at, 1});
    }
    buffer_add_string(&pattern, "$");
    if (!patterns_add(&browser->arena, &browser->hidden, buffer_text(&pattern).bytes, "this name",
                      &browser->message))
        return false;
    const Patterns before = filter->hide;
    filter->hide = (Patterns){0};
    for (Id i = 0; i < before.count; i++)
        VECTOR_PUSH(&browser->arena, &filter->hide, before.items[i]);
    VECTOR_PUSH(&browser->arena, &filter->hide, VECTOR_LAST(&browser->hidden));
    return true;
}

// As --root, --leaf or --hide would.
static void narrow(Browser *browser, const Page *page, int code)
{
    const Entry row = present_function(page);
    if (!row_is_function(&row)) {
        browser_say(browser, "Select a function first.");
        return;
    }
    Filter *filter = ARENA_NEW(&browser->arena, Filter, 1);
    *filter = *browser->step->filter;
    if (code == 'z')
        filter->root = name_uniquely(&browser->arena, row.graph, row.node);
    else if (code == 'Z')
        filter->leaf = name_uniquely(&browser->arena, row.graph, row.node);
    else if (!add_hidden(browser, filter, call_graph_name(row.graph, row.node)))
        return;
    Step *step = ARENA_NEW(&browser->arena, Step, 1);
    *step = (Step){browser->step, filter};
    browser_choose(browser, step, browser->mine, browser->event);
}

// After a reload, an earlier step may name a function that is gone. Such a step is passed over.
static void undo(Browser *browser)
{
    const Step *step = browser->step->before;
    if (!step)
        browser_say(browser, "There is no focus or hiding to take back.");
    while (step && !browser_choose(browser, step, browser->mine, browser->event))
        step = step->before;
}

// What is shown stays unless the files can be shown as they were at the start.
static void reload(Browser *browser)
{
    ResultCache *cache = cache_open(browser->cache->host, &browser->options, browser->warnings,
                                    browser->pages[0].kind->needs, &browser->message);
    if (!cache)
        return;
    cache_free(browser->cache);
    browser->cache = cache;
    for (uint32_t i = 0; i < browser->page_count; i++)
        page_invalidate(&browser->pages[i]);
    browser_say(browser, "The files were read again.");
}

static void rank(Browser *browser, const Page *page, GroupBy by, bool inclusive)
{
    Page next = browser_new_page(browser, by == BY_LINE ? &LINES_PAGE : &FUNCTIONS_PAGE);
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
    const Entry row = present_function(page);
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
        browser_choose(browser, browser->step, !browser->mine, browser->event);
        break;
    case 'z':
    case 'Z':
    case 'h':
        narrow(browser, page, key.code);
        break;
    case 'u':
        undo(browser);
        break;
    case 'R':
        reload(browser);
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
    const Entry row = page_row(page, page->cursor);
    // These come back even to a function that was hidden.
    page->is_lost &= key.code == 'm' || key.code == 'u';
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
    if (page->kind->is_popup && key.code != '/' && key.code != KEY_ESCAPE &&
        key.code != KEY_BACKSPACE) {
        const PageKind *popup = page->kind;
        browser_pop(browser);
        if (key.code == KEY_ENTER || view_of(key.code) == popup)
            return true;
        page = browser_page(browser);
        if (press_on_page(browser, page, key))
            return true;
    }
    press_anywhere(browser, page, key);
    return true;
}
