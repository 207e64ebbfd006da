// The lines of one function, old beside new.
#include "callsift/analysis/alignment.h"
#include "callsift/base/path.h"
#include "callsift/view/base_rows.h"

static bool has_lines(const Profile *profile)
{
    for (Id i = 0; i < profile->places.count; i++)
        if (profile->places.items[i].position.line > 0)
            return true;
    return false;
}

bool comparison_check_lines(const Comparison *comparison, Error *error)
{
    const Profile *old = comparison->sides[OLD].graph.profile;
    return has_lines(old) || !has_lines(comparison->sides[NEW].graph.profile) ||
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
} Section;

typedef VECTOR(Section) Sections;

typedef struct {
    Arena *arena;
    const Comparison *comparison;
    Pair pair;
    PositionChanges *result;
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

static Sections find_sections(const Matching *matching, int side)
{
    Arena *arena = matching->arena;
    const PositionRows *rows = &matching->result->sides[side];
    Sections sections = {0};
    for (uint32_t i = 0; i < rows->rows.count; i++) {
        const PositionRow *row = row_at(rows, i);
        if (i == 0 || row->file != row_at(rows, i - 1)->file)
            VECTOR_PUSH(arena, &sections, (Section){.file = row->file});
        Section *section = &VECTOR_LAST(&sections);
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
    const PositionRows *sides = matching->result->sides;
    for (uint32_t j = new_span[0]; j < new_span[1]; j++) {
        const PositionRow *new = row_at(&sides[NEW], j);
        old.kind = new->kind;
        old.target = new->kind == AT_SELF ? 0 : callee_key(matching->comparison, NEW, new);
        const Id partner = KEY_TABLE_FIND(&sides[OLD].rows, &old);
        matching->result->old_of[sides[NEW].order[j]] = partner;
        if (partner != ID_NONE)
            matching->is_matched[partner] = true;
    }
}

static void match_section(const Matching *matching, Section *old, Section *new)
{
    const Change calls = pair_change(&matching->comparison->functions, matching->pair,
                                     MEASURE_CALLS, (MetricPair){{0, 0}});
    const Id *old_of =
        lines_align(matching->arena, (CodeLines){old->lines.items, old->lines.count, calls.old},
                    (CodeLines){new->lines.items, new->lines.count, calls.new});
    for (Id j = 0; j < new->lines.count; j++)
        if (old_of[j] != ID_NONE)
            match_rows(matching,
                       *row_at(&matching->result->sides[OLD], old->starts.items[old_of[j]]),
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

// Files go by ever less of their paths. The function's own file may also have been renamed.
static void match_sections(const Matching *matching, const Sections sections[SIDES])
{
    static const unsigned COMPONENTS[] = {3, 1, 0};
    for (size_t round = 0; round < COUNT_OF(COMPONENTS); round++) {
        for (Id j = 0; j < sections[NEW].count; j++) {
            Section *new = &sections[NEW].items[j];
            const Text key = file_key(matching, NEW, new->file, COMPONENTS[round]);
            for (Id i = 0; i < sections[OLD].count && !new->is_taken; i++) {
                Section *old = &sections[OLD].items[i];
                if (!old->is_taken && key.length > 0 &&
                    text_equal(key, file_key(matching, OLD, old->file, COMPONENTS[round])))
                    match_section(matching, old, new);
            }
        }
    }
}

PositionChanges query_position_changes(Arena *arena, const Comparison *comparison,
                                       const PositionIndex indexes[SIDES], Pair pair,
                                       MetricPair order)
{
    PositionChanges result = {0};
    for (int s = 0; s < SIDES; s++)
        if (pair.node[s] != ID_NONE)
            result.sides[s] =
                query_positions(arena, &indexes[s], pair.node[s], GRAIN_LINE, order.id[s]);
    result.old_of = arena_ids(arena, result.sides[NEW].rows.count);
    const Matching matching = {arena, comparison, pair, &result,
                               ARENA_NEW(arena, bool, result.sides[OLD].rows.count)};
    if (pair.node[OLD] != ID_NONE && pair.node[NEW] != ID_NONE)
        match_sections(&matching, (const Sections[]){find_sections(&matching, OLD),
                                                     find_sections(&matching, NEW)});
    for (Id i = 0; i < result.sides[OLD].rows.count; i++)
        if (!matching.is_matched[result.sides[OLD].order[i]])
            VECTOR_PUSH(arena, &result.gone, result.sides[OLD].order[i]);
    return result;
}
