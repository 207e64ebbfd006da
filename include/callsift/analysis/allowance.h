// How much a cost may grow. Everything is compared in exact integers.
#ifndef CALLSIFT_ANALYSIS_ALLOWANCE_H
#define CALLSIFT_ANALYSIS_ALLOWANCE_H

#include "callsift/base/text.h"
#include "callsift/model/cost.h"

// A count if `per` is 0; otherwise the fraction amount / per of some base.
typedef struct {
    uint64_t amount, per;
} Allowance;

// "5000", "2%" or "0.25%".
bool allowance_parse(Text text, Allowance *allowance);

// Growth equal to the allowance does not exceed it.
bool allowance_exceeded(Allowance allowance, Cost growth, Cost base);

#endif
