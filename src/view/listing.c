#include "callsift/view/listing.h"

#include "callsift/base/qualified.h"

Figure listing_figure(const Listing *listing, Id row)
{
    const PositionRows *old = &listing->sides[OLD], *new = &listing->sides[NEW];
    const Id partner = listing->old_of[row];
    const Bound before = partner != ID_NONE ? position_bound(old, partner) : EXACT;
    return (Figure){
        {partner != ID_NONE ? cost_row(&old->costs, partner) : NULL, cost_row(&new->costs, row)},
        {listing->is_guess[row] ? ESTIMATE : before, position_bound(new, row)}};
}

Sections listing_sections(Arena *arena, const Listing *listing)
{
    const Result *result = listing->result;
    Sections sections = {0};
    for (uint32_t i = 0; i < listing->sides[NEW].rows.count; i++) {
        const PositionRow *row = listing_at(listing, i);
        if (i == 0 || row->file != listing_at(listing, i - 1)->file)
            VECTOR_PUSH(arena, &sections, (Section){row->file, i, i});
        ASSUME(sections.items);
        Section *section = &VECTOR_LAST(&sections);
        const Figure figure = listing_figure(listing, listing->sides[NEW].order[i]);
        const Change cost = figure_change(&figure, result->sort);
        section->end++;
        if (row->kind <= AT_CALL)
            section->cost = cost_saturated_sum(section->cost, cost_magnitude(cost.new));
        section->has_changed |= result->has_old && (!figure.costs[OLD] || cost.old != cost.new);
    }
    return sections;
}

static Listed describe(Arena *arena, const Listing *listing, int side, Id id)
{
    const PositionRows *rows = &listing->sides[side];
    const PositionRow *at = &rows->rows.items[id];
    const CallGraph *graph = result_graph(listing->result, side);
    Listed row = {.at = *at, names_string(rows->names, at->file), .counts = rows->counts.items[id]};
    if (at->kind == AT_SELF || at->kind == AT_CALL || at->kind == AT_INLINED)
        row.cost = side == NEW ? listing_figure(listing, id)
                               : (Figure){{cost_row(&rows->costs, id)}, {position_bound(rows, id)}};
    if (side == OLD && at->kind == AT_SELF)
        row.text = edits_old_text(arena, listing->edits, row.file, at->position.line);
    if (at->kind == AT_INLINED) {
        row.callee =
            arena_printf(arena, "%s" INLINED_SUFFIX, names_string(rows->names, (NameId)at->target));
    } else if (at->kind == AT_CALL || at->kind == AT_RECURSIVE_CALL) {
        row.callee = call_graph_name(graph, (NodeId)at->target);
        row.is_hidden = graph->nodes[at->target].hidden;
        row.is_counted = side == NEW && row.counts.executed != COST_ABSENT &&
                         call_graph_counts_calls(graph, (NodeId)at->target);
    }
    return row;
}

typedef struct {
    Arena *arena;
    const Listing *listing;
    ListedRows rows;
} Lister;

static void add(Lister *lister, Listed row)
{
    VECTOR_PUSH(lister->arena, &lister->rows, row);
}

// Adds the `index`th row; if it begins a place, after the code that it stands under.
static void add_position(Lister *lister, uint32_t index, bool begins_place, const char *text)
{
    Listed row =
        describe(lister->arena, lister->listing, NEW, lister->listing->sides[NEW].order[index]);
    if (row.at.kind == AT_SELF)
        row.text = text;
    else if (begins_place)
        add(lister, (Listed){.at = {row.at.file, AT_SELF, row.at.position}, row.file, text});
    add(lister, row);
}

// ---- Source

typedef struct {
    Lister lister;
    const Section *section;
    const SourceText *source;
    Context context;
    uint64_t line; // the last one that was added; 0 before the first
} Cursor;

static const char *line_text(const Cursor *cursor, uint64_t line)
{
    return line == 0 || line > cursor->source->lines.count
               ? NULL
               : text_copy(cursor->lister.arena, cursor->source->lines.items[line - 1]);
}

// Adds the lines without costs up to and including `last`.
static void add_idle_lines(Cursor *cursor, uint64_t last)
{
    const NameId file = cursor->section->file;
    while (cursor->line < MIN(last, cursor->source->lines.count)) {
        cursor->line++;
        add(&cursor->lister, (Listed){.at = {file, AT_SELF, {cursor->line, 0}},
                                      names_string(cursor->lister.listing->sides[NEW].names, file),
                                      line_text(cursor, cursor->line)});
    }
}

static void approach(Cursor *cursor, uint64_t line)
{
    const Context context = cursor->context;
    if (cursor->line == 0 || line - cursor->line - 1 > context.between) {
        const uint64_t skipped_to = line - 1 - MIN(context.around, line - 1);
        if (cursor->line > 0) {
            add_idle_lines(cursor, cursor->line + context.around);
            if (cursor->line < cursor->source->lines.count)
                add(&cursor->lister, (Listed){.is_gap = true});
        }
        cursor->line = skipped_to;
    }
    add_idle_lines(cursor, line - 1);
    cursor->line = line;
}

ListedRows listing_source(Arena *arena, const Listing *listing, const Section *section,
                          const SourceText *source, Context context)
{
    Cursor cursor = {{arena, listing}, section, source, context};
    for (uint32_t i = section->first; i < section->end; i++) {
        const uint64_t line = listing_at(listing, i)->position.line;
        const bool is_new =
            i == section->first || line != listing_at(listing, i - 1)->position.line;
        if (is_new && line > 0)
            approach(&cursor, line);
        add_position(&cursor.lister, i, is_new, is_new ? line_text(&cursor, line) : NULL);
    }
    if (cursor.line > 0)
        add_idle_lines(&cursor, cursor.line + context.around);
    return cursor.lister.rows;
}

ListedRows listing_gone(Arena *arena, const Listing *listing)
{
    Lister lister = {arena, listing};
    for (Id i = 0; i < listing->gone.count; i++)
        if (listing->sides[OLD].rows.items[listing->gone.items[i]].kind != AT_RECURSIVE_CALL)
            add(&lister, describe(arena, listing, OLD, listing->gone.items[i]));
    return lister.rows;
}

// ---- Instructions

// Finds the instruction at an address, and moves `*next` past it; addresses come in rising order.
// Returns its text or NULL, and in `skipped` the instructions before it, which never ran.
static const char *instructions_advance(const Instructions *code, uint32_t *next, uint64_t address,
                                        Instructions *skipped)
{
    *skipped = (Instructions){*next < code->count ? &code->items[*next] : NULL};
    for (; *next < code->count && code->items[*next].address < address; ++*next)
        skipped->count++;
    if (*next < code->count && code->items[*next].address == address)
        return code->items[(*next)++].text;
    return *next > 0 && instruction_covers(&code->items[*next - 1], address)
               ? "(part of the instruction above)"
               : NULL;
}

static uint64_t address_at(const Listing *listing, uint32_t index)
{
    return listing_at(listing, index)->position.address;
}

bool listing_fits(const Listing *listing, const Instructions *code)
{
    Instructions skipped;
    for (uint32_t i = 0, next = 0; i < listing->sides[NEW].rows.count; i++)
        if ((i == 0 || address_at(listing, i) != address_at(listing, i - 1)) &&
            !instructions_advance(code, &next, address_at(listing, i), &skipped))
            return false;
    return true;
}

ListedRows listing_instructions(Arena *arena, const Listing *listing, const Instructions *code,
                                uint64_t most_idle)
{
    Lister lister = {arena, listing};
    for (uint32_t i = 0, next = 0; i < listing->sides[NEW].rows.count; i++) {
        const uint64_t address = address_at(listing, i),
                       before = address_at(listing, MAX(i, 1) - 1);
        Instructions idle;
        const char *text = instructions_advance(code, &next, address, &idle);
        for (uint32_t k = 0; k < idle.count && idle.count <= most_idle; k++)
            add(&lister, (Listed){.at = {ID_NONE, AT_SELF, {0, idle.items[k].address}},
                                  .text = idle.items[k].text});
        if (idle.count > most_idle || address - before >= FAR_BYTES)
            add(&lister, (Listed){.is_gap = true});
        add_position(&lister, i, i == 0 || address != before, text);
    }
    return lister.rows;
}
