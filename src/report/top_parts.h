// `top` by part, thread or process, and the snapshots of a heap.
#ifndef CALLSIFT_REPORT_TOP_PARTS_H
#define CALLSIFT_REPORT_TOP_PARTS_H

#include "tables.h"

bool top_add_parts(Table *table, const Report *report, const Result *result, GroupBy by,
                   BoundSet *seen);

#endif
