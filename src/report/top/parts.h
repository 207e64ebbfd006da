// `top` by part or thread, and the snapshots of a heap.
#ifndef CALLSIFT_REPORT_TOP_PARTS_H
#define CALLSIFT_REPORT_TOP_PARTS_H

#include "../tables.h"

void top_add_parts(Table *table, const View *view, GroupBy by);

#endif
