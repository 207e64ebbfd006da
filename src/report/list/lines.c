// A function beside its source: its own file first, then each that was inlined into it.
#include "list.h"

enum { DEFAULT_CONTEXT = 3 };

typedef struct {
    Lister *lister;
    NameId file;
    SourceText source;
    uint64_t context;
    uint64_t line; // the last one with costs, or that was shown after it; 0 before the first
} Cursor;

// NULL past the file's end.
static const char *line_text(const Cursor *cursor, uint64_t line)
{
    if (line > cursor->source.lines.count)
        return NULL;
    return text_copy(&cursor->lister->arena, cursor->source.lines.items[line - 1]);
}

// Adds the lines without costs up to and including `last`.
static void add_context(Cursor *cursor, uint64_t last)
{
    while (cursor->line < MIN(last, cursor->source.lines.count)) {
        cursor->line++;
        list_add_idle(cursor->lister, cursor->file, (Position){cursor->line, 0},
                      line_text(cursor, cursor->line));
    }
}

// Shows the context after the last line and before this one.
static void approach(Cursor *cursor, uint64_t line)
{
    const uint64_t before_first = line - 1 - MIN(cursor->context, line - 1);
    if (cursor->line > 0) {
        add_context(cursor, MIN(cursor->line + cursor->context, line - 1));
        if (cursor->line < MIN(before_first, cursor->source.lines.count))
            list_add_gap(cursor->lister);
    }
    cursor->line = MAX(cursor->line, before_first);
    add_context(cursor, line - 1);
    cursor->line = line;
}

static void add_rows(Cursor *cursor, uint32_t first, uint32_t end)
{
    Lister *lister = cursor->lister;
    const char *no_line = style_is_for_people(lister->table.style) ? "(no line information)" : NULL;
    for (uint32_t i = first; i < end; i++) {
        const uint64_t line = list_row(lister, i)->position.line;
        if (i == first || line != list_row(lister, i - 1)->position.line) {
            if (line > 0)
                approach(cursor, line);
            list_add_code(lister, i, line > 0 ? line_text(cursor, line) : no_line);
        }
        if (list_row(lister, i)->kind != AT_SELF)
            list_add_transfer(lister, i);
    }
    if (cursor->source.found && cursor->line > cursor->source.lines.count)
        source_warn_short(&cursor->source.file, lister->view.report->warnings);
    if (cursor->line > 0)
        add_context(cursor, cursor->line + cursor->context);
}

static void introduce_file(const Cursor *cursor)
{
    Lister *lister = cursor->lister;
    const char *name = profile_string(lister->view.profile, cursor->file);
    if (cursor->file != call_graph_identity(&lister->view.selection.graph, lister->node)->file)
        document_heading(&lister->document, arena_printf(&lister->arena, "Inlined from %s", name));
    if (!cursor->source.found)
        document_remark(&lister->document,
                        cursor->file <= NAME_UNKNOWN
                            ? "No source is recorded; compile with -g."
                            : arena_printf(&lister->arena,
                                           "%s was not found; try -I DIR or --path-map.", name));
}

bool list_source(Lister *lister)
{
    const Optional context = lister->options->context;
    const uint32_t count = lister->positions.rows.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        Cursor cursor = {lister, list_row(lister, first)->file,
                         .context =
                             context.given ? MIN(context.number, UINT32_MAX) : DEFAULT_CONTEXT};
        while (end < count && list_row(lister, end)->file == cursor.file)
            end++;
        if (!source_cache_get(&lister->sources, &lister->view.profile->names, cursor.file,
                              &cursor.source, lister->view.report->error))
            return false;
        introduce_file(&cursor);
        add_rows(&cursor, first, end);
        list_end_table(lister);
    }
    return true;
}
