// Which of a profile's functions count as one.
#ifndef CALLSIFT_ANALYSIS_GROUPING_H
#define CALLSIFT_ANALYSIS_GROUPING_H

#include "callsift/model/profile.h"

typedef Id NodeId;

typedef struct {
    const Names *names;         // the profile's, and those that only groups have
    KEY_TABLE(Function) groups; // what each node of a call graph will be called
    // By FunctionId. A function that has no costs and is never called is in no group.
    NodeId *group_of;
    Id *whole_of; // its group under grouping_by_function
    bool *nested; // its name has a recursion level
    uint32_t whole_count;
    bool has_contexts; // some names list their callers
} Grouping;

// Whole functions: recursion levels and caller contexts are folded in.
Grouping grouping_by_function(Arena *arena, const Profile *profile);

// Gives each group a new identity; those that get the same become one. Sets image[old] = new.
// `names` extends the grouping's, or is the same.
Grouping grouping_merge(Arena *arena, const Profile *profile, const Grouping *grouping,
                        const Names *names, const Function *identities, NodeId *image);

static inline int grouping_compare(const Grouping *grouping, NodeId a, NodeId b)
{
    return function_compare(grouping->names, &grouping->groups.items[a],
                            &grouping->groups.items[b]);
}

#endif
