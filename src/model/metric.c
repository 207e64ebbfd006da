#include "callsift/model/metric.h"

#include "callsift/base/suggest.h"

enum { MAX_NESTING = 16, MAX_TERMS = 4096 };

// A term in brackets counts where it was recorded. Older Valgrinds call the last level L2.
static const struct {
    const char *name, *formula, *long_name;
} BUILT_IN[] = {
    {"L1m", "I1mr + D1mr + D1mw", "first-level cache misses"},
    {"LLm", "ILmr + DLmr + DLmw", "last-level cache misses"},
    {"ILmr", "I2mr", ""},
    {"DLmr", "D2mr", ""},
    {"DLmw", "D2mw", ""},
    {"Bm", "Bcm + Bim", "mispredicted branches"},
    {"CEst", "Ir + [10 Bm] + [10 L1m] + [20 Ge] + [100 LLm]", "cycle estimate"},
    {"EstimatedCycles", "Ir + Dr + Dw + 4 L1m + 30 LLm", "cycle estimate"},
};

// The file's own formula, or else the built-in one, or else NULL.
static const char *formula_of(const Profile *profile, Text name, const char **long_name)
{
    const EventDefinition own = event_definition(profile, names_find(&profile->names, name));
    *long_name = profile_string(profile, own.long_name);
    if (own.formula != NAME_EMPTY)
        return profile_string(profile, own.formula);
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (text_is(name, BUILT_IN[i].name)) {
            *long_name = BUILT_IN[i].long_name;
            return BUILT_IN[i].formula;
        }
    }
    return NULL;
}

// A derived event as a weighted sum of the profile's columns.
typedef struct {
    const Profile *profile;
    Cost weights[MAX_EVENTS];
    unsigned terms;
    Text missing; // the event that was not recorded, if that is what went wrong
} Expansion;

static bool multiply(Cost *value, Cost factor)
{
    if (factor != 0 && cost_magnitude(*value) > COST_MAX / factor)
        return false;
    *value *= factor;
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING
static bool expand(Expansion *expansion, Text name, Cost factor, unsigned depth)
{
    if (depth > MAX_NESTING || ++expansion->terms > MAX_TERMS)
        return false;
    const EventId event = event_find(expansion->profile, name);
    if (event != ID_NONE)
        return cost_add(&expansion->weights[event], factor);
    const char *long_name;
    const char *formula = formula_of(expansion->profile, name, &long_name);
    if (!formula) {
        expansion->missing = name;
        return false;
    }
    for (Text rest = text_of(formula); rest.length > 0;) {
        Text term = text_trim(text_take_until(&rest, '+'));
        const bool optional = text_ends_with(term, "]") && text_take_prefix(&term, "[");
        term.length -= optional;
        uint64_t weight = 1;
        text_take_number(&term, &weight);
        term = text_trim(term);
        text_take_prefix(&term, "*");

        Cost scaled = factor;
        if (weight > COST_MAX || !multiply(&scaled, (Cost)weight))
            return false;
        Expansion attempt = *expansion;
        if (expand(&attempt, text_trim(term), scaled, depth + 1)) {
            *expansion = attempt;
        } else if (optional && attempt.missing.length > 0) {
            expansion->terms = attempt.terms;
        } else {
            // Blame the name that people know today, not its older spelling.
            const bool alias = text_is(term, formula) && depth > 0 && attempt.missing.length > 0;
            expansion->missing = alias ? name : attempt.missing;
            return false;
        }
    }
    return true;
}

static bool add_weighted(Cost *sum, Cost amount, Cost weight)
{
    return amount == COST_ABSENT || (multiply(&amount, weight) && cost_add(sum, amount));
}

// Returns false if the value does not fit.
static bool evaluate(const Metric *metric, const Cost *recorded, Cost *value)
{
    bool fits = true;
    *value = COST_ABSENT;
    for (Id i = 0; i < metric->terms.count; i++)
        fits &= add_weighted(value, recorded[metric->terms.items[i].event],
                             metric->terms.items[i].weight);
    return fits;
}

Cost metric_derive(const Metric *metric, const Cost *recorded)
{
    Cost value;
    evaluate(metric, recorded, &value);
    return value;
}

// Returns whether every value will fit. The totals bound the self costs, but not those of calls.
static bool derive(Arena *arena, const Profile *profile, const Cost *weights, Metric *metric)
{
    bool fits = true;
    metric->bound = profile_bound(profile);
    for (EventId id = 0; id < profile->events.count; id++) {
        const Event *event = &profile->events.items[id];
        if (weights[id] == 0)
            continue;
        VECTOR_PUSH(arena, &metric->terms, (MetricTerm){id, weights[id]});
        fits = fits && add_weighted(&metric->gains, event->gains, weights[id]) &&
               add_weighted(&metric->losses, event->losses, weights[id]) &&
               add_weighted(&metric->in_programs, event->in_programs, weights[id]) &&
               add_weighted(&metric->stated, event->stated, weights[id]);
        metric->partial |= event->partial;
        metric->self_only |= event->self_only;
    }
    for (Id call = 0; call < profile->calls.count && fits; call++)
        fits = evaluate(metric, cost_row(&profile->call_costs, call), &(Cost){0});
    return fits;
}

static const char *recording_advice(Text event)
{
    if (text_is_one_of(event, "Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw"))
        return "; record it with valgrind --cache-sim=yes";
    if (text_is_one_of(event, "Bc Bcm Bi Bim"))
        return "; record it with valgrind --branch-sim=yes";
    return NULL;
}

static bool fail_missing(Arena *arena, const Profile *profile, Text name, Text missing,
                         Error *error)
{
    Buffer recorded = {.arena = arena};
    Suggester suggester = {.typed = missing};
    for (EventId event = 0; event < profile->events.count; event++) {
        buffer_add_item(&recorded, " ", event_name(profile, event));
        suggester_offer(&suggester, text_of(event_name(profile, event)));
    }
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++)
        suggester_offer(&suggester, text_of(BUILT_IN[i].name));
    const char *advice = recording_advice(missing);
    if (!advice)
        advice = suggester_advice(&suggester, arena, "", "");
    const char *purpose = text_equal(name, missing)
                              ? ""
                              : arena_printf(arena, ", which %.*s needs", TEXT_QUOTED(name));
    return FAIL(error, "%s: no event '%.*s'%s (the profile has %s)%s", profile->origin.path,
                TEXT_QUOTED(missing), purpose, buffer_text(&recorded).bytes, advice);
}

static void list_name(Arena *arena, StringList *names, const char *name)
{
    for (Id i = 0; i < names->count; i++)
        if (string_equal(names->items[i], name))
            return;
    VECTOR_PUSH(arena, names, name);
}

StringList metrics_list_names(Arena *arena, const Profile *profile)
{
    StringList names = {0};
    for (EventId id = 0; id < profile->events.count; id++)
        list_name(arena, &names, event_name(profile, id));
    for (Id i = 0; i < MIN(profile->defined_events.count, MAX_EVENTS); i++)
        list_name(arena, &names, profile_string(profile, profile->defined_events.items[i]));
    // Those without a long name are only other spellings.
    for (size_t i = 0; i < COUNT_OF(BUILT_IN) && profile->events.count > 1; i++)
        if (BUILT_IN[i].long_name[0] != '\0')
            list_name(arena, &names, BUILT_IN[i].name);
    return names;
}

static MetricId find_metric(const Metrics *metrics, Text name)
{
    for (MetricId id = 0; id < metrics->count; id++)
        if (text_is(name, metrics->items[id].name))
            return id;
    return ID_NONE;
}

MetricId metrics_add_event(Arena *arena, Metrics *metrics, EventId id)
{
    const Profile *profile = metrics->profile;
    const Event *event = &profile->events.items[id];
    const MetricId known = find_metric(metrics, text_of(event_name(profile, id)));
    if (known != ID_NONE)
        return known;
    const Metric metric = {
        event_name(profile, id),
        profile_string(profile, event_definition(profile, event->name).long_name),
        id,
        .gains = event->gains,
        event->losses,
        event->stated,
        event->in_programs,
        event->partial,
        event->self_only,
        profile_bound(profile)};
    VECTOR_PUSH(arena, metrics, metric);
    return metrics->count - 1;
}

Metrics metrics_start(Arena *arena, const Profile *profile)
{
    Metrics metrics = {.profile = profile};
    metrics_add_event(arena, &metrics, 0);
    return metrics;
}

static bool add_derived(Arena *arena, Metrics *metrics, Text name, Error *error)
{
    const Profile *profile = metrics->profile;
    const char *path = profile->origin.path;
    Expansion expansion = {.profile = profile, .missing = text_of("")};
    if (!expand(&expansion, name, 1, 0)) {
        if (expansion.missing.length == 0)
            return FAIL(error,
                        "%s: the formula of event '%.*s' is malformed, circular or too large", path,
                        TEXT_QUOTED(name));
        return fail_missing(arena, profile, name, recording_advice(name) ? name : expansion.missing,
                            error);
    }
    // Room is left for every recorded event, so that adding one cannot fail.
    uint32_t count = profile->events.count;
    for (MetricId id = 0; id < metrics->count; id++)
        count += metrics->items[id].event == ID_NONE;
    if (count == MAX_EVENTS)
        return FAIL(error, "%s: deriving '%.*s' would make more than %d events", path,
                    TEXT_QUOTED(name), MAX_EVENTS);

    Metric metric = {text_copy(arena, name), .event = ID_NONE};
    formula_of(profile, name, &metric.long_name);
    if (!derive(arena, profile, expansion.weights, &metric))
        return FAIL(error, "%s: event '%.*s' does not fit in 64 bits", path, TEXT_QUOTED(name));
    VECTOR_PUSH(arena, metrics, metric);
    return true;
}

bool metrics_add(Arena *arena, Metrics *metrics, Text name, MetricId *id, Error *error)
{
    if (name.length == 0)
        return FAIL(error, "an event's name is empty");
    const EventId event = event_find(metrics->profile, name);
    *id = event != ID_NONE ? metrics_add_event(arena, metrics, event) : find_metric(metrics, name);
    if (*id != ID_NONE)
        return true;
    *id = metrics->count;
    return add_derived(arena, metrics, name, error);
}

bool metrics_add_list(Arena *arena, Metrics *metrics, const char *names, IdList *ids, Error *error)
{
    Text rest = text_of(names);
    do {
        MetricId id;
        if (ids->count == MAX_EVENTS)
            return FAIL(error, "more than %d events are named", MAX_EVENTS);
        if (!metrics_add(arena, metrics, text_take_until(&rest, ','), &id, error))
            return false;
        VECTOR_PUSH(arena, ids, id);
    } while (rest.length > 0);
    return true;
}

bool metrics_check_units(const Metrics *metrics, Error *error)
{
    for (MetricId id = 0; id < metrics->count; id++) {
        const Metric *metric = &metrics->items[id];
        if (metric->event != ID_NONE && !event_check_unit(metrics->profile, metric->event, error))
            return false;
        for (Id i = 0; i < metric->terms.count; i++)
            if (!event_check_unit(metrics->profile, metric->terms.items[i].event, error))
                return false;
    }
    return true;
}

CostTable metrics_read(Arena *arena, const Metrics *metrics, const CostTable *recorded)
{
    const CostTable table = cost_table_new(arena, recorded->rows, metrics->count, 0);
    for (MetricId id = 0; id < metrics->count; id++) {
        const Metric *metric = &metrics->items[id];
        for (Id row = 0; row < table.rows; row++) {
            const Cost *costs = cost_row(recorded, row);
            cost_row(&table, row)[id] = cost_or_zero(metric_value(metric, costs));
        }
    }
    return table;
}
