// Limits on growth. A gate must never pass by accident, so whatever it cannot judge is an error.
#include "diff.h"

static const char DEFAULT_NOISE[] = "0.1%";

// Go's pprof writes every call with a count of 0.
static bool has_call_counts(const Profile *profile)
{
    bool counted = profile->calls.count == 0;
    for (Id i = 0; i < profile->calls.count && !counted; i++)
        counted = profile->call_counts.items[i] > 0;
    return counted && profile_counts_calls(profile);
}

static bool resolve_limit_event(const Comparison *comparison, Limit *limit)
{
    Error *error = comparison->report->error;
    if (!limit->on_calls && !comparison_resolve(comparison, limit->event_name, &limit->event))
        return false;
    for (int s = 0; s < SIDES; s++) {
        const Profile *profile = comparison->views[s].profile;
        if (limit->on_calls && !has_call_counts(profile))
            return FAIL(error, "%s: this kind of profile does not count calls",
                        profile->origin.path);
        if (!limit->on_calls && profile->events.items[limit->event.id[s]].partial)
            return FAIL(error, "%s: only some of the summed profiles recorded %s",
                        profile->origin.path, limit->event_name);
    }
    return true;
}

static bool add_limits(Comparison *comparison, const StringList *typed, bool per_function)
{
    const Report *report = comparison->report;
    const Profile *old = comparison->views[OLD].profile;
    for (Id i = 0; i < typed->count; i++) {
        const char *colon = strrchr(typed->items[i], ':');
        Limit limit = {.per_function = per_function, .typed = colon ? colon + 1 : typed->items[i]};
        limit.event_name = colon ? text_copy(report->arena, text_between(typed->items[i], colon))
                                 : event_name(old, old->default_event);
        limit.on_calls = colon && string_equal(limit.event_name, "calls");
        if (!allowance_parse(text_of(limit.typed), &limit.allowance))
            return FAIL(report->error,
                        "--fail-%s takes growth as 2%% or 5000, with EVENT: before it if you like, "
                        "not '%s'",
                        per_function ? "function" : "total", typed->items[i]);
        if (limit.on_calls && !per_function)
            return FAIL(report->error,
                        "--fail-total cannot limit calls; use --fail-function=calls:LIMIT");
        if (!resolve_limit_event(comparison, &limit))
            return false;
        VECTOR_PUSH(report->arena, &comparison->limits, limit);
    }
    return true;
}

static bool check_sound(const Report *report, const Profile *profile)
{
    const Origin *origin = &profile->origin;
    if (origin->unsound && !report->request->accepts_unsound)
        return FAIL(report->error,
                    "%s: the profile is %s, so it cannot be held to a limit; --partial overrides",
                    origin->path, origin->unsound);
    // No leak and no heap are good news; no instruction and no sample are not.
    bool has_cost = origin->traits.is_heap;
    for (EventId event = 0; event < profile->events.count; event++)
        has_cost |=
            profile->events.items[event].gains != 0 || profile->events.items[event].losses != 0;
    return has_cost ||
           FAIL(report->error,
                "%s: the profile has no cost at all, as when --toggle-collect names no function",
                origin->path);
}

bool gate_prepare(Comparison *comparison)
{
    const Report *report = comparison->report;
    const Request *request = report->request;
    if (!allowance_parse(text_of(request->noise ? request->noise : DEFAULT_NOISE),
                         &comparison->noise))
        return FAIL(report->error,
                    "--noise takes a count, or a percentage of the old total, not '%s'",
                    request->noise);
    return !request_has_limits(request) || (check_sound(report, comparison->views[OLD].profile) &&
                                            check_sound(report, comparison->views[NEW].profile) &&
                                            add_limits(comparison, &request->fail_total, false) &&
                                            add_limits(comparison, &request->fail_function, true));
}

static int larger_growth_first(const void *context, Id a, Id b)
{
    const Failure *failures = context;
    const int order = COMPARE(change_delta(failures[b].change), change_delta(failures[a].change));
    return order != 0 ? order : strcmp(failures[a].function, failures[b].function);
}

static void judge_functions(const Comparison *comparison, const Limit *limit, Failure failure,
                            Arena *arena, Failures *failures)
{
    const Pairs *functions = &comparison->functions;
    Failures found = {0};
    for (Id i = 0; i < functions->pairs.count; i++) {
        const Pair pair = functions->pairs.items[i];
        failure.change = pair_change(functions, pair,
                                     limit->on_calls ? MEASURE_CALLS : MEASURE_SELF, limit->event);
        const Cost growth = change_delta(failure.change);
        if (!allowance_exceeded(limit->allowance, growth, failure.change.old) ||
            !(limit->on_calls ||
              allowance_exceeded(comparison->noise, growth,
                                 comparison_total(comparison, limit->event).old)))
            continue;
        const CallGraph *graph = &functions->sides[pair_side(pair)].graph;
        const Function *function = call_graph_identity(graph, pair.node[pair_side(pair)]);
        failure.function = text_copy(arena, names_text(&graph->profile->names, function->name));
        failure.file = text_copy(arena, names_text(&graph->profile->names, function->file));
        VECTOR_PUSH(arena, &found, failure);
    }
    const Id *order = ids_sorted(arena, found.count, larger_growth_first, found.items);
    for (Id i = 0; i < found.count; i++)
        VECTOR_PUSH(arena, failures, found.items[order[i]]);
}

bool gate_judge(const Comparison *comparison, Arena *arena, Failures *failures)
{
    for (Id i = 0; i < comparison->limits.count; i++) {
        const Limit *limit = &comparison->limits.items[i];
        const Failure failure = {NULL, text_copy(arena, text_of(limit->event_name)), limit->typed,
                                 comparison_total(comparison, limit->event)};
        if (limit->per_function)
            judge_functions(comparison, limit, failure, arena, failures);
        else if (!comparison->totals_exact)
            return FAIL(comparison->report->error,
                        "the cost of %s is only an upper bound, so it cannot be held to a limit; "
                        "choose a --root outside its cycle of calls",
                        comparison->report->request->root);
        else if (allowance_exceeded(limit->allowance, change_delta(failure.change),
                                    failure.change.old))
            VECTOR_PUSH(arena, failures, failure);
    }
    return true;
}
