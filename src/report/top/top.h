// `top`: one file for each kind of row.
#ifndef CALLSIFT_REPORT_TOP_TOP_H
#define CALLSIFT_REPORT_TOP_TOP_H

#include "../tables.h"

bool top_functions(View *view); // also files and objects
bool top_lines(View *view);
bool top_parts(View *view); // also threads, and a heap's snapshots

// Sums the rows that a ranking has left, for the row that stands for them. Returns how many.
uint32_t top_sum_rest(Ranking *ranking, const CostTable *costs, Cost sums[MAX_EVENTS]);

#endif
