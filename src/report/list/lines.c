// A function beside its source: its own file first, then those that were inlined into it.
#include "callsift/base/path.h"
#include "callsift/report/function_code.h"
#include "list.h"

enum { DEFAULT_CONTEXT = 3, DEFAULT_LEAST_PERCENT = 1, MOST_COLD_NAMES = 2, NEAR_LINES = 10 };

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
    const char *name = names_string(lister->positions.names, cursor->file);
    if (cursor->file != lister->positions.home)
        document_heading(&lister->document, arena_printf(&lister->arena, "Inlined from %s", name));
    if (!cursor->source.found)
        document_remark(
            &lister->document,
            cursor->file <= NAME_UNKNOWN
                ? function_explain_no_source(&lister->view.selection.graph, lister->node)
                : arena_printf(&lister->arena, "%s was not found; try -I DIR or --path-map.",
                               name));
}

// The function's rows in one file.
typedef struct {
    uint32_t first, end;
    NameId file;
    Cost cost;        // of its lines and their calls
    bool has_changed; // from the baseline
} Section;

typedef VECTOR(Section) Sections;

static Sections find_sections(Lister *lister)
{
    Sections sections = {0};
    const MetricId metric = lister->view.sort;
    for (uint32_t i = 0; i < lister->positions.rows.count; i++) {
        const PositionRow *row = list_row(lister, i);
        const Id id = lister->positions.order[i];
        if (i == 0 || row->file != list_row(lister, i - 1)->file)
            VECTOR_PUSH(&lister->arena, &sections, (Section){i, i, row->file});
        ASSUME(sections.items);
        Section *section = &VECTOR_LAST(&sections);
        const Cost cost = cost_row(&lister->positions.costs, id)[metric];
        section->end++;
        if (row->kind <= AT_CALL)
            section->cost = cost_saturated_sum(section->cost, cost_magnitude(cost));
        const Cost *old = list_old_costs(lister, id);
        section->has_changed |=
            lister->baseline && (!old || old[lister->baseline->sort.id[OLD]] != cost);
    }
    return sections;
}

typedef struct {
    const Section *sections;
    NameId home;
} SectionOrder;

static int costlier_first(const void *context, Id a, Id b)
{
    const SectionOrder *by = context;
    const int order = COMPARE(by->sections[b].file == by->home, by->sections[a].file == by->home);
    return order != 0 ? order : COMPARE(by->sections[b].cost, by->sections[a].cost);
}

static bool write_section(Lister *lister, const Section *section)
{
    const Optional context = lister->options->context;
    Cursor cursor = {lister, section->file,
                     .context = context.given ? MIN(context.number, UINT32_MAX) : DEFAULT_CONTEXT};
    if (!source_cache_get(&lister->sources, lister->positions.names, cursor.file, &cursor.source,
                          lister->view.report->error))
        return false;
    introduce_file(&cursor);
    add_rows(&cursor, section->first, section->end);
    list_end_table(lister);
    return true;
}

static void write_cold(Lister *lister, const Sections *cold)
{
    Buffer files = {.arena = &lister->arena};
    Cost cost = 0;
    for (Id i = 0; i < cold->count; i++) {
        cost = cost_saturated_sum(cost, cold->items[i].cost);
        if (i < MOST_COLD_NAMES)
            buffer_add_item(&files, ", ",
                            path_base(names_string(lister->positions.names, cold->items[i].file)));
    }
    if (cold->count > MOST_COLD_NAMES)
        buffer_add_string(
            &files, arena_printf(&lister->arena, " and %u more", cold->count - MOST_COLD_NAMES));
    document_heading(&lister->document,
                     arena_printf(&lister->arena,
                                  "Inlined from %s: %s %s in all; --min=0 shows the lines.",
                                  buffer_text(&files).bytes, number_grouped(cost).text,
                                  view_metric(&lister->view, lister->view.sort)->name));
}

// The rows near FILE:LINE, where the function has many more. Empty if all should be shown.
static Section find_near(const Lister *lister)
{
    enum { FEW_ROWS = 4 * NEAR_LINES };
    Section near = {0};
    const uint64_t asked = lister->asked_line;
    const uint32_t count = lister->positions.rows.count;
    for (uint32_t i = 0; i < count && asked > 0 && count > FEW_ROWS && !lister->options->least;
         i++) {
        const PositionRow *row = list_row(lister, i);
        if (MAX(row->position.line, asked) - MIN(row->position.line, asked) > NEAR_LINES ||
            row->position.line == 0 ||
            !path_has_tail(names_text(lister->positions.names, row->file), lister->asked_file))
            continue;
        if (near.end == 0)
            near = (Section){i, i, row->file};
        near.end += row->file == near.file;
    }
    return near;
}

bool list_source(Lister *lister)
{
    const Section near = find_near(lister);
    if (near.end > 0) {
        const bool ok = write_section(lister, &near);
        document_remark(&lister->document,
                        arena_printf(&lister->arena,
                                     "These are the lines around %s; --min=0 shows all.",
                                     lister->options->pattern));
        return ok;
    }
    const Sections sections = find_sections(lister);
    const bool for_people = style_is_for_people(lister->table.style);
    const Id *order = ids_sorted(&lister->arena, sections.count, costlier_first,
                                 &(SectionOrder){sections.items, lister->positions.home});
    double least = DEFAULT_LEAST_PERCENT;
    if (lister->options->least)
        percent_parse(text_of(lister->options->least), &least);
    Cost all = 0;
    for (Id i = 0; i < sections.count; i++)
        all = cost_saturated_sum(all, sections.items[i].cost);
    Sections cold = {0};
    for (Id i = 0; i < sections.count; i++) {
        const Section *section = &sections.items[for_people ? order[i] : i];
        if (for_people && i > 0 && !section->has_changed && percent_of(section->cost, all) < least)
            VECTOR_PUSH(&lister->arena, &cold, *section);
        else if (!write_section(lister, section))
            return false;
    }
    if (cold.count > 0)
        write_cold(lister, &cold);
    return true;
}
