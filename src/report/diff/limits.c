// From the options of `diff` to a gate, and which profiles may enter it.
#include "diff.h"

static const char DEFAULT_NOISE[] = "0.1%";

typedef struct {
    const StringList *typed;
    LimitKind kind;
    const char *option, *form;
} LimitOption;

// "[FUNCTION=][EVENT:]LIMIT". The name of a function may have any character in it. The event stays
// NULL if none is named.
static bool parse_limit(Arena *arena, const LimitOption *option, const char *typed, Limit *limit)
{
    *limit = (Limit){option->kind, .typed = typed};
    if (option->kind >= LIMIT_NAMED_COST) {
        const char *equals = strrchr(typed, '=');
        if (!equals || equals == typed)
            return false;
        limit->function = text_copy(arena, text_between(typed, equals));
        limit->typed = equals + 1;
    }
    const char *colon = strrchr(limit->typed, ':');
    if (option->kind == LIMIT_NAMED_CALLS) {
        limit->event = "calls";
    } else if (colon) {
        limit->event = text_copy(arena, text_between(limit->typed, colon));
        limit->typed = colon + 1;
    }
    return allowance_parse(text_of(limit->typed), &limit->allowance) &&
           (option->kind != LIMIT_ABOVE || limit->allowance.per == 0);
}

static bool add_limits(Arena *arena, const LimitOption *option, Gate *gate, Error *error)
{
    for (Id i = 0; i < option->typed->count; i++) {
        const char *typed = option->typed->items[i];
        Limit limit;
        if (!parse_limit(arena, option, typed, &limit))
            return FAIL(error, "--fail-%s takes %s, not '%s'", option->option, option->form, typed);
        if (limit.kind != LIMIT_NAMED_CALLS && limit.event && string_equal(limit.event, "calls")) {
            if (limit.kind != LIMIT_FUNCTION_COST)
                return FAIL(error,
                            "--fail-%s cannot limit calls; use --fail-function=calls:LIMIT "
                            "or --fail-calls=FUNCTION=LIMIT",
                            option->option);
            limit.kind = LIMIT_FUNCTION_CALLS;
        }
        VECTOR_PUSH(arena, &gate->limits, limit);
    }
    return true;
}

// The limits as they were typed, with no metric yet.
static bool parse_gate(Arena *arena, const DiffOptions *options, Gate *gate, Error *error)
{
    static const char GROWTH[] = "growth as 2% or 5000, with EVENT: before it if you like";
    const LimitOption limits[] = {
        {&options->fail_total, LIMIT_TOTAL, "total", GROWTH},
        {&options->fail_drop, LIMIT_DROP, "drop",
         "a fall as 30% or 5000, with EVENT: before it if you like"},
        {&options->fail_above, LIMIT_ABOVE, "above",
         "a count such as 5000, with EVENT: before it if you like"},
        {&options->fail_inclusive, LIMIT_NAMED_COST, "inclusive",
         "a function and its growth, as parse=2% or parse=Dr:5000"},
        {&options->fail_calls, LIMIT_NAMED_CALLS, "calls",
         "a function and the growth of its calls, as malloc=0 or malloc=10%"},
        {&options->fail_function, LIMIT_FUNCTION_COST, "function", GROWTH},
    };
    if (!allowance_parse(text_of(options->noise ? options->noise : DEFAULT_NOISE), &gate->noise))
        return FAIL(error, "--noise takes a count, or a percentage of the old total, not '%s'",
                    options->noise);
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (!add_limits(arena, &limits[i], gate, error))
            return false;
    return true;
}

bool diff_check_limits(Arena *arena, const DiffOptions *options, Error *error)
{
    return parse_gate(arena, options, &(Gate){.limits = {0}}, error);
}

bool diff_build_gate(Diff *diff, Metrics *const metrics[SIDES])
{
    const Report *report = diff->report;
    Gate typed = {.limits = {0}};
    if (!parse_gate(report->arena, diff->options, &typed, report->error))
        return false;
    diff->gate.noise = typed.noise;
    for (Id i = 0; i < typed.limits.count; i++) {
        Limit limit = typed.limits.items[i];
        if (!limit.event)
            limit.event = diff->views[OLD].default_event;
        if (!gate_add_limit(report->arena, &diff->gate, limit, metrics, report->error))
            return false;
    }
    return true;
}

bool diff_excuse_idle(const Report *report, const Limit *limit, StringList *notes)
{
    if (limit->kind == LIMIT_NAMED_COST)
        return FAIL(report->error,
                    "--fail-inclusive: no function is named '%s' on either side; it may have "
                    "been inlined, and 'callsift top' lists them all",
                    limit->function);
    VECTOR_PUSH(report->arena, notes,
                arena_printf(report->arena, "Nothing calls %s on either side.", limit->function));
    return true;
}

// ---- Admission

static bool both_are(const char *a, const char *b)
{
    return a && b && string_equal(a, b);
}

// A thread may be all of one run, and not of the other.
static bool name_the_same(const Origin *old, const Origin *new)
{
    return both_are(old->portion.what, new->portion.what) ||
           (both_are(old->part, new->part) && both_are(old->thread, new->thread));
}

static bool check_portion(const Report *report, const DiffOptions *options, const Origin *own,
                          const Origin *other)
{
    const Portion *portion = &own->portion;
    if (!portion->what)
        return true;
    if (!portion->is_chosen)
        return FAIL(
            report->error,
            "%s: this is only part of a run (%s), so it cannot be held to a limit; name all of "
            "the run's files, with --vs between the sides, or choose a dump with --part",
            own->path, portion->what);
    return options->chose_portion || name_the_same(own, other) ||
           FAIL(report->error,
                "%s: this is only part of a run (%s), and the other side is %s; name the same "
                "part on both sides, or all of both runs",
                own->path, portion->what,
                other->portion.what ? other->portion.what : "a whole one");
}

bool diff_admit(const Report *report, const DiffOptions *options, const Profile *old,
                const Profile *new)
{
    const Profile *const sides[SIDES] = {old, new};
    for (int s = 0; s < SIDES && diff_has_limits(options); s++) {
        const Origin *origin = &sides[s]->origin;
        if (origin->unsound && !options->accepts_unsound)
            return FAIL(
                report->error,
                "%s: the profile is %s, so it cannot be held to a limit; --partial overrides",
                origin->path, origin->unsound);
        if ((!options->accepts_unsound &&
             !check_portion(report, options, origin, &sides[!s]->origin)) ||
            !gate_admits(sides[s], report->error))
            return false;
    }
    return true;
}
