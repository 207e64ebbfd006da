// A function's source with the figures of `list`: its own file first, then what was inlined.
#include "callsift/base/path.h"
#include "callsift/output/readable.h"
#include "callsift/report/function_code.h"
#include "code.h"

enum { CONTEXT_LINES = 8, LONGEST_STRETCH = 100 };

// The positions of one file.
typedef struct {
    Listing *listing;
    const char *file;
    SourceText source;
    uint64_t line; // the last one that was added
} Section;

static void add_line(Section *section, uint32_t index, uint64_t line)
{
    Arena *arena = &section->listing->page->content.arena;
    Row row = {ROW_TEXT, .file = section->file, .position.line = line};
    if (line == 0)
        row.text = "(no line information)";
    else if (line <= section->source.lines.count)
        row.text = readable_code(arena, text_copy(arena, section->source.lines.items[line - 1]));
    row.figures[listing_label_column(section->listing)] = cell_number_if(line > 0, (int64_t)line);
    listing_add_code(section->listing, index, row);
    section->line = line;
}

static void add_idle(Section *section, uint64_t last)
{
    while (section->line < MIN(last, section->source.lines.count))
        add_line(section, ID_NONE, section->line + 1);
}

static void approach(Section *section, uint64_t line)
{
    if (section->line == 0 || line - section->line > LONGEST_STRETCH) {
        if (section->line > 0 && section->source.found) {
            add_idle(section, section->line + CONTEXT_LINES);
            page_add_row(section->listing->page, &(Row){.lead = "..."});
        }
        section->line = line - 1 - MIN(line - 1, CONTEXT_LINES);
    }
    add_idle(section, line - 1);
}

static void introduce(Section *section, NameId file)
{
    Page *page = section->listing->page;
    Arena *arena = &page->content.arena;
    const char *heading = NULL;
    if (file != section->listing->positions.home)
        heading = arena_printf(arena, "Inlined from %s%s",
                               section->source.found ? section->file : path_base(section->file),
                               section->source.found ? "" : ", which was not found");
    else if (file <= NAME_UNKNOWN)
        page->content.remark =
            function_explain_no_source(lens_graph(page->lens, NEW), page->content.node);
    else if (!section->source.found)
        page->content.remark =
            arena_printf(arena, "%s was not found; try -I DIR or --path-map.", section->file);
    if (heading)
        page_add_row(page, &(Row){ROW_HEADING, .text = heading});
}

// Returns the index of the first position in another file.
static uint32_t add_section(Listing *listing, uint32_t first)
{
    Lens *lens = listing->page->lens;
    const NameId file = listing_at(listing, first)->file;
    Section section = {listing, names_string(listing->positions.names, file)};
    // The names of inlined code are the page's own, and the cache outlives it.
    const NameId cached = names_add(&lens->source_names, text_of(section.file));
    if (!source_cache_get(&lens->sources, &lens->source_names, cached, &section.source,
                          &lens->error))
        listing->page->content.remark =
            text_copy(&listing->page->content.arena, text_of(lens->error.message));
    else
        introduce(&section, file);
    uint32_t i = first;
    for (; i < listing->positions.rows.count && listing_at(listing, i)->file == file; i++) {
        const uint64_t line = listing_at(listing, i)->position.line;
        if (i == first || line != section.line) {
            if (line > 0)
                approach(&section, line);
            add_line(&section, i, line);
        }
        if (listing_at(listing, i)->kind != AT_SELF)
            listing_add_transfer(listing, i);
    }
    if (section.source.found && section.line > section.source.lines.count)
        listing->page->content.remark = arena_printf(
            &listing->page->content.arena,
            "%s has fewer lines than the profile says, so it is not the source that was built.",
            path_base(section.file));
    if (section.line > 0)
        add_idle(&section, section.line + CONTEXT_LINES);
    return i;
}

static void add_gone_rows(const Listing *listing)
{
    Page *page = listing->page;
    Arena *arena = &page->content.arena;
    const PositionRows *old = &listing->changes->sides[OLD];
    const CallGraph *graph = lens_graph(page->lens, OLD);
    // The user may have come from a changed line that is among these.
    bool is_sought = page->subject.file && !listing->has_subject_line;
    if (listing->changes->gone.count > 0)
        page_add_row(page, &(Row){ROW_HEADING, .text = "Gone from the old source"});
    for (Id i = 0; i < listing->changes->gone.count; i++) {
        const Id id = listing->changes->gone.items[i];
        const PositionRow *entry = &old->rows.items[id];
        Row row = {ROW_NAME, .text = entry->kind == AT_CALL
                                         ? call_graph_name(graph, (NodeId)entry->target)
                                         : ""};
        row.lead = arena_printf(arena, "%s:%s%s", path_base(names_string(old->names, entry->file)),
                                number_unsigned(entry->position.line).text,
                                entry->kind == AT_CALL ? " => " : "");
        figures_set_change(&row.figures[1],
                           (Change){cost_row(&old->costs, id)[page->lens->metric.id[OLD]], 0},
                           position_bound(old, id));
        if (entry->kind == AT_RECURSIVE_CALL)
            continue;
        if (is_sought &&
            (page->subject.position.line == 0 ||
             page->subject.position.line == entry->position.line) &&
            string_equal(path_base(page->subject.file),
                         path_base(names_string(old->names, entry->file)))) {
            page->content.start = page->content.rows.count;
            is_sought = false;
        }
        page_add_row(page, &row);
    }
}

static void find_changes(Listing *listing)
{
    Lens *lens = listing->page->lens;
    Content *content = &listing->page->content;
    const Pair pair = lens_pair(lens, content->node);
    PositionChanges *changes = ARENA_NEW(&content->arena, PositionChanges, 1);
    *changes = query_position_changes(&content->arena, lens->comparison, lens_indexes(lens), pair,
                                      lens->metric);
    listing->changes = changes;
    listing->positions = changes->sides[NEW];
    listing->follows_changes = change_delta(pair_change(&lens->comparison->functions, pair,
                                                        MEASURE_INCLUSIVE, lens->metric)) != 0;
}

static PositionRows find_positions(Arena *arena, Lens *lens, NodeId node, const char **remark)
{
    PositionIndex index = lens_indexes(lens)[NEW];
    const Profile *profile = lens_profile(lens);
    Report report = lens->report;
    report.arena = arena;
    InlineMap *map = ARENA_NEW(arena, InlineMap, 1);
    // With either option, the profile's own lines have been moved already.
    if (!lens->comparison && !lens->common.inlines && !lens->question.mine &&
        (!profile->contents.has_addresses || profile->keep & KEEP_INSTRUCTIONS)) {
        if (profile->contents.has_addresses)
            lens->host->announce(lens->host->context, "looking up inlined code");
        if (functions_look_up_inlining(&report, &index, &(IdList){&node, 1}, map))
            index.inlined = map;
    }
    if (map->problem)
        *remark = arena_printf(arena, "Inlined code cannot be shown on the lines that call it: %s.",
                               map->problem);
    return query_positions(arena, &index, node, GRAIN_LINE, lens->metric.id[NEW]);
}

static void build(Page *page)
{
    Lens *lens = page->lens;
    Content *content = &page->content;
    Listing listing = {page};
    if (lens->comparison && comparison_check_lines(lens->comparison, &lens->error))
        find_changes(&listing);
    else
        listing.positions = find_positions(&content->arena, lens, content->node, &content->remark);
    if (lens->comparison && !listing.changes)
        content->remark = text_copy(&content->arena, text_of(lens->error.message));
    listing_add_columns(&listing);
    page_add_column(page, (Column){COLUMN_LABEL, "line"});
    content->text_title = path_base(names_string(listing.positions.names, listing.positions.home));
    content->is_titled_by_file = true;
    content->void_reason = "The profile has no lines of this function. Compile with -g, and record "
                           "with callsift record.";
    for (uint32_t i = 0; i < listing.positions.rows.count;)
        i = add_section(&listing, i);
    listing_finish(&listing);
    if (listing.changes)
        add_gone_rows(&listing);
}

const char *source_hottest_line(Arena *arena, Lens *lens, NodeId node, uint64_t *line)
{
    const char *remark = NULL;
    const PositionRows positions = find_positions(arena, lens, node, &remark);
    Cost most = 0;
    for (Id id = 0; id < positions.rows.count; id++) {
        const PositionRow *row = &positions.rows.items[id];
        const Cost cost = cost_row(&positions.costs, id)[lens->metric.id[NEW]];
        if (row->file == positions.home && row->kind <= AT_CALL && cost > most) {
            most = cost;
            *line = row->position.line;
        }
    }
    return names_string(positions.names, positions.home);
}

const PageKind SOURCE_PAGE = {
    "source",
    "n/N hot lines  Enter follow  c calls  Esc back  o edit  a asm  m mine  / filter  t functions",
    KEEP_LINES,
    .wants = KEEP_INSTRUCTIONS,
    .has_subject = true,
    .build = build,
    .press = listing_press};
