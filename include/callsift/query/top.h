// Where is the cost? Functions, lines and parts, costliest first.
#ifndef CALLSIFT_QUERY_TOP_H
#define CALLSIFT_QUERY_TOP_H

#include "callsift/query/selection.h"

typedef struct {
    MetricId metric;
    uint32_t limit; // how many rows are wanted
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

typedef struct {
    NameId file;
    NodeId function; // the costliest there: a header's line may be inlined into many
    uint64_t line;
} LineRow;

typedef struct {
    VECTOR(LineRow) rows;
    CostTable self;
    TopRows top;
} LineRows;

// Needs KEEP_LINES.
LineRows query_lines(Arena *arena, const Selection *selection, Order order);

typedef struct {
    KEY_TABLE(uint64_t) numbers; // of the part or thread; may be NOT_RECORDED
    CostTable self;
    TopRows top;
} PartRows;

// By part or thread. Needs KEEP_PARTS.
PartRows query_parts(Arena *arena, const Metrics *metrics, GroupBy by, Order order);

#endif
