// The rows of the classic report: one for each distinct "file:function", whatever its object.
#ifndef CALLSIFT_ANALYSIS_FRAGMENT_ROWS_H
#define CALLSIFT_ANALYSIS_FRAGMENT_ROWS_H

#include "callsift/model/profile.h"

typedef Id RowId;

typedef struct {
    NameId file, name;
} RowName;

typedef struct {
    NameId object; // NAME_EMPTY except on the row of a function's own file
    uint32_t turn;
    bool has_body; // if not, it is only called
} RowDetail;

typedef struct {
    const Profile *profile;
    KEY_TABLE(RowName) names;
    VECTOR(RowDetail) details;
    CostTable costs;
    RowId *of_fragment;
    RowId *of_function; // ID_NONE for one that has no costs and is never called
    NameId *shown_file; // by NameId, for the profile's files: without the working directory
} FragmentRows;

// The costs are self costs. `directory` is cut from file names, and may be NULL.
FragmentRows fragment_rows_build(Arena *arena, Profile *profile, const char *directory);

// Replaces the costs by inclusive ones: for a function that is called, the sum of the calls to it,
// and for any other row, self plus outgoing cost. Either is kept within what is possible.
void fragment_rows_include_calls(FragmentRows *rows);

// By the bytes of "file:function".
int fragment_rows_compare(const FragmentRows *rows, RowId a, RowId b);

#endif
