// Every command but the classic report and merge starts here.
#ifndef CALLSIFT_REPORT_OPEN_H
#define CALLSIFT_REPORT_OPEN_H

#include "callsift/report/report.h"

#define ALL_DROPPED "--match and --ignore leave no function: all are gone, inlined or renamed"

// Opens the result that the common options ask for, and warns of what the filter could not do.
// `old` may be NULL. Returns NULL on failure; the error has `is_absence` if the filter left no
// function.
const Result *report_open(const Report *report, const Profile *old, const Profile *new,
                          Needs needs);

// For a report that has no place for a ratio.
bool report_refuse_ratios(const Report *report, const Result *result);

// For one whose rows have no calls to divide by, or to sort by.
bool report_refuse_calls(const Report *report, const Result *result);

// Refuses negative costs in the sort event, which no picture or tree can show.
bool report_check_drawable(const Report *report, const Result *result);

// Refuses a profile that records no calls, which `what` needs. The profile may be NULL.
bool report_require_calls(const Report *report, const Profile *profile, const char *what);

// Warns, if a profile records no calls, that inclusive costs are only self costs.
void report_warn_of_inclusive(const Report *report, const Result *result);

#endif
