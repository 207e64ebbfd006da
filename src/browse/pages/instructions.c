// A function's instructions and jumps, as `list --asm` has them, under the lines that they are of.
#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/output/readable.h"
#include "callsift/report/function_code.h"
#include "code.h"

enum { MOST_IDLE = 8 };

static bool check(Page *page)
{
    const Lens *lens = page->lens;
    if (!lens_profile(lens)->contents.has_addresses)
        page_explain(page,
                     "The profile has no costs by instruction. Record it with callsift record, "
                     "or with valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes.");
    else if (lens->common.inlines || lens->common.filter.hide.count > 0)
        page_explain(page, "This view shows a function's own instructions, so it cannot go with "
                           "--inlines or --hide.");
    else if (lens->question.mine)
        page_explain(page,
                     "This view shows a function's own instructions. Press m to leave --mine.");
    return !page->content.problem;
}

static Instructions disassemble_subject(const Listing *listing)
{
    Lens *lens = listing->page->lens;
    Content *content = &listing->page->content;
    Warnings warnings = {0};
    const Report report = {&content->arena, &lens->common, .warnings = &warnings, &lens->error};
    Instructions code = {0};
    lens->host->announce(lens->host->context, "disassembling");
    function_disassemble(&report, lens_graph(lens, NEW), content->node, &listing->positions, &code);
    if (warnings.list.count > 0)
        content->remark = arena_printf(&content->arena, "%s.", warnings.list.items[0].message);
    else if (lens->comparison)
        content->remark = "Instructions cannot be compared, so these are the new profile's alone.";
    else if (!lens_profile(lens)->contents.has_jumps)
        content->remark = "There are no jump counts; record with --collect-jumps=yes for them.";
    arena_free(&warnings.arena);
    return code;
}

// objdump spells out the function that a jump stays in: "jb 1e555 <parse(char const*)+0x84>".
static Row instruction_row(Arena *arena, uint64_t address, const char *text)
{
    enum { LONG_NAME = 24 };
    const char *name = text ? strstr(text, " <") : NULL, *offset = name ? strrchr(name, '+') : NULL;
    if (offset && offset - name > LONG_NAME && text_starts_with(text_of(offset), "+0x"))
        text = arena_printf(arena, "%.*s <" ELLIPSIS "%s", (int)(name - text), text, offset);
    return (Row){ROW_TEXT, .lead = arena_printf(arena, "%s  ", number_hex(address).text), text,
                 .position.address = address};
}

static void add_source_line(Page *page, const char *file, uint64_t line)
{
    Lens *lens = page->lens;
    Arena *arena = &page->content.arena;
    SourceText source = {0};
    source_cache_get(&lens->sources, &lens->source_names,
                     names_add(&lens->source_names, text_of(file)), &source, &lens->error);
    const Text text =
        line <= source.lines.count ? text_trim(source.lines.items[line - 1]) : text_of("");
    page_add_row(page, &(Row){ROW_REMARK,
                              .text = arena_printf(arena, "%s:%s  %s", path_base(file),
                                                   number_unsigned(line).text,
                                                   readable_code(arena, text_copy(arena, text))),
                              .file = file, .position.line = line});
}

static void add_instruction(Listing *listing, uint32_t index, const Instructions *code,
                            uint32_t *next)
{
    Page *page = listing->page;
    Arena *arena = &page->content.arena;
    const PositionRow *entry = listing_at(listing, index),
                      *before = listing_at(listing, MAX(index, 1) - 1);
    Instructions idle;
    Row row = instruction_row(arena, entry->position.address,
                              instructions_advance(code, next, entry->position.address, &idle));
    if (idle.count > MOST_IDLE || entry->position.address - before->position.address >= FAR_BYTES)
        page_add_row(page, &(Row){.lead = "..."});
    for (uint32_t i = 0; i < idle.count && idle.count <= MOST_IDLE; i++)
        listing_add_code(listing, ID_NONE,
                         instruction_row(arena, idle.items[i].address, idle.items[i].text));
    row.file = names_string(listing->positions.names, entry->file);
    row.position = entry->position;
    if (row.position.line > 0 &&
        (index == 0 || entry->file != before->file || row.position.line != before->position.line))
        add_source_line(page, row.file, row.position.line);
    listing_add_code(listing, index, row);
}

static void build(Page *page)
{
    Lens *lens = page->lens;
    Content *content = &page->content;
    if (!check(page))
        return;
    Listing listing = {page,
                       query_positions(&content->arena, &lens_indexes(lens)[NEW], content->node,
                                       GRAIN_INSTRUCTION, lens->metric.id[NEW])};
    const Instructions code = disassemble_subject(&listing);
    listing_add_columns(&listing);
    content->text_title = "instruction";
    for (uint32_t i = 0, next = 0; i < listing.positions.rows.count; i++) {
        const PositionRow *entry = listing_at(&listing, i);
        if (i == 0 || entry->kind == AT_SELF ||
            entry->position.address != listing_at(&listing, i - 1)->position.address)
            add_instruction(&listing, i, &code, &next);
        if (entry->kind != AT_SELF)
            listing_add_transfer(&listing, i);
    }
    listing_finish(&listing);
}

const PageKind INSTRUCTIONS_PAGE = {
    "instructions",
    "n/N hot ones  Enter follow  s source  c calls  Esc back  o edit  / filter  t functions",
    KEEP_LINES | KEEP_INSTRUCTIONS,
    .has_subject = true,
    .build = build,
    .press = listing_press};
