// Which of a profile's functions count as one.
#ifndef CALLSIFT_ANALYSIS_GROUPING_H
#define CALLSIFT_ANALYSIS_GROUPING_H

#include "callsift/model/profile.h"

typedef Id NodeId;

typedef struct {
    KEY_TABLE(Function) groups; // what each node of a call graph will be called
    // By FunctionId. A function that has no costs and is never called is in no group.
    NodeId *group_of;
    Id *whole_of; // its group under grouping_by_function
    bool *nested; // its name has a recursion level
    uint32_t whole_count;
    bool has_contexts; // some names list their callers
} Grouping;

// Whole functions: recursion levels and caller contexts are folded in.
Grouping grouping_by_function(Arena *arena, Profile *profile);

// Gives each group a new identity; those that get the same become one. Sets image[old] = new.
Grouping grouping_merge(Arena *arena, const Profile *profile, const Grouping *grouping,
                        const Function *identities, NodeId *image);

typedef enum { BY_FUNCTION, BY_FILE, BY_OBJECT, BY_LINE, BY_PART, BY_THREAD } GroupBy;

// The identity of a function's file or object as a group: its other fields are ID_NONE.
Function grouping_home(Function function, GroupBy by);

#endif
