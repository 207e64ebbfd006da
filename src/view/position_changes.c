// The lines of one function, old beside new.
#include "callsift/analysis/alignment.h"
#include "callsift/base/path.h"
#include "callsift/view/listing.h"

static bool has_lines(const Profile *profile)
{
    for (Id i = 0; i < profile->places.count; i++)
        if (profile->places.items[i].position.line > 0)
            return true;
    return false;
}

bool result_check_lines(const Result *result, Error *error)
{
    const Profile *old = result->profiles[OLD];
    return !result->has_old || has_lines(old) || !has_lines(result->profiles[NEW]) ||
           FAIL(error,
                "%s has no lines to compare; it is a compact merge, or its program had no debug "
                "information",
                old->origin.path);
}

// A function's rows in one file.
typedef struct {
    VECTOR(CodeLine) lines;
    IdList starts; // by line, and one more: where its rows begin in PositionRows.order
    NameId file;
    bool is_taken;
} FileLines;

typedef VECTOR(FileLines) FileList;

typedef struct {
    Arena *arena;
    const Comparison *comparison;
    Pair pair;
    Listing *listing;
    Id *old_of;
    bool *is_guess;
    bool *is_matched; // by old row
} Matching;

static const PositionRow *row_at(const PositionRows *rows, uint32_t index)
{
    return &rows->rows.items[rows->order[index]];
}

// The same for a callee on both sides. ID_NONE for one that only the new side has.
static uint64_t callee_key(const Comparison *comparison, int side, const PositionRow *row)
{
    return side == OLD ? row->target : comparison->paired[NEW].partner[row->target];
}

static FileList find_sections(const Matching *matching, int side)
{
    Arena *arena = matching->arena;
    const PositionRows *rows = &matching->listing->sides[side];
    FileList sections = {0};
    for (uint32_t i = 0; i < rows->rows.count; i++) {
        const PositionRow *row = row_at(rows, i);
        if (i == 0 || row->file != row_at(rows, i - 1)->file)
            VECTOR_PUSH(arena, &sections, (FileLines){.file = row->file});
        FileLines *section = &VECTOR_LAST(&sections);
        if (section->lines.count == 0 ||
            VECTOR_LAST(&section->lines).number != row->position.line) {
            VECTOR_PUSH(arena, &section->lines, (CodeLine){row->position.line});
            VECTOR_PUSH(arena, &section->starts, i);
        }
        CodeLine *line = &VECTOR_LAST(&section->lines);
        if (row->kind == AT_SELF)
            line->cost = *cost_row(&rows->costs, rows->order[i]);
        else
            line->callees |= (uint64_t)1 << callee_key(matching->comparison, side, row) % 64;
        if (i + 1 == rows->rows.count || row->file != row_at(rows, i + 1)->file)
            VECTOR_PUSH(arena, &section->starts, i + 1);
    }
    return sections;
}

// Takes the rows of a new line, and looks for each on the old line that `old` is a row of.
static void match_rows(const Matching *matching, PositionRow old, const Id *new_span)
{
    const PositionRows *sides = matching->listing->sides;
    for (uint32_t j = new_span[0]; j < new_span[1]; j++) {
        const PositionRow *new = row_at(&sides[NEW], j);
        old.kind = new->kind;
        old.target = new->kind == AT_SELF ? 0 : callee_key(matching->comparison, NEW, new);
        const Id partner = KEY_TABLE_FIND(&sides[OLD].rows, &old);
        matching->old_of[sides[NEW].order[j]] = partner;
        if (partner != ID_NONE)
            matching->is_matched[partner] = true;
    }
}

// A diff shows a function that has moved within its file as gone, and new elsewhere.
static bool has_moved_whole(const FileEdit *edit, const FileLines *old, const FileLines *new)
{
    bool is_whole = old->lines.count == new->lines.count && !edit->is_same, has_gone = false;
    for (Id i = 0; i < old->lines.count && is_whole; i++) {
        const uint64_t before = old->lines.items[i].number, after = new->lines.items[i].number;
        is_whole = (before == 0 && after == 0) || edit_lines_are_equal(edit, before, after);
        has_gone |= edit_follow_line(edit, before) != after;
    }
    return is_whole && has_gone;
}

// For each new line, the index of its old one, or ID_NONE.
static const Id *follow_edit(Arena *arena, const FileEdit *edit, const FileLines *old,
                             const FileLines *new)
{
    Id *old_of = arena_ids(arena, new->lines.count);
    const bool has_moved = has_moved_whole(edit, old, new);
    for (Id i = 0, j = 0; i < old->lines.count; i++) {
        const uint64_t before = old->lines.items[i].number;
        const uint64_t after =
            has_moved ? new->lines.items[i].number : edit_follow_line(edit, before);
        while (j < new->lines.count &&new->lines.items[j].number < after)
            j++;
        if (j < new->lines.count &&new->lines.items[j].number == after &&
            (after > 0 || before == 0))
            old_of[j] = i;
    }
    return old_of;
}

// Without the texts, a match is taken for certain only if all lines lie as far apart as they did,
// or if none has another number.
static bool lie_as_before(const FileLines *old, const FileLines *new, const Id *old_of)
{
    bool has_same_gaps = old->lines.count == new->lines.count, has_same_numbers = true;
    const uint64_t shift = VECTOR_LAST(&new->lines).number - VECTOR_LAST(&old->lines).number;
    for (Id j = 0; j < new->lines.count; j++) {
        const uint64_t number = new->lines.items[j].number;
        has_same_gaps &=
            old_of[j] == j && (number == 0 || number - old->lines.items[j].number == shift);
        has_same_numbers &= old_of[j] == ID_NONE || number == old->lines.items[old_of[j]].number;
    }
    return has_same_gaps || (has_same_numbers && shift == 0);
}

static void match_section(const Matching *matching, FileLines *old, FileLines *new)
{
    const PositionRows *sides = matching->listing->sides;
    const FileEdit edit =
        edits_of_file(matching->listing->edits, names_string(sides[OLD].names, old->file),
                      names_string(sides[NEW].names, new->file));
    const Change calls = pair_change(&matching->comparison->functions, matching->pair,
                                     MEASURE_CALLS, (MetricPair){{0, 0}});
    const Id *old_of =
        edit.is_known ? follow_edit(matching->arena, &edit, old, new)
                      : lines_align(matching->arena,
                                    (CodeLines){old->lines.items, old->lines.count, calls.old},
                                    (CodeLines){new->lines.items, new->lines.count, calls.new});
    const bool is_guess = !edit.is_known && !lie_as_before(old, new, old_of);
    for (uint32_t j = new->starts.items[0]; j < VECTOR_LAST(&new->starts); j++)
        matching->is_guess[sides[NEW].order[j]] =
            is_guess && row_at(&sides[NEW], j)->position.line > 0;
    for (Id j = 0; j < new->lines.count; j++)
        if (old_of[j] != ID_NONE)
            match_rows(matching, *row_at(&sides[OLD], old->starts.items[old_of[j]]),
                       &new->starts.items[j]);
    old->is_taken = new->is_taken = true;
}

static Text file_key(const Matching *matching, int side, NameId file, unsigned components)
{
    const CallGraph *graph = &matching->comparison->functions.sides[side].graph;
    if (components > 0)
        return path_tail(names_text(graph->grouping.names, file), components);
    return text_of(file == call_graph_identity(graph, matching->pair.node[side])->file ? "own"
                                                                                       : "");
}

static void match_by_key(const Matching *matching, const FileList sections[SIDES],
                         unsigned components)
{
    Arena scratch = {0};
    Names keys;
    names_init(&keys, &scratch);
    IdList first = {0}; // by key: the first old section that is left
    Id *next = arena_ids(&scratch, sections[OLD].count);
    for (Id i = sections[OLD].count; i-- > 0;) {
        const FileLines *old = &sections[OLD].items[i];
        const NameId key = names_add(&keys, file_key(matching, OLD, old->file, components));
        if (old->is_taken || key == NAME_EMPTY)
            continue;
        next[i] = *id_list_slot(&scratch, &first, key);
        first.items[key] = i;
    }
    for (Id j = 0; j < sections[NEW].count; j++) {
        FileLines *new = &sections[NEW].items[j];
        Id *old = id_list_slot(&scratch, &first,
                               names_add(&keys, file_key(matching, NEW, new->file, components)));
        if (new->is_taken || *old >= sections[OLD].count)
            continue;
        match_section(matching, &sections[OLD].items[*old], new);
        *old = next[*old];
    }
    arena_free(&scratch);
}

static bool has_left(const FileList *sections)
{
    for (Id i = 0; i < sections->count; i++)
        if (!sections->items[i].is_taken)
            return true;
    return false;
}

// Files go by ever less of their paths. The function's own file may also have been renamed.
static void match_sections(const Matching *matching, const FileList sections[SIDES])
{
    static const unsigned COMPONENTS[] = {3, 1, 0};
    for (size_t round = 0; round < COUNT_OF(COMPONENTS) && has_left(&sections[NEW]); round++)
        match_by_key(matching, sections, COMPONENTS[round]);
}

Listing view_listing(Arena *arena, const Result *result, const PositionIndex indexes[SIDES],
                     Pair pair, Grain grain)
{
    Listing listing = {result, .edits = indexes[NEW].edits};
    const PositionRows *old = &listing.sides[OLD];
    for (int s = 0; s < SIDES; s++)
        if (pair.node[s] != ID_NONE)
            listing.sides[s] =
                positions_of(arena, &indexes[s], pair.node[s], grain, result->sort.id[s]);
    const Matching matching = {arena,
                               result->comparison,
                               pair,
                               &listing,
                               arena_ids(arena, listing.sides[NEW].rows.count),
                               ARENA_NEW(arena, bool, listing.sides[NEW].rows.count),
                               ARENA_NEW(arena, bool, old->rows.count)};
    listing.is_guess = matching.is_guess;
    listing.old_of = matching.old_of;
    if (pair.node[OLD] != ID_NONE && pair.node[NEW] != ID_NONE)
        match_sections(&matching, (const FileList[]){find_sections(&matching, OLD),
                                                     find_sections(&matching, NEW)});
    for (Id i = 0; i < old->rows.count; i++)
        if (!matching.is_matched[old->order[i]])
            VECTOR_PUSH(arena, &listing.gone, old->order[i]);
    return listing;
}
