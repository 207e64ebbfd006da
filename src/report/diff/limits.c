// From the options of `diff` to a gate, and which profiles may enter it.
#include "diff.h"

static const char DEFAULT_NOISE[] = "0.1%";

static const char NONE[] = "none";

typedef struct {
    const char *name;
    LimitKind kind;
    const char *form;
} LimitOption;

// In the order in which failures are listed.
static const LimitOption LIMIT_OPTIONS[] = {
    {"fail-total", LIMIT_TOTAL, "growth as 2% or 5000, with EVENT: before it if you like"},
    {"fail-drop", LIMIT_DROP, "a fall as 30% or 5000, with EVENT: before it if you like"},
    {"fail-stale", LIMIT_STALE, "a fall as 5% or 5000, with EVENT: before it if you like"},
    {"fail-above", LIMIT_ABOVE, "a count such as 5000, with EVENT: before it if you like"},
    {"fail-inclusive", LIMIT_NAMED_COST, "a function and its growth, as parse=2% or parse=Dr:5000"},
    {"fail-calls", LIMIT_NAMED_CALLS,
     "a function and the growth of its calls, as malloc=0 or malloc=10%"},
    {"fail-function", LIMIT_FUNCTION_COST,
     "growth as 2% or 5000, with EVENT: before it if you like"},
};

typedef struct {
    Limit limit; // with no metric yet, and no event if none is named
    unsigned layer;
    bool is_none;
} TypedLimit;

typedef VECTOR(TypedLimit) TypedLimits;

// Whether this limit or a later one is spelled the same, with "none" in place of the amount. Unlike
// `holds`, it needs no profile to tell the default event.
static bool is_cancelled(const GivenLimits *limits, Id id)
{
    const GivenLimit *own = &limits->items[id];
    for (const GivenLimit *other = own; other < limits->items + limits->count; other++) {
        const Text value = text_of(other->value);
        if (!text_ends_with(value, NONE) || !string_equal(own->option, other->option))
            continue;
        const size_t subject = value.length - strlen(NONE);
        if (strncmp(own->value, other->value, subject) == 0 && !strpbrk(own->value + subject, ":="))
            return true;
    }
    return false;
}

bool diff_has_limits(const DiffOptions *options)
{
    for (Id i = 0; i < options->limits.count; i++)
        if (!is_cancelled(&options->limits, i))
            return true;
    return false;
}

// ---- Spelling

// "[FUNCTION=][EVENT:]LIMIT". The name of a function may have any character in it.
static bool parse_limit(Arena *arena, LimitKind kind, const GivenLimit *given, TypedLimit *typed)
{
    *typed = (TypedLimit){{kind, .typed = given->value}, given->layer};
    Limit *limit = &typed->limit;
    if (kind >= LIMIT_NAMED_COST) {
        const char *equals = strrchr(given->value, '=');
        if (!equals || equals == given->value)
            return false;
        limit->function = text_copy(arena, text_between(given->value, equals));
        limit->typed = equals + 1;
    }
    const char *colon = strrchr(limit->typed, ':');
    if (kind == LIMIT_NAMED_CALLS) {
        limit->event = "calls";
    } else if (colon) {
        limit->event = text_copy(arena, text_between(limit->typed, colon));
        limit->typed = colon + 1;
    }
    typed->is_none = string_equal(limit->typed, NONE);
    return typed->is_none || (allowance_parse(text_of(limit->typed), &limit->allowance) &&
                              (kind != LIMIT_ABOVE || limit->allowance.per == 0));
}

static bool add_limit(Arena *arena, const LimitOption *option, const GivenLimit *given,
                      TypedLimits *limits, Error *error)
{
    TypedLimit typed;
    Limit *limit = &typed.limit;
    if (!parse_limit(arena, option->kind, given, &typed))
        return FAIL(error, "--%s takes %s, not '%s'", option->name, option->form, given->value);
    if (limit->kind != LIMIT_NAMED_CALLS && limit->event && string_equal(limit->event, "calls")) {
        if (limit->kind != LIMIT_FUNCTION_COST)
            return FAIL(error,
                        "--%s cannot limit calls; use --fail-function=calls:LIMIT "
                        "or --fail-calls=FUNCTION=LIMIT",
                        option->name);
        limit->kind = LIMIT_FUNCTION_CALLS;
    }
    VECTOR_PUSH(arena, limits, typed);
    return true;
}

static bool parse_limits(Arena *arena, const DiffOptions *options, TypedLimits *limits,
                         Allowance *noise, Error *error)
{
    if (!allowance_parse(text_of(options->noise ? options->noise : DEFAULT_NOISE), noise))
        return FAIL(error, "--noise takes a count, or a percentage of the old total, not '%s'",
                    options->noise);
    for (size_t k = 0; k < COUNT_OF(LIMIT_OPTIONS); k++)
        for (Id i = 0; i < options->limits.count; i++)
            if (string_equal(options->limits.items[i].option, LIMIT_OPTIONS[k].name) &&
                !add_limit(arena, &LIMIT_OPTIONS[k], &options->limits.items[i], limits, error))
                return false;
    return true;
}

bool diff_check_limits(Arena *arena, const DiffOptions *options, Error *error)
{
    return parse_limits(arena, options, &(TypedLimits){0}, &(Allowance){0}, error);
}

// ---- Which of them hold

static bool have_one_subject(const Limit *a, const Limit *b)
{
    return a->kind == b->kind && a->is_stale == b->is_stale && string_equal(a->event, b->event) &&
           (!a->function || !b->function || string_equal(a->function, b->function));
}

// Limits add up. Within one layer, only "none" takes an earlier one away.
static bool holds(const TypedLimits *limits, Id id)
{
    const TypedLimit *own = &limits->items[id];
    for (Id i = 0; i < limits->count; i++) {
        const TypedLimit *other = &limits->items[i];
        if (have_one_subject(&own->limit, &other->limit) &&
            (other->layer > own->layer ||
             (other->layer == own->layer && other->is_none && i >= id)))
            return false;
    }
    return true;
}

// A speed-up that nobody accepts leaves room for a regression of the same size.
static void add_stale_limits(Arena *arena, TypedLimits *limits, bool for_functions)
{
    for (Id i = 0, count = limits->count; i < count; i++) {
        TypedLimit stale = {limits->items[i].limit};
        if (stale.limit.kind == LIMIT_TOTAL)
            stale.limit.kind = LIMIT_STALE;
        else if (stale.limit.function && for_functions)
            stale.limit.is_stale = true;
        else
            continue;
        if (holds(limits, i))
            VECTOR_PUSH(arena, limits, stale);
    }
}

// Two runs of one build are held only to the limits on growth, which then hold both ways.
static void halve_limits(TypedLimits *limits)
{
    uint32_t kept = 0;
    for (Id i = 0; i < limits->count; i++) {
        TypedLimit own = limits->items[i];
        Allowance *allowance = &own.limit.allowance;
        if (allowance->per > 0 && allowance->per <= UINT64_MAX / 2)
            allowance->per *= 2;
        else
            allowance->amount /= 2;
        if (own.limit.kind != LIMIT_ABOVE && !limit_is_on_fall(&own.limit))
            limits->items[kept++] = own;
    }
    limits->count = kept;
}

bool diff_build_gate(Diff *diff, const char *event)
{
    const Report *report = diff->report;
    TypedLimits limits = {0};
    if (!parse_limits(report->arena, diff->options, &limits, &diff->gate.noise, report->error))
        return false;
    diff->gate.is_on_label = diff->options->is_beside_whole;
    if (diff->options->is_repeat)
        halve_limits(&limits);
    bool may_be_stale = diff->options->has_baseline || diff->options->is_repeat,
         has_own_stale = false;
    for (Id i = 0; i < limits.count; i++) {
        Limit *limit = &limits.items[i].limit;
        may_be_stale &= !(limit->kind == LIMIT_STALE && limits.items[i].is_none && !limit->event);
        has_own_stale |= limit->kind == LIMIT_STALE;
        if (!limit->event)
            limit->event = event;
    }
    if (may_be_stale)
        add_stale_limits(report->arena, &limits, !has_own_stale);
    for (Id i = 0; i < limits.count; i++)
        if (holds(&limits, i))
            VECTOR_PUSH(report->arena, &diff->gate.limits, limits.items[i].limit);
    return true;
}

bool diff_note_idle(const Report *report, const Limit *limit, StringList *notes)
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
static bool name_the_same(const Profile *old, const Profile *new)
{
    return both_are(old->coverage.subset.what, new->coverage.subset.what) ||
           (both_are(old->origin.part, new->origin.part) &&
            both_are(old->origin.thread, new->origin.thread));
}

static bool check_subset(const Report *report, const DiffOptions *options, const Profile *own,
                         const Profile *other)
{
    const RunSubset *subset = &own->coverage.subset;
    if (!subset->what)
        return true;
    if (!subset->is_chosen)
        return FAIL(
            report->error,
            "%s: this is only part of a run (%s), so it cannot be held to a limit; name all of "
            "the run's files, with --vs between the sides, or choose a dump with --part",
            own->origin.path, subset->what);
    return options->chose_subset || name_the_same(own, other) ||
           FAIL(report->error,
                "%s: this is only part of a run (%s), and the other side is %s; name the same "
                "part on both sides, or all of both runs",
                own->origin.path, subset->what,
                other->coverage.subset.what ? other->coverage.subset.what : "a whole one");
}

bool diff_admit(const Report *report, const DiffOptions *options, const Profile *old,
                const Profile *new)
{
    const Profile *const sides[SIDES] = {old, new};
    for (int s = 0; s < SIDES && diff_has_limits(options); s++) {
        const Origin *origin = &sides[s]->origin;
        if (sides[s]->coverage.incomplete && !options->accepts_incomplete)
            return FAIL(
                report->error,
                "%s: the profile is %s, so it cannot be held to a limit; --partial overrides",
                origin->path, sides[s]->coverage.incomplete);
        if (sides[s]->coverage.overcount && !options->accepts_incomplete)
            return FAIL(
                report->error,
                "%s: its costs are only upper bounds, so they cannot be held to a limit: %s; "
                "--partial overrides",
                origin->path, sides[s]->coverage.overcount);
        if ((!options->accepts_incomplete && !check_subset(report, options, sides[s], sides[!s])) ||
            !gate_admits(sides[s], report->error))
            return false;
    }
    return true;
}
