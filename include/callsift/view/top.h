// Where is the cost? Functions, lines and parts, costliest first.
#ifndef CALLSIFT_VIEW_TOP_H
#define CALLSIFT_VIEW_TOP_H

#include "callsift/view/selection.h"

typedef struct {
    MetricId metric;
    uint32_t limit;   // how many rows are wanted
    const Cost *keys; // for calls: by edge, what comes before their cost; or NULL
} Order;

// The first rows in an order, and the sum of the self costs of all others.
typedef struct {
    IdList ids;
    uint32_t rest_count;
    const Cost *rest;
} TopRows;

// The ids are nodes. Unless `busy_in` is NULL, a node needs some cost in one of those metrics.
TopRows query_functions(Arena *arena, const Groups *groups, Order order, bool by_inclusive,
                        const IdList *busy_in);

// What runs under the filter's root. The costs of the graph are only those parts.
typedef struct {
    Groups groups;
    const Cost *totals;    // by metric; the self costs sum to these
    const Bound *bounds;   // by node: of its self cost
    const bool *is_wholly; // by node: it runs nowhere else, so its calls are known too
} UnderRoot;

// `groups` are the selection's, which is whole. The metrics must have no negative costs.
bool query_under_root(Arena *arena, const Selection *selection, const Groups *groups,
                      const IdList *metrics, UnderRoot *under, Error *error);

typedef struct {
    NameId file;
    NodeId function; // the costliest there: a header's line may be inlined into many
    uint64_t line;
    bool is_estimate;
} LineRow;

typedef struct {
    VECTOR(LineRow) rows;
    CostTable self;
    TopRows top;
} LineRows;

// Code without a line has a row for each function. Needs what places_of does.
LineRows query_lines(Arena *arena, const Selection *selection, Order order);

// A dump, a thread or a process. A name is NAME_EMPTY unless all that the row sums agree on it.
typedef struct {
    uint64_t number;      // may be NOT_RECORDED
    NameId name, command; // the name is a dump's label, or a thread's own
    NodeId function;      // the one with the highest self cost there, or ID_NONE
} PartRow;

typedef struct {
    VECTOR(PartRow) rows;
    CostTable self;
    TopRows top;
    const Id *row_of; // by the profile's part
} PartRows;

// Needs KEEP_PARTS. `functions` is from grouping_by_function. With `in_sequence`, the rows that the
// order picks come by their numbers, which for dumps is the order of time.
PartRows query_parts(Arena *arena, const Metrics *metrics, const Grouping *functions, GroupBy by,
                     Order order, bool in_sequence);

#endif
