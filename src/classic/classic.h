// The report that stands in for callgrind_annotate. Scripts depend on its bytes.
#ifndef CALLSIFT_CLASSIC_CLASSIC_H
#define CALLSIFT_CLASSIC_CLASSIC_H

#include "callsift/output/escape.h"
#include "callsift/report/report.h"
#include "fragments.h"

typedef struct {
    MetricId metric;
    const char *threshold; // as typed
    double percent;
} SortKey;

typedef struct {
    NameId file;       // ID_NONE if the profile knows nothing of it
    const char *typed; // NULL unless the user named it
    SourceFile source;
} ChosenFile;

typedef struct {
    Report *report;
    Writer *out;
    const ClassicOptions *options;
    const Profile *profile;
    Metrics metrics;
    IdList shown;
    VECTOR(SortKey) sort;
    bool prints_all; // --threshold=100
    FragmentRows rows;
    IdList printed_files; // of the rows printed, in their order
    VECTOR(ChosenFile) chosen;
} Classic;

// For a thread that writes one piece of the report.
static inline Classic classic_writing_to(const Classic *classic, Writer *out)
{
    Classic copy = *classic;
    copy.out = out;
    return copy;
}

// ---- layout.c

// For each shown event, the widest of its counts in a block of the report.
typedef struct {
    Cost highest[MAX_EVENTS], lowest[MAX_EVENTS];
    size_t widths[MAX_EVENTS];
} Columns;

void columns_start(const Classic *classic, Columns *columns);
void columns_measure(const Classic *classic, Columns *columns, const Cost *costs);
void columns_settle(const Classic *classic, Columns *columns);

void classic_write_rule(const Classic *classic);
void classic_write_titles(const Classic *classic, const Columns *columns);

// The counts and the space after them. NULL stands for a row of dots.
void classic_write_costs(const Classic *classic, const Columns *columns, const Cost *costs);

// A block of one row, such as PROGRAM TOTALS.
void classic_write_total(const Classic *classic, const Cost *costs, const char *label);

void classic_write_row_name(const Classic *classic, RowId row);

// The row's object, if it has one, and the end of the line.
void classic_write_row_end(const Classic *classic, RowId row);

// A dot sorts just below 0.
static inline Cost classic_sort_value(Cost cost)
{
    return cost == COST_ABSENT ? -1 : cost;
}

// By the sort events, highest first.
int classic_compare_costs(const Classic *classic, const Cost *a, const Cost *b);

// ---- calls.c

typedef enum { LIST_CALLERS, LIST_CALLEES, LIST_UNDER_SOURCE } CallList;

// Writes a line for each pair among the calls. The order is by the pairs' costs in `ranks`, which
// may hold more calls than these; or by their own, if it is NULL.
void classic_write_calls(const Classic *classic, const Columns *columns, const Id *calls,
                         uint32_t count, CallList list, const CallSums *ranks);

// ---- files.c

bool classic_choose_user_files(Classic *classic);

// Chooses the files of the rows that were printed. Returns those that are not to be found.
IdList classic_choose_printed_files(Classic *classic);

// ---- table.c and annotate.c

void classic_write_table(Classic *classic);
bool classic_write_sources(Classic *classic);

#endif
