// The pages that are only read: the keys, the warnings, and a name that is too long for its place.
#include "../page.h"

static const char *const HELP[][2] = {
    {"t  l", "the costliest functions; the costliest lines"},
    {"F  O", "the costliest files; the costliest objects"},
    {"Enter  c", "a function's callers and callees; Enter follows a call"},
    {"s  a", "its source; its instructions"},
    {"n  N", "there, the next and the previous hot line"},
    {"T", "the call tree; Left and Right fold it, r reverses it"},
    {"f", "the flame graph; arrows move, Enter zooms"},
    {"p", "dumps, threads or snapshots; Enter looks at one alone"},
    {"d", "with --base, the causes of the change"},
    {"Esc", "drop the filter, or go back; Backspace does the same"},
    {"/", "filter as you type; Enter keeps the filter"},
    {"e", "choose the event"},
    {"i", "sort by inclusive cost, or by self cost again"},
    {"m", "charge libraries to your own code, as --mine does"},
    {"z  Z", "focus on a function, as --root does; or as --leaf does"},
    {"h  u", "hide a function, as --hide does; take back a focus or that"},
    {"R", "read the files again"},
    {"o", "open your editor at the line"},
    {"v  w", "the whole of a long name; the warnings"},
    {"j  k", "down and up, as are the arrows, PgDn, PgUp and the wheel"},
    {"g  G", "the first row; the last row"},
    {"click", "select a row; a second click is Enter"},
    {"q", "quit"},
};

static void add_paragraph(Page *page, const char *lead, const char *text, bool at_blanks)
{
    Arena *arena = &page->content.arena;
    const unsigned width = page->area.screen->width, indent = (unsigned)strlen(lead);
    const StringList lines = text_wrap(arena, text, width - MIN(width, indent), at_blanks);
    for (Id i = 0; i < lines.count; i++)
        page_add_row(page,
                     &(Entry){.lead = i == 0 ? lead : arena_printf(arena, "%*s", (int)indent, ""),
                              lines.items[i]});
    page->is_passive = true;
}

static void build_help(Page *page)
{
    for (size_t i = 0; i < COUNT_OF(HELP); i++)
        add_paragraph(page, arena_printf(&page->content.arena, " %-10s", HELP[i][0]), HELP[i][1],
                      true);
}

static void build_warnings(Page *page)
{
    const StringList warnings = cached_warnings(&page->content.arena, page->cached);
    page->content.why_empty = "There are no warnings.";
    for (Id i = 0; i < warnings.count; i++)
        add_paragraph(page, " * ", warnings.items[i], true);
}

static void build_name(Page *page)
{
    const Bookmark *subject = &page->subject;
    page->content.why_empty = "No function is selected.";
    if (!subject->name)
        return;
    add_paragraph(page, "", subject->name, false);
    add_paragraph(page, "file:   ", subject->own_file, false);
    add_paragraph(page, "object: ", subject->object, false);
}

const PageKind HELP_PAGE = {"keys", "Esc back", .is_popup = true, .build = build_help};
const PageKind WARNINGS_PAGE = {"warnings", "Esc back", .is_popup = true, .build = build_warnings};
const PageKind NAME_PAGE = {"name", "Esc back", .is_popup = true, .build = build_name};
