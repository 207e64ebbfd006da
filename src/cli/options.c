#include "options.h"

enum {
    FOR_TABLES = FOR_TOP | FOR_CALLS | FOR_LIST | FOR_DIFF,
    FOR_FILTERS = FOR_TOP | FOR_CALLS | FOR_LIST | FOR_TOTAL | FOR_DIFF,
    FOR_PICTURES = FOR_FLAME | FOR_GRAPH,
    FOR_COMPARING = FOR_DIFF | FOR_CALLS | FOR_LIST | FOR_FLAME,
    FOR_READERS = FOR_ANNOTATE | FOR_FILTERS | FOR_MERGE | FOR_PICTURES,
    FOR_ALL = FOR_READERS | FOR_COMPLETIONS,
};

#define IN(field) offsetof(Settings, field)

// clang-format off
const Option OPTIONS[] = {
    {"show", 0, TAKES_STRING, "EVENTS", FOR_ANNOTATE | FOR_FILTERS, IN(common.show),
     "the events to show, separated by commas"},
    {"show", 0, TAKES_STRING, "EVENT", FOR_PICTURES, IN(common.show),
     "the event to draw"},
    {"sort", 0, TAKES_STRING, "EVENTS", FOR_ANNOTATE, IN(common.sort),
     "sort by these; each may have a threshold, as in Ir:90"},
    {"sort", 0, TAKES_STRING, "EVENT", FOR_TABLES, IN(common.sort),
     "sort by this event, not by the first shown"},
    {"inclusive", 0, TAKES_YES_NO, "yes|no", FOR_ANNOTATE, IN(classic.inclusive),
     "go by cost with callees included (no)"},
    {"inclusive", 0, TAKES_YES_NO, "yes|no", FOR_TOP, IN(top.inclusive),
     "sort by cost with callees included (no)"},
    {"inclusive", 0, TAKES_YES_NO, "yes|no", FOR_DIFF, IN(diff.inclusive),
     "compare by cost with callees included (no)"},
    {"by", 0, TAKES_CHOICE, "function|file|object|line|part|thread|process", FOR_TOP, IN(top.by),
     "what a row is (function)"},
    {"by", 0, TAKES_CHOICE, "function|file|object|line|part", FOR_DIFF, IN(diff.by),
     "what a row is (function)"},
    {"rows", 0, TAKES_NUMBER, "N", FOR_TABLES, IN(common.rows),
     "show N rows; 0 is all (25 on a terminal)"},

    {"threshold", 0, TAKES_PERCENT, "PCT", FOR_ANNOTATE, IN(classic.threshold),
     "stop once the rows reach this share (99)"},
    {"show-percs", 0, TAKES_YES_NO, "yes|no", FOR_ANNOTATE, IN(classic.show_percents),
     "show a percentage beside each count (yes)"},
    {"tree", 0, TAKES_CHOICE, "none|caller|calling|both", FOR_ANNOTATE, IN(classic.tree),
     "list callers, callees or both with each row (none)"},
    {"auto", 0, TAKES_YES_NO, "yes|no", FOR_ANNOTATE, IN(classic.auto_annotate),
     "annotate the source of every row shown (yes)"},
    {"context", 0, TAKES_NUMBER, "N", FOR_ANNOTATE, IN(classic.context),
     "lines of source around those with costs (8)"},
    {"context", 0, TAKES_NUMBER, "N", FOR_LIST, IN(list.context),
     "lines of source around those with costs (3)"},
    {"asm", 0, TAKES_NOTHING, NULL, FOR_LIST, IN(list.assembly),
     "show instructions and jumps instead of source"},
    {"include", 'I', TAKES_STRINGS, "DIR", FOR_ANNOTATE | FOR_LIST, IN(common.search.directories),
     "also look for source under DIR"},
    {"path-map", 0, TAKES_MAPPINGS, "OLD=NEW", FOR_ANNOTATE | FOR_COMPARING, IN(common.search.path_maps),
     "read paths that start with OLD as starting with NEW"},

    {"match", 0, TAKES_PATTERNS, "RE", FOR_FILTERS, IN(common.filter.match),
     "keep only functions whose name, file or object matches"},
    {"ignore", 0, TAKES_PATTERNS, "RE", FOR_FILTERS, IN(common.filter.ignore),
     "drop functions whose name, file or object matches"},
    {"hide", 0, TAKES_PATTERNS, "RE", (FOR_FILTERS | FOR_PICTURES) & ~FOR_LIST, IN(common.filter.hide),
     "charge matching functions to their callers"},
    {"root", 0, TAKES_STRING, "FUNCTION", FOR_TOTAL | FOR_DIFF, IN(common.filter.root),
     "take this function's inclusive cost as the total"},
    {"root", 0, TAKES_STRING, "FUNCTION", FOR_PICTURES, IN(common.filter.root),
     "draw only this function and what it calls"},
    {"leaf", 0, TAKES_STRING, "FUNCTION", FOR_GRAPH, IN(common.filter.leaf),
     "draw only what leads to this function"},
    {"depth", 0, TAKES_NUMBER, "N", FOR_CALLS, IN(calls.depth),
     "follow calls N levels far (1)"},
    {"depth", 0, TAKES_NUMBER, "N", FOR_GRAPH, IN(graph.depth),
     "follow calls only N levels far"},

    {"vs", 0, SPLITS_OPERANDS, NULL, FOR_DIFF, IN(versus),
     "stands between the old and the new profiles"},
    {"fail-total", 0, TAKES_STRINGS, "[EVENT:]LIMIT", FOR_DIFF, IN(diff.fail_total),
     "exit 1 if the total grows by more, as 2% or 5000"},
    {"fail-drop", 0, TAKES_STRINGS, "[EVENT:]LIMIT", FOR_DIFF, IN(diff.fail_drop),
     "exit 1 if the total falls by more"},
    {"fail-above", 0, TAKES_STRINGS, "[EVENT:]COUNT", FOR_DIFF, IN(diff.fail_above),
     "exit 1 if the new total is above this"},
    {"fail-inclusive", 0, TAKES_STRINGS, "FUNCTION=[EVENT:]LIMIT", FOR_DIFF, IN(diff.fail_inclusive),
     "exit 1 if its inclusive cost grows by more"},
    {"fail-calls", 0, TAKES_STRINGS, "FUNCTION=LIMIT", FOR_DIFF, IN(diff.fail_calls),
     "exit 1 if the calls to it grow by more"},
    {"fail-function", 0, TAKES_STRINGS, "[EVENT:]LIMIT", FOR_DIFF, IN(diff.fail_function),
     "exit 1 if any function's self cost grows by more"},
    {"noise", 0, TAKES_STRING, "N", FOR_DIFF, IN(diff.noise),
     "growth that no function fails for (0.1% of the total)"},
    {"rename", 0, TAKES_RULES, "s/RE/TEXT/", FOR_COMPARING, IN(common.renames),
     "rewrite function names before pairing them"},
    {"compact", 0, TAKES_NOTHING, NULL, FOR_MERGE, IN(compact),
     "keep only functions and calls, as a small baseline"},

    {"base", 0, TAKES_STRINGS, "FILE", FOR_CALLS | FOR_LIST, IN(base),
     "show each row's change from this profile"},
    {"base", 0, TAKES_STRINGS, "FILE", FOR_FLAME, IN(base),
     "colour frames by their change from this profile"},
    {"reverse", 0, TAKES_NOTHING, NULL, FOR_FLAME, IN(flame.reverse),
     "put the leaves at the base"},
    {"node-threshold", 0, TAKES_PERCENT, "PCT", FOR_GRAPH, IN(graph.node_threshold),
     "leave out functions below this share (0.5)"},
    {"edge-threshold", 0, TAKES_PERCENT, "PCT", FOR_GRAPH, IN(graph.edge_threshold),
     "leave out calls below this share (0.1)"},

    {"format", 0, TAKES_CHOICE, "text|json|csv|markdown", FOR_FILTERS, IN(format),
     "the form of the output (text)"},
    {"format", 0, TAKES_CHOICE, "svg|folded", FOR_FLAME, IN(flame.format),
     "the form of the output (svg)"},
    {"names", 0, TAKES_CHOICE, "auto|full|short", FOR_FILTERS | FOR_PICTURES, IN(names),
     "shorten long names (auto: on a terminal, in pictures)"},
    {"color", 0, TAKES_CHOICE, "auto|always|never", FOR_ANNOTATE | FOR_FILTERS, IN(colour),
     "colour in tables (auto: on a terminal)"},
    {"output", 'o', TAKES_STRING, "FILE", FOR_ALL, IN(output),
     "write to FILE, whole or not at all"},

    {"part", 0, TAKES_STRING, "PART", FOR_READERS, IN(part),
     "read only the dump with this number or label"},
    {"thread", 0, TAKES_NUMBER, "N", FOR_READERS, IN(load.thread),
     "read only this thread"},
    {"partial", 0, TAKES_NOTHING, NULL, FOR_READERS, IN(load.partial),
     "accept a damaged, unfinished or incomplete run"},
    {"jobs", 0, TAKES_NUMBER, "N", FOR_READERS, IN(jobs),
     "use N threads (the CPUs available)"},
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

void settings_free(Settings *settings)
{
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (option->type == TAKES_PATTERNS || option->type == TAKES_RULES)
            patterns_free((void *)((char *)settings + option->offset));
}
