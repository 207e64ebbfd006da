// `trend`: a history, and its table and chart.
#ifndef CALLSIFT_REPORT_TREND_TREND_H
#define CALLSIFT_REPORT_TREND_TREND_H

#include "../tables.h"
#include "callsift/view/history.h"

struct Trend {
    Report *report;
    const TrendOptions *options;
    StringList labels;
    History history;
    const char *benchmark;   // the one that is being added, or NULL
    const char *first_error; // the reason, for the first run that could not be added

    // For the moments of one run
    bool is_within_run;
    bool *has_functions; // by moment: more than its total is known
    bool has_any;        // some moment had what the filter is about
    const char *command, *time_unit;
    Cost *times; // by moment; NULL for dumps
};

// The names of a result's events.
StringList trend_events(Arena *arena, const Result *result);

static inline const char *trend_string(const Trend *trend, NameId name)
{
    return name == ID_NONE ? NULL : names_string(&trend->history.names, name);
}

// "+10.8% at v5.5.0, in sweep"; NULL if the series never changed.
const char *trend_describe_step(const Trend *trend, const Series *series);

// `rows` are series, in their order.
void trend_write_table(const Trend *trend, const IdList *rows);
void trend_write_chart(const Trend *trend, const IdList *rows);

#endif
