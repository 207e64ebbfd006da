// The calls and the source lines behind the classic report's rows.
#include "fragments.h"

CallSums fragment_rows_sum_calls(Arena *arena, const FragmentRows *rows, const Id *calls,
                                 uint32_t count)
{
    const Profile *profile = rows->profile;
    CallSums sums = {.costs = cost_table_new(arena, 0, rows->costs.width, COST_ABSENT)};
    hash_index_grow(arena, &sums.pairs.index, count);
    for (uint32_t i = 0; i < count; i++) {
        const RowPair pair = fragment_rows_of_call(rows, calls[i]);
        const Id id = KEY_TABLE_ADD(arena, &sums.pairs, &pair);
        *VECTOR_REACH(arena, &sums.counts, id, 0) += profile->call_counts.items[calls[i]];
        metrics_sum(rows->metrics, cost_table_reach(arena, &sums.costs, id),
                    cost_row(&profile->call_costs, calls[i]));
    }
    return sums;
}

void fragment_rows_index_calls(Arena *arena, const FragmentRows *rows, Buckets *callers,
                               Buckets *callees)
{
    const Profile *profile = rows->profile;
    const uint32_t count = profile->calls.count;
    RowId *ends = arena_ids(arena, count);
    for (Id i = 0; i < count; i++)
        ends[i] = rows->of_function[profile->calls.items[i].callee];
    *callers = buckets_build(arena, ends, sizeof(RowId), count, rows->names.count);
    for (Id i = 0; i < count; i++)
        ends[i] = rows->of_fragment[profile->calls.items[i].caller];
    *callees = buckets_build(arena, ends, sizeof(RowId), count, rows->names.count);
}

FileIndex file_index_build(Arena *arena, const FragmentRows *rows, const IdList *files)
{
    const Profile *profile = rows->profile;
    Id *place_of = arena_ids(arena, names_count(rows->strings));
    for (Id i = 0; i < files->count; i++)
        if (files->items[i] != ID_NONE)
            place_of[files->items[i]] = i;

    FileIndex index;
    Id *keys = arena_ids(arena, MAX(profile->places.count, profile->calls.count));
    for (Id i = 0; i < profile->places.count; i++)
        keys[i] = place_of[rows->shown_file[profile->places.items[i].file]];
    index.places = buckets_build(arena, keys, sizeof(Id), profile->places.count, files->count);
    for (Id i = 0; i < profile->calls.count; i++)
        keys[i] = place_of
            [rows->shown_file[profile->fragments.items[profile->calls.items[i].caller].file]];
    index.calls = buckets_build(arena, keys, sizeof(Id), profile->calls.count, files->count);
    return index;
}

static int place_by_line(const void *context, Id a, Id b)
{
    const Place *places = context;
    return COMPARE(places[a].position.line, places[b].position.line);
}

static int call_by_line(const void *context, Id a, Id b)
{
    const Call *calls = context;
    return COMPARE(calls[a].position.line, calls[b].position.line);
}

static IdList sorted_bucket(Arena *arena, const Buckets *buckets, Id key, IdOrder *order,
                            const void *context)
{
    const uint32_t count = buckets_size(buckets, key);
    Id *ids = memcpy(arena_ids(arena, count), buckets_at(buckets, key), count * sizeof(Id));
    ids_sort(arena, ids, count, order, context);
    return (IdList){ids, count, count};
}

FileLines file_index_lines(Arena *arena, const FragmentRows *rows, const FileIndex *index, Id file)
{
    const Profile *profile = rows->profile;
    const IdList places =
        sorted_bucket(arena, &index->places, file, place_by_line, profile->places.items);
    FileLines result = {
        .costs = cost_table_new(arena, 0, rows->costs.width, COST_ABSENT),
        sorted_bucket(arena, &index->calls, file, call_by_line, profile->calls.items)};
    for (Id i = 0; i < places.count; i++) {
        const uint64_t line = profile->places.items[places.items[i]].position.line;
        if (result.lines.count == 0 || VECTOR_LAST(&result.lines) != line)
            VECTOR_PUSH(arena, &result.lines, line);
        metrics_sum(rows->metrics, cost_table_reach(arena, &result.costs, result.lines.count - 1),
                    cost_row(&profile->place_costs, places.items[i]));
    }
    return result;
}
