// `list`: a function's costs and calls beside its source or its code.
#ifndef CALLSIFT_REPORT_LIST_LIST_H
#define CALLSIFT_REPORT_LIST_LIST_H

#include "../tables.h"

typedef struct {
    const Report *report;
    const Result *result;
    const ShowOptions *options;
    SourceCache sources;
    Document document;
    Found found;
    BoundSet seen;

    // The function at hand
    Arena arena;
    NodeId node;
    Listing listing;
} Lister;

// rows.c: writes them as a table.
void list_write_rows(Lister *lister, const ListedRows *rows);

// source.c: the function's own file first, then those that were inlined into it.
bool list_source(Lister *lister);

#endif
