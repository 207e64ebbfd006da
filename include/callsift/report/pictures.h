// The flame graph and the call graph.
#ifndef CALLSIFT_REPORT_PICTURES_H
#define CALLSIFT_REPORT_PICTURES_H

#include "callsift/report/report.h"

unsigned picture_needs(const Request *request);

bool graph_report(Report *report, Profile *profile);
bool flame_report(Report *report, Profile *profile);

// The flame graph of `profile`, coloured by how each function has changed since `base`.
bool flame_report_change(Report *report, Profile *base, Profile *profile);

#endif
