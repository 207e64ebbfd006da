#include "fragments.h"

typedef struct {
    Arena *arena;
    const Profile *profile;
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
        *shown = inside ? names_add(builder->rows.strings, rest) : file;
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
    metrics_sum(rows->metrics, cost_row(&rows->costs, row), cost_row(&profile->self, id));

    RowDetail *detail = &rows->details.items[row];
    detail->has_body = true;
    if (body.own != id)
        return;
    rows->of_function[fragment.function] = row;
    if (body.last_seen >= detail->last_seen) {
        detail->object = function->object;
        detail->last_seen = body.last_seen;
    }
}

FragmentRows fragment_rows_build(Arena *arena, const Metrics *metrics, const char *directory)
{
    const Profile *profile = metrics->profile;
    const uint32_t name_count = names_count(&profile->names);
    Builder builder = {arena,
                       profile,
                       directory,
                       arena_ids(arena, name_count),
                       {profile, metrics, names_extend(arena, &profile->names),
                        .costs = cost_table_new(arena, 0, metrics->count, COST_ABSENT),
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
    const Names *names = rows->strings;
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
