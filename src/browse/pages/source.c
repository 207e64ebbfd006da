// A function's source with the figures of `list`: its own file first, then what was inlined.
#include "callsift/base/path.h"
#include "callsift/output/readable.h"
#include "callsift/report/function_code.h"
#include "code.h"

static const Context CONTEXT = {8, 99};

static void introduce(const Code *code, NameId file, const SourceText *source)
{
    Page *page = code->page;
    Arena *arena = &page->content.arena;
    const PositionRows *positions = &code->listing.sides[NEW];
    const char *name = names_string(positions->names, file);
    if (file != positions->own_file)
        page_add_row(page,
                     &(Entry){ROW_HEADING,
                              .text = arena_printf(arena, "Inlined from %s%s",
                                                   source->found ? name : path_base(name),
                                                   source->found ? "" : ", which was not found")});
    else if (file <= NAME_UNKNOWN)
        page->content.remark =
            function_explain_no_source(result_graph(page->result, NEW), page->content.node);
    else if (!source->found)
        page->content.remark =
            arena_printf(arena, "%s was not found; try -I DIR or --path-map.", name);
    else if (source->is_older)
        page->content.remark =
            arena_printf(arena, "This is %s as it was built, not as it is now.", path_base(name));
}

static void add_section(Code *code, const Section *section)
{
    Cached *cached = code->page->cached;
    Content *content = &code->page->content;
    const char *file = names_string(code->listing.sides[NEW].names, section->file);
    SourceText source = {0};
    if (cached_source(cached, file, &source))
        introduce(code, section->file, &source);
    else
        content->remark = text_copy(&content->arena, text_of(cached->error.message));
    const ListedRows rows =
        listing_source(&content->arena, &code->listing, section, &source, CONTEXT);
    for (Id i = 0; i < rows.count; i++) {
        const uint64_t line = rows.items[i].at.position.line;
        Entry row = {ROW_TEXT, .text = "(no line information)", .file = file,
                     .position.line = line};
        if (line > 0)
            row.text =
                rows.items[i].text ? readable_code(&content->arena, rows.items[i].text) : NULL;
        row.figures[content->column_count - 1] = cell_number_if(line > 0, (int64_t)line);
        code_add(code, &rows.items[i], row);
    }
    if (source.found &&
        listing_at(&code->listing, section->end - 1)->position.line > source.lines.count)
        content->remark = arena_printf(
            &content->arena,
            "%s has fewer lines than the profile says, so it is not the source that was built.",
            path_base(file));
}

static void add_gone_rows(const Code *code)
{
    Page *page = code->page;
    Arena *arena = &page->content.arena;
    const Bookmark *subject = &page->subject;
    const ListedRows gone = listing_gone(arena, &code->listing);
    // The user may have come from a changed line that is among these.
    bool is_sought = subject->file && !code->has_subject_line;
    if (gone.count > 0)
        page_add_row(page,
                     &(Entry){ROW_HEADING, .text = "Old lines that this function no longer has"});
    for (Id i = 0; i < gone.count; i++) {
        const Listed *listed = &gone.items[i];
        const uint64_t line = listed->at.position.line;
        Entry row = {ROW_NAME, .text = listed->callee ? listed->callee : ""};
        if (listed->text)
            row = (Entry){ROW_TEXT, .text = readable_code(arena, listed->text)};
        row.lead = arena_printf(arena, "%s:%s%s", path_base(listed->file),
                                number_unsigned(line).text, listed->callee ? " => " : " ");
        figures_set_change(page, &row.figures[1], &listed->cost);
        if (is_sought && (subject->position.line == 0 || subject->position.line == line) &&
            string_equal(path_base(subject->file), path_base(listed->file))) {
            page->content.start = page->content.rows.count;
            is_sought = false;
        }
        page_add_row(page, &row);
    }
}

static Listing find_listing(Arena *arena, Cached *cached, Pair pair, const char **remark)
{
    const Profile *profile = cached->result->profiles[NEW];
    PositionIndex indexes[SIDES] = {cached_indexes(cached)[OLD], cached_indexes(cached)[NEW]};
    Report report = cached->report;
    report.arena = arena;
    InlineMap *map = ARENA_NEW(arena, InlineMap, 1);
    // With either option, the profile's own lines have been moved already.
    if (!cached->result->has_old && !cached->common.inlines && !cached->key.mine &&
        (!profile->contents.has_addresses || profile->keep & KEEP_INSTRUCTIONS)) {
        if (profile->contents.has_addresses)
            cached->host->announce(cached->host->context, "looking up inlined code");
        if (functions_look_up_inlining(&report, &indexes[NEW], &(IdList){&pair.node[NEW], 1}, map))
            indexes[NEW].inlined = map;
    }
    if (map->problem)
        *remark = arena_printf(arena, "Inlined code cannot be shown on the lines that call it: %s.",
                               map->problem);
    return view_listing(arena, cached->result, indexes, pair, GRAIN_LINE);
}

static void build(Page *page)
{
    const Result *result = page->result;
    Content *content = &page->content;
    Row function = view_function(result, result_pair(result, content->node));
    Code code = {page, .compares = result->has_old};
    if (!result_check_lines(result, &page->cached->error)) {
        content->remark = text_copy(&content->arena, text_of(page->cached->error.message));
        function.pair.node[OLD] = ID_NONE;
        code.compares = false;
    }
    code.listing = find_listing(&content->arena, page->cached, function.pair, &content->remark);
    code.follows_changes =
        code.compares && change_delta(figure_change(&function.inclusive, result->sort)) != 0;
    code_add_columns(&code);
    page_add_column(page, (Column){COLUMN_LABEL, "line"});
    const PositionRows *positions = &code.listing.sides[NEW];
    content->text_title = path_base(names_string(positions->names, positions->own_file));
    content->is_titled_by_file = true;
    content->why_empty = "The profile has no lines of this function. Compile with -g, and record "
                         "with callsift record.";
    const Sections sections = listing_sections(&content->arena, &code.listing);
    for (Id i = 0; i < sections.count; i++)
        add_section(&code, &sections.items[i]);
    code_finish(&code);
    add_gone_rows(&code);
}

const char *source_hottest_line(Arena *arena, Cached *cached, NodeId node, uint64_t *line)
{
    const char *remark = NULL;
    const PositionRows positions =
        find_listing(arena, cached, (Pair){{ID_NONE, node}}, &remark).sides[NEW];
    Cost most = 0;
    for (Id id = 0; id < positions.rows.count; id++) {
        const PositionRow *row = &positions.rows.items[id];
        const Cost cost = cost_row(&positions.costs, id)[cached->result->sort.id[NEW]];
        if (row->file == positions.own_file && row->kind <= AT_CALL && cost > most) {
            most = cost;
            *line = row->position.line;
        }
    }
    return names_string(positions.names, positions.own_file);
}

const PageKind SOURCE_PAGE = {
    "source",
    "n/N hot lines  Enter follow  c calls  Esc back  o edit  a asm  m mine  / filter  t functions",
    KEEP_LINES,
    .wants = KEEP_INSTRUCTIONS,
    .has_subject = true,
    .build = build,
    .press = code_press};
