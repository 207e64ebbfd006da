#include "options.h"

#include "terminal.h"

enum {
    FOR_GATES = FOR_DIFF | FOR_CHECK,
    FOR_RECORDERS = FOR_RECORD | FOR_CHECK,
    FOR_RANKERS = FOR_TOP | FOR_BROWSE,
    FOR_TABLES = FOR_RANKERS | FOR_CALLS | FOR_LIST | FOR_GATES,
    FOR_COUNTERS = FOR_TABLES | FOR_TOTAL | FOR_TREND,
    FOR_PICTURES = FOR_FLAME | FOR_GRAPH | FOR_TREE,
    FOR_RESULTS = FOR_COUNTERS | FOR_PICTURES,
    FOR_VIEWERS = FOR_RESULTS & ~(FOR_GATES | FOR_TREND),
    FOR_READERS = FOR_ANNOTATE | FOR_MERGE | FOR_RESULTS,
    FOR_ALL = FOR_READERS | FOR_RECORD | FOR_COMPLETIONS,
};

enum { MOST_JOBS = 64 };

#define IN(field) offsetof(Settings, field)

// clang-format off
const Option OPTIONS[] = {
    {"", .help = "The old side"},
    {"against", 0, TAKES_STRING, "REF", FOR_CHECK, IN(check.against),
     "build and record the merge base with this commit", ONCE},
    {"accept", 0, TAKES_NOTHING, NULL, FOR_CHECK, IN(check.accept),
     "make this run the baseline"},
    {"baseline", 0, TAKES_STRING, "DIR", FOR_CHECK, IN(check.baseline),
     "where the baseline is (baseline, beside SUITE)", ONCE},
    {"keep", 0, TAKES_STRING, "DIR", FOR_CHECK, IN(check.keep),
     "keep the new profiles in DIR"},
    {"patch", 0, TAKES_STRING, "FILE", FOR_DIFF, IN(patch),
     "find the cause in this unified diff of the source", ONCE},

    {"", .help = "Limits"},
    {"fail-total", 0, TAKES_LIMITS, "[EVENT:]LIMIT", FOR_GATES, IN(diff.limits),
     "exit 1 if the total grows by more, as 2%, 5000 or none"},
    {"fail-function", 0, TAKES_LIMITS, "[EVENT:]LIMIT", FOR_GATES, IN(diff.limits),
     "exit 1 if any function's self cost grows by more"},
    {"fail-inclusive", 0, TAKES_LIMITS, "FUNCTION=[EVENT:]LIMIT", FOR_GATES, IN(diff.limits),
     "exit 1 if its inclusive cost grows by more"},
    {"fail-calls", 0, TAKES_LIMITS, "FUNCTION=LIMIT", FOR_GATES, IN(diff.limits),
     "exit 1 if the calls to it grow by more"},
    {"fail-above", 0, TAKES_LIMITS, "[EVENT:]COUNT", FOR_GATES, IN(diff.limits),
     "exit 1 if the new total is above this"},
    {"fail-drop", 0, TAKES_LIMITS, "[EVENT:]LIMIT", FOR_GATES, IN(diff.limits),
     "exit 1 if the total falls by more"},
    {"fail-stale", 0, TAKES_LIMITS, "[EVENT:]LIMIT", FOR_GATES, IN(diff.limits),
     "ask for --accept after a larger fall (as --fail-total)"},
    {"noise", 0, TAKES_STRING, "N", FOR_GATES, IN(diff.noise),
     "growth that no function fails for (0.1% of the total)", ONCE},
    {"each", 0, TAKES_STRINGS, "PATTERN", FOR_GATES, IN(diff.each),
     "judge each function that matches, as BM_*, by itself"},
    {"suite", 0, TAKES_STRING, "FILE", FOR_DIFF, IN(suite),
     "take each benchmark's options from this suite file", ONCE},

    {"", .help = "What to show"},
    {"rows", 'n', TAKES_NUMBER, "N", (FOR_TABLES & ~FOR_BROWSE) | FOR_TREND, IN(common.rows),
     "show N rows; 0 is all (25 on a terminal)"},
    {"rows", 'n', TAKES_NUMBER, "N", FOR_BROWSE, IN(common.rows),
     "list only the first N functions or lines"},
    {"rows", 'n', TAKES_NUMBER, "N", FOR_TREE, IN(common.rows),
     "show the N costliest rows"},
    {"inclusive", 0, TAKES_YES_NO, "yes|no", FOR_ANNOTATE, IN(classic.inclusive),
     "go by cost with callees included (no)"},
    {"inclusive", 0, TAKES_YES_NO, "yes|no", FOR_RANKERS, IN(show.inclusive),
     "sort by cost with callees included (no)"},
    {"inclusive", 0, TAKES_YES_NO, "yes|no", FOR_GATES, IN(diff.inclusive),
     "compare by cost with callees included (no)"},
    {"by", 0, TAKES_CHOICE, "function|file|object|line|part|thread|process", FOR_RANKERS, IN(show.by),
     "what a row is (function)"},
    {"by", 0, TAKES_CHOICE, "function|file|object|line|part", FOR_GATES, IN(diff.by),
     "what a row is (function)", ONCE},
    {"by", 0, TAKES_CHOICE, "benchmark|function", FOR_TREND, IN(trend.by),
     "what a row is (benchmark)"},
    {"show", 0, TAKES_STRING, "EVENTS", FOR_ANNOTATE | FOR_COUNTERS, IN(common.show),
     "the events to show, separated by commas"},
    {"show", 0, TAKES_STRING, "EVENT", FOR_PICTURES, IN(common.show),
     "the event to show"},
    {"sort", 0, TAKES_STRING, "EVENTS", FOR_ANNOTATE, IN(common.sort),
     "sort by these; each may have a threshold, as in Ir:90"},
    {"sort", 0, TAKES_STRING, "EVENT", FOR_TABLES, IN(common.sort),
     "sort by this event, or by calls"},
    {"base", 0, TAKES_STRINGS, "FILE", FOR_VIEWERS, IN(base),
     "show the changes from this older profile"},
    {"vs", 0, SPLITS_OPERANDS, NULL, FOR_DIFF, IN(versus),
     "stands between the old and the new profiles"},
    {"threshold", 0, TAKES_PERCENT, "PCT", FOR_ANNOTATE, IN(classic.threshold),
     "stop once the rows reach this share (99)"},
    {"tree", 0, TAKES_CHOICE, "none|caller|calling|both", FOR_ANNOTATE, IN(classic.tree),
     "list callers, callees or both with each row (none)"},
    {"auto", 0, TAKES_YES_NO, "yes|no", FOR_ANNOTATE, IN(classic.auto_annotate),
     "annotate the source of every row shown (yes)"},
    {"depth", 0, TAKES_NUMBER, "N", FOR_CALLS, IN(show.depth),
     "follow calls N levels far (1)"},
    {"depth", 0, TAKES_NUMBER, "N", FOR_GRAPH | FOR_TREE, IN(show.depth),
     "follow calls only N levels far"},
    {"min", 0, TAKES_PERCENT, "PCT", FOR_TREE, IN(show.least),
     "leave out rows below this share (1)"},
    {"min", 0, TAKES_PERCENT, "PCT", FOR_LIST, IN(show.least),
     "fold inlined files below this share (1)"},
    {"reverse", 0, TAKES_NOTHING, NULL, FOR_TREE, IN(show.reverse),
     "begin where the cost is, and go on to the callers"},
    {"reverse", 0, TAKES_NOTHING, NULL, FOR_FLAME, IN(show.reverse),
     "put the leaves at the base"},
    {"context", 0, TAKES_NUMBER, "N", FOR_ANNOTATE, IN(classic.context),
     "lines of source around those with costs (8)"},
    {"context", 0, TAKES_NUMBER, "N", FOR_LIST, IN(show.context),
     "lines of source around those with costs (3)"},
    {"asm", 0, TAKES_NOTHING, NULL, FOR_LIST, IN(show.assembly),
     "show instructions and jumps instead of source"},
    {"show-percs", 0, TAKES_YES_NO, "yes|no", FOR_ANNOTATE, IN(classic.show_percents),
     "show a percentage beside each count (yes)"},
    {"node-threshold", 0, TAKES_PERCENT, "PCT", FOR_GRAPH, IN(show.node_threshold),
     "leave out functions below this share (0.5)"},
    {"edge-threshold", 0, TAKES_PERCENT, "PCT", FOR_GRAPH, IN(show.edge_threshold),
     "leave out calls below this share (0.1)"},
    {"compact", 0, TAKES_NOTHING, NULL, FOR_MERGE, IN(compact),
     "keep only functions and calls, as a small baseline"},

    {"", .help = "Filters"},
    {"mine", 0, TAKES_ANY_PATTERNS, "RE", FOR_RESULTS, IN(common.filter.only),
     "charge libraries to your own code, or to what matches"},
    {"root", 0, TAKES_STRING, "FUNCTION", FOR_RESULTS, IN(common.filter.root),
     "count only what runs inside this function", ONCE},
    {"leaf", 0, TAKES_STRING, "FUNCTION", FOR_RESULTS, IN(common.filter.leaf),
     "count only the paths that reach this function", ONCE},
    {"hide", 0, TAKES_PATTERNS, "RE", FOR_RESULTS, IN(common.filter.hide),
     "charge matching functions to their callers"},
    {"match", 0, TAKES_PATTERNS, "RE", FOR_RESULTS, IN(common.filter.match),
     "keep only functions whose name, file or object matches"},
    {"ignore", 0, TAKES_PATTERNS, "RE", FOR_RESULTS, IN(common.filter.ignore),
     "drop functions whose name, file or object matches"},
    {"own", 0, TAKES_PATTERNS, "RE", FOR_RESULTS, IN(common.filter.own),
     "as --mine, and matching code is yours too"},

    {"", .help = "Recording"},
    {"build", 0, TAKES_STRING, "COMMAND", FOR_CHECK, IN(build),
     "run this in a shell first, in the suite's folder"},
    {"heap", 0, TAKES_NOTHING, NULL, FOR_RECORD, IN(record.heap),
     "record allocations with DHAT, in place of instructions"},
    {"heap", 0, TAKES_NOTHING, NULL, FOR_CHECK, IN(record.heap),
     "record allocations too, for limits as peakB:5%"},
    {"stacks", 0, TAKES_ANY_COUNT, "N", FOR_RECORD, IN(record.callers),
     "record whole stacks, or N callers of each function (6)"},
    {"stacks", 0, TAKES_ANY_COUNT, "N", FOR_CHECK, IN(record.callers),
     "record whole stacks, or N callers of each function (0)"},
    {"cache", 0, TAKES_NOTHING, NULL, FOR_RECORDERS, IN(record.cache),
     "simulate caches and branch prediction too"},
    {"stable", 0, TAKES_NOTHING, NULL, FOR_RECORDERS, IN(record.stable),
     "make counts repeat anywhere (check always does)"},
    {"env", 0, TAKES_STRINGS, "NAME[=VALUE]", FOR_RECORDERS, IN(record.environment),
     "give the program this variable"},
    {"expect-exit", 0, TAKES_NUMBER, "N", FOR_RECORDERS, IN(record.expected_exit),
     "the exit status that is no failure (0)"},
    {"timeout", 0, TAKES_SECONDS, "SECONDS|none", FOR_RECORD, IN(record.timeout),
     "stop the program after this long (none)"},
    {"timeout", 0, TAKES_SECONDS, "SECONDS|none", FOR_CHECK, IN(record.timeout),
     "stop a benchmark after this long (1800)"},
    {"chdir", 0, TAKES_STRING, "DIR", FOR_RECORDERS, IN(record.directory),
     "run the program in this folder"},
    {"single-process", 0, TAKES_NOTHING, NULL, FOR_RECORDERS, IN(record.single_process),
     "leave child processes out"},
    {"valgrind", 0, TAKES_STRINGS, "OPTION", FOR_RECORDERS, IN(record.valgrind),
     "pass this option on to Valgrind"},

    {"", .help = "Output"},
    {"output", 'o', TAKES_STRING, "FILE", FOR_ALL & ~(FOR_RECORD | FOR_BROWSE), IN(output),
     "write to FILE, whole or not at all"},
    {"output", 'o', TAKES_STRING, "FILE", FOR_RECORD, IN(output),
     "the profile to write (callgrind.out.PID)"},
    {"format", 0, TAKES_CHOICE, "text|json|csv|markdown", (FOR_COUNTERS & ~(FOR_TREND | FOR_BROWSE)) | FOR_TREE, IN(format),
     "the form of the output (text)"},
    {"format", 0, TAKES_CHOICE, "text|json|csv|markdown|svg", FOR_TREND, IN(format),
     "the form of the output (text)"},
    {"format", 0, TAKES_CHOICE, "svg|folded", FOR_FLAME, IN(show.flame_format),
     "the form of the output (svg)"},
    {"names", 0, TAKES_CHOICE, "auto|full|short", FOR_RESULTS, IN(names),
     "shorten long names (auto: on a terminal, in pictures)"},
    {"color", 0, TAKES_CHOICE, "auto|always|never", FOR_ANNOTATE | FOR_COUNTERS | FOR_TREE, IN(colour),
     "colour in tables (auto: on a terminal)"},

    {"", .help = "Names and source"},
    {"inlines", 0, TAKES_NOTHING, NULL, FOR_RESULTS, IN(common.inlines),
     "show inlined functions as functions"},
    {"demangle", 0, TAKES_NOTHING, NULL, FOR_READERS, IN(common.demangle),
     "pass mangled names through c++filt"},
    {"rename", 0, TAKES_RULES, "s/RE/TEXT/", FOR_RESULTS, IN(common.renames),
     "rewrite function names; equal ones are one function"},
    {"include", 'I', TAKES_STRINGS, "DIR", FOR_ANNOTATE | FOR_VIEWERS | FOR_DIFF | FOR_TREND, IN(common.search.directories),
     "also look for source and objects under DIR"},
    {"path-map", 0, TAKES_MAPPINGS, "OLD=NEW", FOR_ANNOTATE | FOR_RESULTS, IN(common.search.path_maps),
     "read paths that start with OLD as starting with NEW"},
    {"symbols", 0, TAKES_STRINGS, "FILE", FOR_ANNOTATE | FOR_MERGE | FOR_VIEWERS | FOR_DIFF, IN(symbols),
     "name stripped functions from FILE; or twice, old first"},

    {"", .help = "Input"},
    {"part", 0, TAKES_STRING, "PART", FOR_READERS, IN(part),
     "read only the dump with this number or label", ONCE_FOR_EACH_SIDE},
    {"thread", 0, TAKES_NUMBER, "N", FOR_READERS, IN(thread),
     "read only this thread", ONCE_FOR_EACH_SIDE},
    {"partial", 0, TAKES_NOTHING, NULL, FOR_READERS, IN(partial),
     "accept a damaged, unfinished or incomplete run"},
    {"jobs", 0, TAKES_NUMBER, "N", FOR_READERS & ~FOR_CHECK, IN(jobs),
     "use N threads (the CPUs available)"},
    {"jobs", 0, TAKES_NUMBER, "N", FOR_CHECK, IN(jobs),
     "record N benchmarks at a time (the CPUs available)"},

    {"", .help = "Help"},
    {"help", 'h', TAKES_NOTHING, NULL, FOR_ALL, IN(help),
     "show this help"},
    {"version", 0, TAKES_NOTHING, NULL, FOR_ALL, IN(version),
     "show the version"},
};
// clang-format on

const size_t OPTION_COUNT = COUNT_OF(OPTIONS);

Settings settings_default(void)
{
    return (Settings){.classic = {.show_percents = true, .auto_annotate = true}};
}

// Settles which side each --part and --thread of `diff` is for. Those before --vs serve the new
// side too, unless it has its own. Those after all operands serve the old side too, in the same
// way.
static void split_sides(Settings *settings)
{
    Settings *new = settings->new_side;
    if (!new)
        return;
    for (Id i = 0; i < new->given.count; i++) {
        const bool is_part = string_equal(new->given.items[i].option->name, "part");
        if (new->given.items[i].operands_before < settings->operands.count)
            continue;
        if (is_part && !settings->part)
            settings->part = new->part;
        if (!is_part && !settings->thread.given)
            settings->thread = new->thread;
    }
    if (!new->part)
        new->part = settings->part;
    if (!new->thread.given)
        new->thread = settings->thread;
}

unsigned settings_jobs(const Settings *settings)
{
    return settings->jobs.given ? (unsigned)MIN(settings->jobs.number, MOST_JOBS)
                                : processor_count();
}

bool settings_have(const Settings *settings, const char *option)
{
    for (Id i = 0; i < settings->given.count; i++)
        if (string_equal(settings->given.items[i].option->name, option))
            return true;
    return false;
}

bool settings_complete(Settings *settings, Error *error)
{
    if (settings->jobs.given && settings->jobs.number == 0)
        return FAIL(error, "--jobs takes a number from 1 up");
    settings->common.search.output = settings_name_output(settings) ? settings->output : NULL;
    settings->common.filter.mine =
        settings_have(settings, "mine") || settings_have(settings, "own");
    settings->trend.as_chart = settings->format == FORMAT_CHART;
    settings->diff.accepts_incomplete = settings->partial;
    split_sides(settings);
    const Settings *new = settings->new_side ? settings->new_side : settings;
    settings->diff.chose_subset =
        (settings->part || settings->thread.given || settings->diff.by == BY_PART) &&
        !settings->part == !new->part && settings->thread.given == new->thread.given;
    return true;
}

void settings_free(Settings *settings)
{
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (option_has_patterns(option))
            patterns_free((void *)((char *)settings + option->offset));
}
