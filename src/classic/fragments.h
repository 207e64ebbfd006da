// The rows of the classic report: one for each distinct "file:function", whatever its object.
#ifndef CALLSIFT_CLASSIC_FRAGMENTS_H
#define CALLSIFT_CLASSIC_FRAGMENTS_H

#include "callsift/base/order.h"
#include "callsift/model/metric.h"

typedef Id RowId;

typedef struct {
    NameId file, name;
} RowName;

typedef struct {
    NameId object;      // NAME_EMPTY except on the row of a function's own file
    uint32_t last_seen; // as in FunctionBody: the later function gives its object
    bool has_body;      // if not, it is only called
} RowDetail;

typedef struct {
    const Profile *profile;
    const Metrics *metrics;
    Names *strings; // the profile's names, and the files as they are shown
    KEY_TABLE(RowName) names;
    VECTOR(RowDetail) details;
    CostTable costs; // COST_ABSENT where no line gave a count
    RowId *of_fragment;
    RowId *of_function; // ID_NONE for one that has no costs and is never called
    NameId *shown_file; // by NameId, for the profile's files: without the working directory
} FragmentRows;

// The costs are self costs. `directory` is cut from file names, and may be NULL.
FragmentRows fragment_rows_build(Arena *arena, const Metrics *metrics, const char *directory);

// Replaces the costs by inclusive ones: for a function that is called, the sum of the calls to it,
// and for any other row, self plus outgoing cost. Either is kept within what is possible.
void fragment_rows_include_calls(FragmentRows *rows);

// By the bytes of "file:function".
int fragment_rows_compare(const FragmentRows *rows, RowId a, RowId b);

typedef struct {
    RowId caller, callee;
} RowPair;

static inline RowPair fragment_rows_of_call(const FragmentRows *rows, Id id)
{
    const Call *call = &rows->profile->calls.items[id];
    return (RowPair){rows->of_fragment[call->caller], rows->of_function[call->callee]};
}

typedef struct {
    KEY_TABLE(RowPair) pairs;
    VECTOR(Cost) counts;
    CostTable costs;
} CallSums;

// Some of the profile's calls, summed by caller and callee.
CallSums fragment_rows_sum_calls(Arena *arena, const FragmentRows *rows, const Id *calls,
                                 uint32_t count);

// The profile's calls by the row that they go to, and by the row that they come from.
void fragment_rows_index_calls(Arena *arena, const FragmentRows *rows, Buckets *callers,
                               Buckets *callees);

// The profile's places and calls in some source files, by the file's place in their list.
typedef struct {
    Buckets places, calls;
} FileIndex;

// `files` are names as they are shown, or ID_NONE.
FileIndex file_index_build(Arena *arena, const FragmentRows *rows, const IdList *files);

typedef struct {
    VECTOR(uint64_t) lines; // those with costs, rising; the first may be 0
    CostTable costs;
    IdList calls; // by line
} FileLines;

FileLines file_index_lines(Arena *arena, const FragmentRows *rows, const FileIndex *index, Id file);

#endif
