#include "callsift/analysis/fragment_rows.h"

#include "callsift/analysis/cycles.h"

typedef struct {
    Arena *arena;
    Profile *profile;
    const char *directory;
    RowId *first_with_name; // spares most rows the hashing
    FragmentRows rows;
} Builder;

static NameId shown_file(const Builder *builder, NameId file)
{
    NameId *shown = &builder->rows.shown_file[file];
    if (*shown == ID_NONE) {
        Text rest = names_text(&builder->profile->names, file);
        const bool inside = builder->directory && text_take_prefix(&rest, builder->directory) &&
                            text_take_prefix(&rest, "/");
        *shown = inside ? names_add(&builder->profile->names, rest) : file;
    }
    return *shown;
}

static RowId add_row(Builder *builder, NameId file, NameId name)
{
    FragmentRows *rows = &builder->rows;
    const RowName key = {shown_file(builder, file), name};
    RowId row = builder->first_with_name[name];
    if (row >= rows->names.count) {
        row = builder->first_with_name[name] = rows->names.count;
        VECTOR_PUSH(builder->arena, &rows->names, key);
    } else if (rows->names.items[row].file != key.file) {
        row = KEY_TABLE_ADD(builder->arena, &rows->names, &key);
    }
    if (row == rows->details.count) {
        VECTOR_PUSH(builder->arena, &rows->details, (RowDetail){NAME_EMPTY, 0, false});
        cost_table_reach(builder->arena, &rows->costs, row);
    }
    return row;
}

static void add_fragment(Builder *builder, FragmentId id)
{
    const Profile *profile = builder->profile;
    FragmentRows *rows = &builder->rows;
    const Fragment fragment = profile->fragments.items[id];
    const Function *function = &profile->functions.items[fragment.function];
    const FunctionBody body = profile->bodies.items[fragment.function];
    const RowId row = rows->of_fragment[id] = add_row(builder, fragment.file, function->name);
    costs_add(cost_row(&rows->costs, row), cost_row(&profile->self, id), rows->costs.width);

    RowDetail *detail = &rows->details.items[row];
    detail->has_body = true;
    if (body.own != id)
        return;
    rows->of_function[fragment.function] = row;
    if (body.turn >= detail->turn) {
        detail->object = function->object;
        detail->turn = body.turn;
    }
}

FragmentRows fragment_rows_build(Arena *arena, Profile *profile, const char *directory)
{
    const uint32_t name_count = profile->names.texts.count;
    Builder builder = {arena,
                       profile,
                       directory,
                       arena_ids(arena, name_count),
                       {.profile = profile,
                        .costs = cost_table_new(arena, 0, profile->events.count, COST_ABSENT),
                        .of_fragment = arena_ids(arena, profile->fragments.count),
                        .of_function = arena_ids(arena, profile->functions.count),
                        .shown_file = arena_ids(arena, name_count)}};
    VECTOR_RESERVE(arena, &builder.rows.names, profile->fragments.count);
    VECTOR_RESERVE(arena, &builder.rows.details, profile->fragments.count);
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        add_fragment(&builder, id);
    for (Id i = 0; i < profile->calls.count; i++) {
        const FunctionId callee = profile->calls.items[i].callee;
        const Function *function = &profile->functions.items[callee];
        if (builder.rows.of_function[callee] == ID_NONE)
            builder.rows.of_function[callee] = add_row(&builder, function->file, function->name);
    }
    arena_release(arena, builder.first_with_name);
    return builder.rows;
}

// All by row. "Whole" figures take in every fragment of the function whose own row it is.
typedef struct {
    CostTable incoming, outgoing, whole_self, whole_outgoing, of_cycle;
    bool *called;
    RowId *owner; // the own row of a function that has a fragment in this row
    Cycles cycles;
} Flows;

static Flows measure_flows(Arena *arena, const FragmentRows *rows)
{
    const Profile *profile = rows->profile;
    const uint32_t count = rows->names.count, width = rows->costs.width;
    ArcList arcs = {0};
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        VECTOR_PUSH(arena, &arcs,
                    (Arc){rows->of_function[profile_caller(profile, call)],
                          rows->of_function[call->callee]});
    }
    const Flows flows = {cost_table_new(arena, count, width, COST_ABSENT),
                         cost_table_new(arena, count, width, COST_ABSENT),
                         cost_table_new(arena, count, width, 0),
                         cost_table_new(arena, count, width, 0),
                         cost_table_new(arena, count, width, 0),
                         ARENA_NEW(arena, bool, count),
                         arena_ids(arena, count),
                         cycles_find(arena, count, &arcs)};
    const Id *component = flows.cycles.component;

    for (FragmentId id = 0; id < profile->fragments.count; id++) {
        const RowId row = rows->of_fragment[id],
                    own = rows->of_function[profile->fragments.items[id].function];
        // A row that two functions share belongs to neither's cycle.
        flows.owner[row] = flows.owner[row] == ID_NONE || flows.owner[row] == own ? own : count;
        costs_add(cost_row(&flows.whole_self, own), cost_row(&profile->self, id), width);
        costs_add(cost_row(&flows.of_cycle, component[own]), cost_row(&profile->self, id), width);
    }
    for (Id i = 0; i < arcs.count; i++) {
        const Arc arc = arcs.items[i];
        const Cost *costs = cost_row(&profile->call_costs, i);
        if (arc.from == arc.to)
            continue;
        flows.called[arc.to] = true;
        costs_add_saturating(cost_row(&flows.incoming, arc.to), costs, width);
        costs_add_saturating(
            cost_row(&flows.outgoing, rows->of_fragment[profile->calls.items[i].caller]), costs,
            width);
        costs_add_saturating(cost_row(&flows.whole_outgoing, arc.from), costs, width);
        if (component[arc.from] != component[arc.to])
            costs_add_saturating(cost_row(&flows.of_cycle, component[arc.from]), costs, width);
    }
    return flows;
}

static Cost inclusive_cost(const FragmentRows *rows, const Flows *flows, RowId row, EventId id)
{
    const Event *event = &rows->profile->events.items[id];
    const Cost self = cost_row(&rows->costs, row)[id],
               whole_self = cost_row(&flows->whole_self, row)[id];
    Cost cost = flows->called[row] ? cost_row(&flows->incoming, row)[id]
                                   : cost_saturated_sum(self, cost_row(&flows->outgoing, row)[id]);
    if (event->losses != 0)
        return cost;
    // A signal handler also runs without being called.
    if (flows->called[row] && cost_or_zero(cost) < whole_self)
        cost = cost_saturated_sum(whole_self, cost_row(&flows->whole_outgoing, row)[id]);
    const RowId owner = flows->called[row] ? row : flows->owner[row];
    if (owner < rows->names.count && flows->cycles.sizes[flows->cycles.component[owner]] > 1)
        cost = MIN(cost, cost_row(&flows->of_cycle, flows->cycles.component[owner])[id]);
    return MAX(MIN(cost, event->stated), cost_or_zero(self) > 0 ? self : COST_ABSENT);
}

void fragment_rows_include_calls(FragmentRows *rows)
{
    Arena arena = {0};
    const uint32_t count = rows->names.count, width = rows->costs.width;
    if (profile_has_stacks(rows->profile)) {
        const StackTree tree =
            stack_tree_map(&arena, &rows->profile->stacks, rows->of_function, NULL);
        const CostTable inclusive = stack_tree_inclusive(&arena, &tree, count);
        memcpy(rows->costs.cells, inclusive.cells, (size_t)count * width * sizeof(Cost));
    } else {
        const Flows flows = measure_flows(&arena, rows);
        for (RowId row = 0; row < count; row++)
            for (EventId event = 0; event < width; event++)
                cost_row(&rows->costs, row)[event] = inclusive_cost(rows, &flows, row, event);
    }
    arena_free(&arena);
}

// The byte at `offset` of "file:name", or 0 at its end.
static unsigned char joined_byte(Text file, Text name, size_t offset)
{
    if (offset == file.length)
        return ':';
    return (unsigned char)(offset < file.length ? file.bytes[offset]
                                                : name.bytes[offset - file.length - 1]);
}

int fragment_rows_compare(const FragmentRows *rows, RowId a, RowId b)
{
    const Names *names = &rows->profile->names;
    const RowName left = rows->names.items[a], right = rows->names.items[b];
    if (left.file == right.file)
        return names_compare(names, left.name, right.name);
    const Text left_file = names_text(names, left.file), right_file = names_text(names, right.file);
    const size_t shorter = MIN(left_file.length, right_file.length);
    const int order = memcmp(left_file.bytes, right_file.bytes, shorter);
    if (order != 0)
        return order;
    for (size_t offset = shorter;; offset++) {
        const unsigned char x = joined_byte(left_file, names_text(names, left.name), offset);
        const unsigned char y = joined_byte(right_file, names_text(names, right.name), offset);
        if (x != y || x == 0)
            return x - y;
    }
}
