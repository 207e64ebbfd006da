// A function's instructions and jumps, as `list --asm` has them, under the lines that they are of.
#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/output/readable.h"
#include "callsift/report/function_code.h"
#include "code.h"

enum { MOST_IDLE = 8 };

static bool check(Page *page)
{
    const Cached *cached = page->cached;
    if (!profile_has_real_addresses(cached->result->profiles[NEW]))
        page_explain(page,
                     "The profile has no costs by instruction. Record it with callsift record, "
                     "or with valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes.");
    else if (cached->common.inlines || cached->common.filter.hide.count > 0 ||
             cached->common.filter.leaf)
        page_explain(page, "This view shows what a function's own instructions cost, so it cannot "
                           "go with --inlines, --hide or --leaf, which move costs.");
    else if (cached->key.mine)
        page_explain(page,
                     "This view shows a function's own instructions. Press m to leave --mine.");
    return !page->content.problem;
}

static Instructions disassemble_subject(const Code *listed)
{
    Cached *cached = listed->page->cached;
    Content *content = &listed->page->content;
    Warnings warnings = {0};
    const Report report = {&content->arena, &cached->common, .warnings = &warnings, &cached->error};
    Instructions code = {0};
    cached->host->announce(cached->host->context, "disassembling");
    function_disassemble(&report, &listed->listing, content->node, &code);
    if (warnings.list.count > 0)
        content->remark = arena_printf(&content->arena, "%s.", warnings.list.items[0].message);
    else if (cached->result->has_old)
        content->remark = "Instructions cannot be compared, so these are the new profile's alone.";
    else if (!cached->result->profiles[NEW]->contents.has_jumps)
        content->remark = "There are no jump counts; record with --collect-jumps=yes for them.";
    arena_free(&warnings.arena);
    return code;
}

// objdump spells out the function that a jump stays in: "jb 1e555 <parse(char const*)+0x84>".
static Entry instruction_row(Arena *arena, uint64_t address, const char *text)
{
    enum { LONG_NAME = 24 };
    const char *name = text ? strstr(text, " <") : NULL, *offset = name ? strrchr(name, '+') : NULL;
    if (offset && offset - name > LONG_NAME && text_starts_with(text_of(offset), "+0x"))
        text = arena_printf(arena, "%.*s <" ELLIPSIS "%s", (int)(name - text), text, offset);
    return (Entry){ROW_TEXT, .lead = arena_printf(arena, "%s  ", number_hex(address).text), text,
                   .position.address = address};
}

static void add_source_line(Page *page, const char *file, uint64_t line)
{
    Arena *arena = &page->content.arena;
    SourceText source = {0};
    cached_source(page->cached, file, &source);
    const Text text =
        line <= source.lines.count ? text_trim(source.lines.items[line - 1]) : text_of("");
    page_add_row(page, &(Entry){ROW_REMARK,
                                .text = arena_printf(arena, "%s:%s  %s", path_base(file),
                                                     number_unsigned(line).text,
                                                     readable_code(arena, text_copy(arena, text))),
                                .file = file, .position.line = line});
}

static void build(Page *page)
{
    Content *content = &page->content;
    if (!check(page))
        return;
    Code code = {page, view_listing(&content->arena, page->result, cached_indexes(page->cached),
                                    (Pair){{ID_NONE, content->node}}, GRAIN_INSTRUCTION)};
    const Instructions instructions = disassemble_subject(&code);
    const ListedRows rows =
        listing_instructions(&content->arena, &code.listing, &instructions, MOST_IDLE);
    code_add_columns(&code);
    content->text_title = "instruction";
    PositionRow before = {ID_NONE};
    for (Id i = 0; i < rows.count; i++) {
        const Listed *listed = &rows.items[i];
        const Position position = listed->at.position;
        Entry row = instruction_row(&content->arena, position.address, listed->text);
        if (listed->at.kind == AT_SELF && listed->file) {
            row.file = listed->file;
            row.position = position;
            if (position.line > 0 &&
                (listed->at.file != before.file || position.line != before.position.line))
                add_source_line(page, listed->file, position.line);
            before = listed->at;
        }
        code_add(&code, listed, row);
    }
    code_finish(&code);
}

const PageKind INSTRUCTIONS_PAGE = {
    "instructions",
    "n/N hot ones  Enter follow  s source  c calls  Esc back  o edit  / filter  t functions",
    KEEP_LINES | KEEP_INSTRUCTIONS,
    .has_subject = true,
    .build = build,
    .press = code_press};
