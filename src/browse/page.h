// A page is one view with the user's place in it. Its rows can be thrown away and built again, as
// they are when the event changes; what says where the user is stays.
#ifndef CALLSIFT_BROWSE_PAGE_H
#define CALLSIFT_BROWSE_PAGE_H

#include "results.h"

enum { MOST_FIGURES = 8, SEARCH_BYTES = 128 };

typedef enum {
    ROW_TEXT,
    ROW_NAME, // a function's, which may be shortened
    ROW_LINE, // the same, after the row's file and line
    ROW_PATH,
    ROW_REMARK,
    ROW_HEADING, // it stands in place of the figures too
} RowKind;

// What the list shows of an item, and where it leads. Any string may be NULL.
typedef struct {
    RowKind kind;
    Cell figures[MOST_FIGURES];
    const char *lead, *text, *aside; // as in "=> 12x ", "parse", "parser.c:40"
    const char *note;                // follows the text, which makes room for it
    uint32_t depth;
    const CallGraph *graph; // with `node`, the function that the row stands for; or NULL
    NodeId node;
    const char *file;
    Position position;
    union {
        PositionKind step; // in source and instructions
        struct {
            GroupBy by;
            uint64_t number;
        } part;
    };
} Entry;

// A function and a line by their names, which outlast the result that they come from.
typedef struct {
    Arena arena;
    const char *name, *own_file, *object; // all NULL if it names no function
    const char *file;
    Position position;
} Bookmark;

void bookmark_set(Bookmark *bookmark, const Entry *row);

// ID_NONE if the graph has no such function.
NodeId bookmark_find(const Bookmark *bookmark, const CallGraph *graph);

typedef struct {
    Screen *screen;
    unsigned top, height;
} Area;

typedef struct Page Page;

// The operations of a view. Only `build` is required.
typedef struct {
    const char *title;
    const char *keys;      // for the bottom line
    unsigned needs, wants; // Keep flags: without the second it can still show something
    bool has_subject;      // it is about one function
    bool is_popup;         // it is about the page before it, and leads to no other
    void (*build)(Page *page);
    void (*describe)(const Page *page, Id item, Entry *row); // else the items index `rows`
    // By item, whether it matches the search. Without it, or if it returns NULL, each row is tried.
    const bool *(*match_all)(const Page *page, Arena *arena);
    void (*arrange)(Page *page);                          // else `shown` is what matches the search
    void (*draw)(Page *page, Arena *arena, Area area);    // else it is a list
    bool (*press)(Browser *browser, Page *page, Key key); // false leaves the key to the browser
} PageKind;

// What is worked out from a result.
typedef struct {
    Arena arena;
    uint64_t serial;   // of that result; 0 if it is to be built again
    bool is_reordered; // it is to be built again, but will have the same rows
    Column columns[MOST_FIGURES];
    uint32_t column_count;
    Cell widest[MOST_FIGURES];
    unsigned bounds; // a bit for each Bound that a row has had
    const char *text_title;
    bool is_titled_by_file; // that of the rows on the screen
    VECTOR(Entry) rows;
    IdList items, shown;
    Id start;              // the item to select at first
    Id wanted;             // for `arrange`: the selected item, which it may replace
    NodeId node;           // the subject
    uint32_t *depths;      // by frame of a tree
    IdList hot;            // items by falling cost, for n and N
    const char *remark;    // stands under the rows
    const char *why_empty; // why there are no rows, if there are none
    const char *problem;   // stands in their place
} Content;

struct Page {
    const PageKind *kind;
    Slice slice;
    Bookmark subject;
    GroupBy by;     // what a row is
    GroupBy within; // unless BY_FUNCTION: only the functions of the subject, a file or an object
    bool inclusive, reversed, is_zoomed;
    char search[SEARCH_BYTES]; // what was typed after /; it hides rows, and changes no cost

    bool is_placed; // the next fields hold for `placed_for`
    ViewKey placed_for;
    Arena arena;
    uint32_t cursor, top, shift;
    bool *is_open;        // by frame of a tree
    FrameId zoom, chosen; // in a flame graph
    Bookmark selected;    // finds the row again under another view key
    bool is_lost;         // that row is not there now, and the user has not chosen another

    Cached *cached;
    const Result *result; // that one's
    bool short_names;
    bool is_passive; // no row of it is selected
    bool is_pane;    // it stands under another page, and has room for `row_limit` rows
    uint32_t row_limit;
    Area area; // where the rows were drawn last
    Content content;
};

extern const PageKind FUNCTIONS_PAGE, LINES_PAGE, CAUSES_PAGE, CALLS_PAGE, SOURCE_PAGE,
    INSTRUCTIONS_PAGE, TREE_PAGE, FLAME_PAGE, PARTS_PAGE, EVENTS_PAGE, HELP_PAGE, WARNINGS_PAGE,
    NAME_PAGE;

// ---- page.c

// Builds the content unless it is of that result already.
void page_refresh(Page *page, Cached *cached);

// After this, the next refresh builds it anew, and finds the selected function again.
void page_invalidate(Page *page);
void page_reorder(Page *page); // the same, if only the order of its rows changes

// Gives up rows that take much memory. They are built again when the user comes back.
void page_release_rows(Page *page);

void page_free(Page *page);

// Works out `shown` again, and keeps the selected item if it is still there.
void page_arrange(Page *page);

// The row at that place in `shown`; a blank one beyond its end.
Entry page_row(const Page *page, uint32_t index);

// False if it is not shown.
bool page_select(Page *page, Id item);

bool page_search_matches(const Page *page, const char *text);

// For `build`.
void page_add_column(Page *page, Column column);
void page_add_row(Page *page, const Entry *row);
PRINTF_LIKE(2, 3) void page_explain(Page *page, const char *format, ...);

// A change and its percentage, only where there is a base.
void page_add_change_columns(Page *page, const char *title);
void figures_set_change(const Page *page, Cell figures[2], const Figure *figure);
void figures_set_counts(Cell figures[2], Change change, Bound bound);

// The new side's cost in the event that is shown.
static inline Cell page_cell(const Page *page, const Figure *figure)
{
    return figure_cell(page->result, figure, page->result->sort);
}

// Such a cost, with its share of the total and a bar. With no title, it has the event's name.
void page_add_cost_column(Page *page, const char *title);

// Whether the row stands for a function, and not for a file, an object or nothing.
static inline bool row_is_function(const Entry *row)
{
    return row->graph && call_graph_identity(row->graph, row->node)->name != ID_NONE;
}

// A row that stands for a function.
Entry function_row(const CallGraph *graph, NodeId node);
const char *function_place(const CallGraph *graph, NodeId node); // that row's aside

// ---- list.c: the one widget that owns scrolling

void list_draw(Page *page, Arena *arena, Area area);
bool list_press(Page *page, Key key);

// The name as the options want it, in that many columns.
const char *page_fit_name(const Page *page, Arena *arena, const char *name, size_t columns);

// Breaks text into lines of at most `width` columns, at blanks if `at_blanks` and there are any.
StringList text_wrap(Arena *arena, const char *text, unsigned width, bool at_blanks);

// ---- pages/

// The file of a function's costliest line, which is stored; or NULL.
const char *source_hottest_line(Arena *arena, Cached *cached, NodeId node, uint64_t *line);

// ---- navigation.c, for a page's `press`. After any of these, the page may be gone.

// These open a page on top. For the second, `subject` may be NULL.
void browser_visit(Browser *browser, const PageKind *kind, const Entry *subject);
void browser_push(Browser *browser, const Page *page, const Entry *subject);

void browser_choose_event(Browser *browser, const char *event);

// Stands in the bottom line until the next key.
void browser_say(Browser *browser, const char *message);

// A page of that kind which looks at what the present one does.
Page browser_new_page(const Browser *browser, const PageKind *kind);

#endif
