// The lines of all functions, old beside new.
#include "callsift/base/path.h"
#include "callsift/view/listing.h"
#include "lines.h"

// What is gone has a row for each function and file.
typedef struct {
    uint64_t line;
    NameId file;
    Id gone_from; // a pair, or ID_NONE
} RowKey;

// An old line that its own function no longer has.
typedef struct {
    Id pair;
    NameId file;
    uint64_t line;
    Bound bound;
} Stray;

typedef struct {
    Arena *arena;
    const Result *result;
    Rows *rows;
    KEY_TABLE(RowKey) keys;
    VECTOR(Cost) largest; // by row: the change of its function

    VECTOR(Stray) strays;
    CostTable stray_costs;
    Names file_names;
    KEY_TABLE(RowKey) arrivals; // new lines of their functions, by the names of their files
    IdList arrival_rows;
    Edits *edits;
    IdList successors; // by old file: the new one, or NAME_EMPTY
} Summing;

static const Names *names_of(const Summing *summing, int side)
{
    return result_graph(summing->result, side)->grouping.names;
}

static Id add_costs(Summing *summing, RowKey key, Pair pair, Figure figure)
{
    Arena *arena = summing->arena;
    Rows *rows = summing->rows;
    const Id id = KEY_TABLE_ADD(arena, &summing->keys, &key);
    const char *file =
        names_string(names_of(summing, key.gone_from == ID_NONE ? NEW : OLD), key.file);
    Line *row = VECTOR_REACH(arena, &rows->lines, id, (Line){pair, file, key.line});
    for (int s = 0; s < SIDES; s++) {
        Cost *sums = cost_table_reach(arena, &rows->line_costs[s], id);
        if (figure.costs[s])
            costs_add(sums, figure.costs[s], rows->line_costs[s].width);
        row->is_on[s] |= figure.costs[s] != NULL;
        row->is_estimate[s] |= figure.bounds[s] != EXACT;
    }
    const Cost size = cost_magnitude(change_delta(figure_change(&figure, summing->result->sort)));
    Cost *largest = VECTOR_REACH(arena, &summing->largest, id, -1);
    if (size > *largest && (pair.node[NEW] != ID_NONE || key.gone_from != ID_NONE)) {
        *largest = size;
        row->pair = pair;
    }
    return id;
}

static void add_member(const Summing *summing, Id row, int side, Pair pair, NameId file,
                       uint64_t line)
{
    const LineMember member = {line_key(file, line, pair.node[side]), row, (uint32_t)side};
    KEY_TABLE_ADD(summing->arena, &summing->rows->members, &member);
}

static RowKey arrival_key(Summing *summing, int side, NameId file, uint64_t line)
{
    return (RowKey){
        line,
        names_add(&summing->file_names, path_tail(names_text(names_of(summing, side), file), 1)),
        ID_NONE};
}

static void add_function(Summing *summing, const PositionIndex indexes[SIDES], Id index)
{
    Arena scratch = {0};
    const Pair pair = summing->result->comparison->functions.pairs.items[index];
    const Listing changes = view_listing(&scratch, summing->result, indexes, pair, GRAIN_LINE);
    const PositionRows *old = &changes.sides[OLD], *new = &changes.sides[NEW];
    for (Id id = 0; id < new->rows.count; id++) {
        const PositionRow *row = &new->rows.items[id];
        const Id partner = changes.old_of[id];
        if (row->kind != AT_SELF)
            continue;
        const Id sum = add_costs(summing, (RowKey){row->position.line, row->file, ID_NONE}, pair,
                                 listing_figure(&changes, id));
        summing->rows->lines.items[sum].is_matched_by_guess |= changes.is_guess[id];
        add_member(summing, sum, NEW, pair, row->file, row->position.line);
        if (partner != ID_NONE)
            add_member(summing, sum, OLD, pair, old->rows.items[partner].file,
                       old->rows.items[partner].position.line);
        const RowKey key = arrival_key(summing, NEW, row->file, row->position.line);
        if (partner == ID_NONE &&
            KEY_TABLE_ADD(summing->arena, &summing->arrivals, &key) == summing->arrival_rows.count)
            VECTOR_PUSH(summing->arena, &summing->arrival_rows, sum);
    }
    for (Id i = 0; i < changes.gone.count; i++) {
        const PositionRow *row = &old->rows.items[changes.gone.items[i]];
        if (row->kind != AT_SELF)
            continue;
        costs_add(cost_table_reach(summing->arena, &summing->stray_costs, summing->strays.count),
                  cost_row(&old->costs, changes.gone.items[i]), old->costs.width);
        VECTOR_PUSH(summing->arena, &summing->strays,
                    (Stray){index, row->file, row->position.line,
                            position_bound(old, changes.gone.items[i])});
    }
    arena_free(&scratch);
}

// Where an old line is now; or the row for what is gone.
static RowKey follow_stray(Summing *summing, Stray stray, bool *is_guess)
{
    const RowKey gone = {0, stray.file, stray.pair};
    Id *successor = id_list_slot(summing->arena, &summing->successors, stray.file);
    if (*successor == ID_NONE)
        *successor =
            edits_find_successor(summing->edits, names_text(names_of(summing, OLD), stray.file));
    const FileEdit edit =
        edits_of_file(summing->edits, names_string(names_of(summing, OLD), stray.file),
                      names_string(names_of(summing, NEW), *successor));
    *is_guess = !edit.is_known && stray.line > 0;
    if (edit.is_known) {
        const uint64_t line = edit_follow_line(&edit, stray.line);
        return line > 0 ? (RowKey){line, *successor, ID_NONE} : gone;
    }
    const RowKey place = arrival_key(summing, OLD, stray.file, stray.line);
    const Id arrival = KEY_TABLE_FIND(&summing->arrivals, &place);
    return stray.line > 0 && arrival < summing->arrival_rows.count
               ? summing->keys.items[summing->arrival_rows.items[arrival]]
               : gone;
}

// A line that was inlined, or no longer is, turns up in another function. Or it no longer runs.
static void add_strays(Summing *summing)
{
    for (Id i = 0; i < summing->strays.count; i++) {
        const Stray stray = summing->strays.items[i];
        const Pair pair = summing->result->comparison->functions.pairs.items[stray.pair];
        bool is_guess;
        const RowKey key = follow_stray(summing, stray, &is_guess);
        const Id row = add_costs(
            summing, key, pair,
            (Figure){{cost_row(&summing->stray_costs, i)}, {is_guess ? ESTIMATE : stray.bound}});
        add_member(summing, row, OLD, pair, stray.file, stray.line);
        summing->rows->lines.items[row].is_on[NEW] |= key.gone_from == ID_NONE;
    }
}

void lines_compare(Arena *arena, Rows *rows)
{
    const Result *result = rows->result;
    Summing summing = {arena, result, rows};
    const PositionIndex *indexes = view_position_indexes(arena, result);
    summing.stray_costs = cost_table_new(arena, 0, result->metrics[OLD]->count, 0);
    summing.edits = indexes[NEW].edits;
    names_init(&summing.file_names, arena);
    for (Id i = 0; i < result->comparison->functions.pairs.count; i++)
        add_function(&summing, indexes, i);
    add_strays(&summing);
}
