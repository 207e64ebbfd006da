// The reports, one for each command. Each asks view/ and writes the answer. It returns false after
// setting report->error, and then has written nothing. NAME_needs gives the Keep flags that the
// profile must at least be read with. A string among the options is NULL if it was not given.
#ifndef CALLSIFT_REPORT_REPORT_H
#define CALLSIFT_REPORT_REPORT_H

#include "callsift/output/table.h"
#include "callsift/symbols/patch.h"
#include "callsift/symbols/source.h"
#include "callsift/view/result.h"

// The options that several commands share.
typedef struct {
    const char *show, *sort;
    Optional rows;
    Filter filter;
    SourceSearch search;
    Patterns renames;
    bool demangle, inlines;
} CommonOptions;

typedef struct {
    Arena *arena;
    const CommonOptions *common;
    Writer *out;
    Style style;
    Warnings *warnings;
    Error *error;
    bool over_limit;     // set by diff
    StringList problems; // errors that did not keep it from reporting the rest
} Report;

// ---- The classic report

typedef enum { TREE_NONE, TREE_CALLER, TREE_CALLING, TREE_BOTH } Tree;

typedef struct {
    const char *threshold;
    bool inclusive, show_percents, auto_annotate;
    unsigned tree; // Tree
    Optional context;
    StringList sources;
} ClassicOptions;

unsigned classic_needs(const ClassicOptions *options);
bool classic_report(Report *report, const ClassicOptions *options, const Profile *profile);

// ---- The commands that show one profile

typedef enum { FLAME_SVG, FLAME_FOLDED } FlameFormat;

// Each command heeds those that are its own.
typedef struct {
    const char *pattern;
    unsigned by; // GroupBy
    bool inclusive, reverse, assembly;
    Optional depth, context;
    const char *least, *node_threshold, *edge_threshold; // percentages
    unsigned flame_format;                               // FlameFormat
    bool has_base;
} ShowOptions;

// The value of one of those percentages, which the command line has checked.
static inline double percent_or(const char *typed, double usual)
{
    if (typed)
        percent_parse(text_of(typed), &usual);
    return usual;
}

// A `base` that is not NULL is an older profile to show the changes from.
typedef struct {
    unsigned (*needs)(const Report *report, const ShowOptions *options);
    bool (*report)(Report *report, const ShowOptions *options, const Profile *base,
                   const Profile *profile);
} Viewer;

extern const Viewer TOP_VIEWER, CALLS_VIEWER, LIST_VIEWER, TREE_VIEWER, TOTAL_VIEWER, FLAME_VIEWER,
    GRAPH_VIEWER;

// What `record` says of a new profile, which was read with KEEP_CALLS. `program` is the real path
// of what was run, or NULL.
bool recorded_report(Report *report, const Profile *profile, const char *program);

// ---- merge, which writes all that the profile has kept

unsigned merge_needs(bool compact);
bool merge_report(Report *report, const Profile *profile);

// What a baseline says of itself, so that the options which chose its costs will choose them again.
typedef struct {
    const char *suite, *label;
    const char *command; // of the whole run, or NULL for the profile's own
    Optional part, thread;
    bool has_siblings; // the run's other labels are in the same file
    bool is_sequel;    // and one of them came before
} MergeHeading;

void merge_write(Writer *out, const Profile *profile, const MergeHeading *heading);

// ---- diff

// One --fail option.
typedef struct {
    const char *option, *value; // such as "fail-total" and "D1mr:5%"
    unsigned layer; // it replaces those of lower layers with the same option, event and function
} GivenLimit;

typedef VECTOR(GivenLimit) GivenLimits;

// Where to learn of the edits between the sides, and how to link to them. All zeros will do.
typedef struct {
    const Patch *patch;  // or NULL
    bool is_given;       // by the user, so it serves in place of the hashes of the source
    StringList folders;  // more places to look for source in
    const char *address; // of the project's top folder on the web, with a final slash; or NULL
    const char *project; // the real path of that folder
    const char *start;   // and of the one that relative paths start from
} EditOptions;

// Loads both sides again with their lines, and maybe with their inlined calls apart, which only
// causes need. It gives the profiles by side, or NULL if they would tell no more.
typedef struct {
    const Profile *(*load)(void *context, bool with_inlines);
    void *context;
} Closeup;

typedef struct {
    unsigned by; // GroupBy
    bool inclusive;
    EditOptions edits;
    GivenLimits limits;
    const char *noise;
    bool accepts_incomplete; // --partial
    bool chose_subset;       // --part or --thread
    bool has_baseline;       // the old side is one that `check --accept` stores
    bool is_beside_whole;    // it is one label of a run that is also judged whole
    bool is_against_commit;  // the old side was built just now, so nothing can be accepted
    bool is_repeat;          // both sides are one build, which may differ by half of each limit
    bool is_of_heap;         // beside a run's instructions; the root may allocate nothing
    StringList each;         // patterns for the functions that are benchmarks of their own
    StringList set_aside; // functions, by their whole names, whose inclusive cost the total lacks
} DiffOptions;

bool diff_has_limits(const DiffOptions *options);

unsigned diff_needs(const DiffOptions *options, const Style *style, int side);
bool diff_report(Report *report, const DiffOptions *options, const Profile *old, const Profile *new,
                 Closeup closeup);

// Fails if there are limits, and the profiles are not fit for them.
bool diff_admit(const Report *report, const DiffOptions *options, const Profile *old,
                const Profile *new);

// Fails where a comparison of the profile with itself would.
bool diff_rehearse(const Report *report, const DiffOptions *options, const Profile *profile);

// Fails if a limit is misspelled, which needs no profile to tell.
bool diff_check_limits(Arena *arena, const DiffOptions *options, Error *error);

// A diff of two folders or of the dumps of two runs, fed one benchmark at a time.
typedef struct Suite Suite;
Suite *suite_begin(Report *report);

typedef struct {
    const char *name;
    const char *part; // the label of the dumps that the profiles hold, or NULL
    const CommonOptions *common;
    const DiffOptions *options;
    const Profile *old, *new; // either may be NULL
    Closeup closeup;
} SuiteItem;

// If the profiles cannot be compared, that is reported with the others. False for a label beside
// its whole run that the filter leaves nothing of, which is not added.
bool suite_add(Suite *suite, const SuiteItem *item);

// Whether the parts of a run came or went.
typedef struct {
    bool has_new, has_missing;
    StringList new_work; // under --each, the functions that hold all that the new ones add
} PartChanges;

// Adds each function that the options make a benchmark of its own. Fails if a pattern matches none.
bool suite_add_each(Suite *suite, const SuiteItem *item, PartChanges *changes);

// For a comparison of two runs of one build: how they differ by too much; or NULL.
const char *suite_describe_unsteady(const Suite *suite);

// For a benchmark that could not be read. Takes report->error.
void suite_add_error(Suite *suite, const char *name);

void suite_add_note(Suite *suite, const char *note);

// Of the benchmark that was added last: by what part of its old total it has fallen.
double suite_last_fall(const Suite *suite);

// Takes back the row that was added last under that name, unless it is an error.
void suite_withdraw(Suite *suite, const char *name);

// Fails the benchmark of that name, whatever its limits said, until --accept is run.
void suite_demand_accept(Suite *suite, const char *name, const char *reason);

typedef struct {
    const char *accept_command; // for stored baselines: what to run to accept a change
    bool is_excerpt;     // some benchmarks were left out, so a limit's function may be in those
    bool is_expected;    // the options are known to be sound, so errors alone still make a report
    bool may_all_be_new; // and so nothing need have been compared
    const char *verdict; // in place of the usual one, or NULL
    StringList notes;
} SuiteEnding;

bool suite_finish(Suite *suite, SuiteEnding ending);

// ---- trend, fed one profile at a time

typedef enum { TREND_BY_BENCHMARK, TREND_BY_FUNCTION } TrendBy;

typedef struct {
    unsigned by; // TrendBy
    bool as_chart;
} TrendOptions;

enum { TREND_NEEDS = KEEP_CALLS };

typedef struct Trend Trend;

// Fails if the options do not go together.
bool trend_check_options(const Report *report, const TrendOptions *options);

// `labels` name the runs.
Trend *trend_begin(Report *report, const TrendOptions *options, const StringList *labels);

// A run is passed over if it lacks the functions that the filter is about.
typedef enum { RUN_ADDED, RUN_PASSED_OVER, RUN_FAILED } TrendStep;

// The runs of a benchmark come together and in their order. `old` is the last that was added, or
// NULL for the first.
TrendStep trend_add_run(Trend *trend, const char *benchmark, Id run, const Profile *old,
                        const Profile *new);

// A dump or a snapshot.
typedef struct {
    uint64_t number;
    const char *label; // NULL if it has none
    bool is_wanted;    // it is still to be read by itself, and given to trend_add_moment
} Moment;

typedef VECTOR(Moment) Moments;

// In place of trend_begin, for the moments of one run that was read with KEEP_PARTS. NULL on
// failure.
Trend *trend_begin_moments(Report *report, const TrendOptions *options, const Profile *profile,
                           Moments *moments);
bool trend_add_moment(Trend *trend, Id index, const Profile *profile);

bool trend_finish(Trend *trend);

#endif
