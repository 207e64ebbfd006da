// --each: a function that matches is a benchmark, whose cost is that of the run with it as the
// root.
#include "callsift/base/brackets.h"
#include "callsift/base/qualified.h"
#include "suite.h"

#include <fnmatch.h>

typedef struct {
    const char *label, *root;
    Pair pair;
} Chosen;

typedef VECTOR(Chosen) ChosenList;

// A pattern without a scope is for the function's own name, with or without template arguments.
static bool pattern_fits(Arena *arena, const char *pattern, Text name)
{
    const Text stem = brackets_stem(name), word = name_last_word(name);
    const bool has_scope = strstr(pattern, "::") != NULL;
    const Text tail = !has_scope && word.bytes >= stem.bytes && word.bytes < text_end(stem)
                          ? text_between(word.bytes, text_end(stem))
                          : stem;
    const char *whole = text_copy(arena, stem), *with_module = name_with_module(arena, whole);
    if (with_module != whole && (fnmatch(pattern, whole, FNM_NOESCAPE) == 0 ||
                                 fnmatch(pattern, with_module, FNM_NOESCAPE) == 0))
        return true;
    return fnmatch(pattern, text_copy(arena, tail), FNM_NOESCAPE) == 0 ||
           (!has_scope && fnmatch(pattern, text_copy(arena, word), FNM_NOESCAPE) == 0);
}

static const Function *identity_of(const Result *result, Pair pair)
{
    return call_graph_identity(result_graph(result, pair_side(pair)), pair.node[pair_side(pair)]);
}

static Text text_in(const Result *result, Pair pair, NameId name)
{
    return names_text(result_graph(result, pair_side(pair))->grouping.names, name);
}

static ChosenList choose(Arena *arena, const Result *result, const StringList *patterns,
                         bool *is_used)
{
    ChosenList chosen = {0};
    for (int s = 0; s < SIDES; s++) {
        for (NodeId node = 0; node < result_graph(result, s)->count; node++) {
            Pair pair;
            pair.node[s] = node;
            pair.node[!s] = result->comparison->paired[s].partner[node];
            const Text name = text_of(call_graph_name(result_graph(result, s), node));
            bool fits = false;
            for (Id i = 0; i < patterns->count && pair_side(pair) == s; i++) {
                const bool own = pattern_fits(arena, patterns->items[i], name);
                is_used[i] |= own;
                fits |= own;
            }
            if (fits)
                VECTOR_PUSH(arena, &chosen,
                            (Chosen){text_copy(arena, brackets_stem(name)), name.bytes, pair});
        }
    }
    return chosen;
}

static int by_label(const void *context, Id a, Id b)
{
    const Chosen *chosen = context;
    const int order = strcmp(chosen[a].label, chosen[b].label);
    return order != 0 ? order : strcmp(chosen[a].root, chosen[b].root);
}

// Overloads go by their whole names, and static functions of one name by their files too.
static Chosen tell_apart(Arena *arena, const Result *result, const ChosenList *all, const Id *order,
                         Id index)
{
    const Chosen own = all->items[order[index]];
    Chosen told = own;
    for (Id i = index - (index > 0); i < MIN(index + 2, all->count); i++) {
        const Chosen *other = &all->items[order[i]];
        if (i == index || !string_equal(other->label, own.label))
            continue;
        if (string_equal(other->root, own.root))
            told.root = arena_printf(
                arena, "%s:%s",
                text_in(result, own.pair, identity_of(result, own.pair)->file).bytes, own.root);
        told.label = told.root;
    }
    return told;
}

static void add_function(Suite *suite, SuiteItem item, Chosen chosen, PartChanges *changes)
{
    Arena *arena = suite->report->arena;
    CommonOptions common = *item.common;
    DiffOptions options = *item.options;
    common.filter.root = chosen.root;
    options.is_beside_whole = common.filter.leaf != NULL;
    item.part = text_copy(arena, text_of(chosen.label));
    item.name = item.name ? arena_printf(arena, "%s: %s", item.name, item.part) : item.part;
    item.common = &common;
    item.options = &options;
    item.old = chosen.pair.node[OLD] != ID_NONE ? item.old : NULL;
    item.new = chosen.pair.node[NEW] != ID_NONE ? item.new : NULL;
    if (suite_add(suite, &item)) {
        changes->has_new |= !item.old;
        changes->has_missing |= !item.new;
    }
}

bool suite_add_each(Suite *suite, const SuiteItem *item, PartChanges *changes)
{
    const StringList *patterns = &item->options->each;
    Arena arena = {0};
    CommonOptions common = *item->common;
    common.filter = (Filter){.mine = false};
    Report own = *suite->report;
    own.arena = &arena;
    own.common = &common;
    const Result *result =
        report_open(&own, item->old ? item->old : item->new, item->new, (Needs){0});
    bool *is_used = ARENA_NEW(&arena, bool, patterns->count), ok = result != NULL;
    const ChosenList chosen = ok ? choose(&arena, result, patterns, is_used) : (ChosenList){0};
    for (Id i = 0; i < patterns->count && ok; i++)
        ok = is_used[i] ||
             FAIL(own.error,
                  "%s: --each='%s' matches no function that ran; it takes * and ? as a shell "
                  "does, and cannot see a function that was inlined",
                  item->new->origin.path, patterns->items[i]);
    const Id *order = ids_sorted(&arena, chosen.count, by_label, chosen.items);
    for (Id i = 0; i < chosen.count && ok && item->old; i++)
        add_function(suite, *item, tell_apart(&arena, result, &chosen, order, i), changes);
    if (ok && changes->has_new && item->options->is_against_commit) {
        VECTOR(Pair) pairs = {0};
        for (Id i = 0; i < chosen.count; i++)
            VECTOR_PUSH(&arena, &pairs, chosen.items[i].pair);
        changes->new_work =
            new_work_find(suite->report->arena, item, result, pairs.items, pairs.count);
    }
    arena_free(&arena);
    return ok;
}
