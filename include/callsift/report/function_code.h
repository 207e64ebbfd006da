// What a function's object file adds to its positions, for `list` and the browser.
#ifndef CALLSIFT_REPORT_FUNCTION_CODE_H
#define CALLSIFT_REPORT_FUNCTION_CODE_H

#include "callsift/report/report.h"
#include "callsift/view/listing.h"

// Disassembles the function of a listing. If that cannot be done, `code` is empty and a warning
// says why.
bool function_disassemble(const Report *report, const Listing *listing, NodeId node,
                          Instructions *code);

// The map has a problem only if one of the functions has code from another file.
bool functions_look_up_inlining(const Report *report, const PositionIndex *index,
                                const IdList *nodes, InlineMap *map);

// A sentence for a function that has no source file.
const char *function_explain_no_source(const CallGraph *graph, NodeId node);

#endif
