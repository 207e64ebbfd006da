#include "commands.h"

// clang-format off
const Command COMMANDS[] = {
    {"annotate", FOR_ANNOTATE, "[PROFILE... [SOURCE...]]",
     "the report of callgrind_annotate (the default)",
     "callsift callgrind.out.1234\n"
     "callsift --inclusive=yes --tree=both --auto=no callgrind.out.*\n",
     run_annotate},
    {"record", FOR_RECORD, "[--] PROGRAM [ARGUMENT...]",
     "the hot spots of a program, and saves its profile",
     "callsift record ./app input.txt\n"
     "callsift record --cache --stable -o app.out -- ./app --fast\n",
     run_record},
    {"top", FOR_TOP, "[PROFILE...]",
     "whole functions by self or inclusive cost",
     "callsift top callgrind.out.1234\n"
     "callsift top --inclusive=yes --ignore='\\.so' callgrind.out.1234\n"
     "callsift top --mine --by=line -n 5 callgrind.out.1234\n"
     "callsift top --root=parse --sort=calls --base=before.out after.out\n"
     "callsift top --by=line --show=Ir,L1m --format=csv callgrind.out.1234\n",
     run_viewer, &TOP_VIEWER},
    {"browse", FOR_BROWSE, "[PROFILE...]",
     "all views of a profile, interactively; ? lists the keys",
     "callsift browse callgrind.out.1234\n"
     "callsift browse --mine --base=before.out after.out\n",
     run_browse},
    {"calls", FOR_CALLS, "PATTERN [PROFILE...]",
     "a function's callers and callees",
     "callsift calls malloc callgrind.out.1234\n"
     "callsift calls --depth=2 '^operator new' callgrind.out.1234\n"
     "callsift calls --base=before.out parse after.out\n",
     run_viewer, &CALLS_VIEWER},
    {"list", FOR_LIST, "PATTERN [PROFILE...]",
     "a function's source or instructions, with costs",
     "callsift list main callgrind.out.1234\n"
     "callsift list --asm parser.c:next callgrind.out.1234\n"
     "callsift list parser.c:120 callgrind.out.1234\n"
     "callsift list --base=before.out parse after.out\n",
     run_viewer, &LIST_VIEWER},
    {"tree", FOR_TREE, "[PROFILE...]",
     "who calls whom as a tree, costliest first",
     "callsift tree --mine callgrind.out.1234\n"
     "callsift tree --root=parse --depth=3 --min=5 callgrind.out.1234\n"
     "callsift tree --leaf=malloc --reverse callgrind.out.1234\n"
     "callsift tree --base=before.out after.out\n",
     run_viewer, &TREE_VIEWER},
    {"total", FOR_TOTAL, "[PROFILE...]",
     "the total cost as a bare number",
     "callsift total callgrind.out.1234\n"
     "callsift total --root=main --show=Ir,CEst callgrind.out.1234\n",
     run_viewer, &TOTAL_VIEWER},
    {"diff", FOR_DIFF, "OLD NEW | OLD... --vs NEW...",
     "what changed between two profiles or folders",
     "callsift diff before.out after.out\n"
     "git diff | callsift diff --patch=- before.out after.out\n"
     "callsift diff --root=main --fail-total=2% --fail-drop=30% base.out new.out\n"
     "callsift diff --fail-calls=malloc=0 --format=markdown old/ new/\n",
     run_diff},
    {"check", FOR_CHECK, "SUITE [NAME...]",
     "a suite of benchmarks against a commit or a baseline",
     "callsift check --against=origin/main bench.suite\n"
     "callsift check --accept bench.suite\n"
     "callsift check bench.suite\n"
     "callsift check --keep=profiles bench.suite parse\n",
     run_check},
    {"trend", FOR_TREND, "RUN...",
     "costs over many runs, or over the dumps of one",
     "callsift trend v1.0/ v1.1/ v2.0/\n"
     "callsift trend --by=function monday.out tuesday.out friday.out\n"
     "callsift trend --format=svg massif.out.1234 -o heap.svg\n",
     run_trend},
    {"merge", FOR_MERGE, "[PROFILE...]",
     "the sum of profiles as one Callgrind file",
     "callsift merge callgrind.out.1234* -o whole.out\n"
     "callsift merge --compact callgrind.out.1234 -o baseline.out\n",
     run_merge},
    {"flame", FOR_FLAME, "[PROFILE...]",
     "a flame graph, as SVG or as folded stacks",
     "callsift flame callgrind.out.1234 -o flame.svg\n"
     "callsift flame --base=before.out after.out -o change.svg\n"
     "callsift flame --root=main --format=folded callgrind.out.1234\n",
     run_viewer, &FLAME_VIEWER},
    {"graph", FOR_GRAPH, "[PROFILE...]",
     "a call graph for Graphviz",
     "callsift graph callgrind.out.1234 | dot -Tsvg -o graph.svg\n"
     "callsift graph --leaf=malloc --depth=3 callgrind.out.1234\n",
     run_viewer, &GRAPH_VIEWER},
    {"completions", FOR_COMPLETIONS, "bash|zsh|fish",
     "the completion script for a shell",
     "callsift completions fish | source\n",
     run_completions},
    {NULL},
};
// clang-format on
