// What the command line hands to a report, and the reports themselves. Each returns false after
// setting report->error, and then has written nothing.
#ifndef CALLSIFT_REPORT_REPORT_H
#define CALLSIFT_REPORT_REPORT_H

#include "callsift/analysis/grouping.h"
#include "callsift/output/table.h"

typedef enum { TREE_NONE, TREE_CALLER, TREE_CALLING, TREE_BOTH } Tree;
typedef enum { FLAME_SVG, FLAME_FOLDED } FlameFormat;

// The options as the user gave them. A string is NULL if it was not given.
typedef struct {
    const char *show, *sort;
    bool inclusive;
    unsigned by; // GroupBy
    Optional rows, depth, context;
    StringList match, ignore, hide;
    const char *pattern, *root, *leaf;

    const char *threshold;
    bool show_percents, auto_annotate;
    unsigned tree; // Tree
    StringList sources, include_directories, path_maps;
    bool assembly;

    StringList fail_total, fail_function, renames;
    const char *noise;
    bool accepts_unsound; // --partial or --part
    bool compact;

    unsigned flame_format; // FlameFormat
    bool reverse;
    const char *node_threshold, *edge_threshold;
} Request;

typedef struct {
    Arena *arena;
    const Request *request;
    Writer *out;
    Style style;
    Warnings *warnings;
    Error *error;
    bool over_limit; // set by diff
} Report;

// Each NAME_needs gives the Keep flags that the profile must be read with.
unsigned classic_needs(const Request *request);
bool classic_report(Report *report, Profile *profile);

// Whether the classic report could annotate a file. Most that a profile names are not at hand.
bool classic_wants_lines(const void *report, const char *file);

unsigned top_needs(const Request *request);
bool top_report(Report *report, Profile *profile);

unsigned calls_needs(const Request *request);
bool calls_report(Report *report, Profile *profile);

unsigned list_needs(const Request *request);
bool list_report(Report *report, Profile *profile);

unsigned total_needs(const Request *request);
bool total_report(Report *report, Profile *profile);

unsigned merge_needs(const Request *request);
bool merge_report(Report *report, Profile *profile);

unsigned diff_needs(const Request *request);
bool diff_report(Report *report, Profile *old, Profile *new);

// A diff of two folders, fed one benchmark at a time. Either profile may be NULL.
typedef struct Suite Suite;
Suite *suite_begin(Report *report);
bool suite_add(Suite *suite, const char *name, Profile *old, Profile *new);
bool suite_finish(Suite *suite);

#endif
