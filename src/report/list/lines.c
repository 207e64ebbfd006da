// A function beside its source: its own file first, then each that was inlined into it.
#include "../source.h"
#include "list.h"

enum { DEFAULT_CONTEXT = 3 };

typedef struct {
    Lister *lister;
    Entry where; // position.line is the last line passed
    Text unread;
    bool started;
} Cursor;

static int by_file_and_line(const void *context, Id a, Id b)
{
    const Lister *lister = context;
    const Entry *left = &lister->entries.items[a], *right = &lister->entries.items[b];
    const NameId own = call_graph_identity(&lister->view.graph, left->node)->file;
    if (left->file != right->file)
        return left->file == own || right->file == own
                   ? COMPARE(right->file == own, left->file == own)
                   : names_compare(&lister->view.profile->names, left->file, right->file);
    const int order = position_compare(left->position, right->position);
    return order != 0 ? order : list_compare_at_position(lister, a, b);
}

static const char *take_line(Cursor *cursor)
{
    Text line = text_take_until(&cursor->unread, '\n');
    line.length -= text_ends_with(line, "\r");
    cursor->where.position.line++;
    return text_copy(cursor->lister->table.arena, line);
}

// Adds the lines without costs up to and including `last`.
static void add_context(Cursor *cursor, uint64_t last)
{
    while (cursor->where.position.line < last && cursor->unread.length > 0) {
        const char *text = take_line(cursor);
        list_add_code(cursor->lister, &cursor->where, NULL, text);
    }
}

// Moves to just before `line`, showing the context after the last line and before this one.
static void approach(Cursor *cursor, uint64_t line, uint64_t context)
{
    Position *at = &cursor->where.position;
    if (cursor->started)
        add_context(cursor, MIN(at->line + context, line - 1));
    const uint64_t first = line > context ? line - context : 1;
    if (cursor->started && at->line + 1 < first && cursor->unread.length > 0)
        list_add_gap(cursor->lister);
    for (; at->line + 1 < first && cursor->unread.length > 0; at->line++)
        text_take_until(&cursor->unread, '\n');
    add_context(cursor, line - 1);
    cursor->started = true;
}

// Returns whether the source had all the lines.
static bool add_file(Cursor *cursor, const Id *ids, uint32_t count)
{
    Lister *lister = cursor->lister;
    const Optional option = lister->view.report->request->context;
    const uint64_t context = option.given ? MIN(option.number, UINT32_MAX) : DEFAULT_CONTEXT;
    bool complete = true;
    for (uint32_t i = 0; i < count; i++) {
        const Entry *entry = &lister->entries.items[ids[i]];
        const uint64_t line = entry->position.line;
        if (i == 0 || line != lister->entries.items[ids[i - 1]].position.line) {
            const char *text = style_is_for_people(lister->table.style) && line == 0
                                   ? "(no line information)"
                                   : NULL;
            if (line > 0)
                approach(cursor, line, context);
            if (line > 0 && cursor->unread.length > 0)
                text = take_line(cursor);
            complete &= line == 0 || text != NULL;
            list_add_code(lister, entry,
                          entry->kind == ENTRY_SELF ? cost_row(&lister->costs, ids[i]) : NULL,
                          text);
        }
        if (entry->kind != ENTRY_SELF)
            list_add_transfer(lister, ids[i]);
    }
    if (cursor->started)
        add_context(cursor, cursor->where.position.line + context);
    return complete;
}

bool list_source(Lister *lister, NodeId node, Id *entries, uint32_t count)
{
    const Report *report = lister->view.report;
    const Profile *profile = lister->view.profile;
    Buffer source = {.arena = report->arena};
    ids_sort(report->arena, entries, count, by_file_and_line, lister);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const NameId file = lister->entries.items[entries[first]].file;
        while (end < count && lister->entries.items[entries[end]].file == file)
            end++;
        const char *name = profile_string(profile, file);
        SourceFile found;
        const bool has_source = source_find(report, name, &found);
        source.length = 0;
        if (has_source && !source_read(report, profile, &found, &source))
            return false;
        if (file != call_graph_identity(&lister->view.graph, node)->file)
            document_heading(&lister->document,
                             arena_printf(report->arena, "Inlined from %s", name));
        if (!has_source)
            document_remark(&lister->document,
                            file <= NAME_UNKNOWN
                                ? "No source is recorded; compile with -g."
                                : arena_printf(report->arena,
                                               "%s was not found; try -I DIR or --path-map.",
                                               name));

        Cursor cursor = {lister, {.node = node, .file = file}, buffer_text(&source), false};
        if (!add_file(&cursor, entries + first, end - first) && has_source)
            source_warn_short(report, &found);
        list_end_table(lister);
    }
    arena_release(report->arena, source.bytes);
    return true;
}
