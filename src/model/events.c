#include "callsift/model/events.h"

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

EventId event_find(const Profile *profile, Text name)
{
    const NameId id = names_find(&profile->names, name);
    for (EventId event = 0; event < profile->events.count; event++)
        if (profile->events.items[event].name == id)
            return event;
    return ID_NONE;
}

void event_define(Profile *profile, NameId name, EventDefinition definition)
{
    if (KEY_TABLE_ADD(&profile->arena, &profile->defined_events, &name) ==
        profile->definitions.count)
        VECTOR_PUSH(&profile->arena, &profile->definitions, definition);
}

static EventDefinition own_definition(const Profile *profile, NameId name)
{
    const Id id = KEY_TABLE_FIND(&profile->defined_events, &name);
    return id == ID_NONE ? (EventDefinition){NAME_EMPTY, NAME_EMPTY}
                         : profile->definitions.items[id];
}

EventId event_add(Profile *profile, NameId name)
{
    const Event event = {.name = name, .long_name = own_definition(profile, name).long_name};
    VECTOR_PUSH(&profile->arena, &profile->events, event);
    return profile->events.count - 1;
}

// The file's own formula, or else the built-in one, or else NULL.
static const char *formula_of(const Profile *profile, Text name, const char **long_name)
{
    const EventDefinition own = own_definition(profile, names_find(&profile->names, name));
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
    return weight == 0 || amount == COST_ABSENT ||
           (multiply(&amount, weight) && cost_add(sum, amount));
}

static bool fill_column(const CostTable *table, EventId derived, const Cost *weights)
{
    bool fits = true;
    for (Id row = 0; row < table->rows; row++) {
        Cost *costs = cost_row(table, row);
        for (EventId term = 0; term < derived; term++)
            fits &= add_weighted(&costs[derived], costs[term], weights[term]);
    }
    return fits;
}

static bool derive(Profile *profile, EventId derived, const Cost *weights)
{
    Event *event = &profile->events.items[derived];
    bool fits = true;
    for (EventId id = 0; id < derived; id++) {
        const Event *term = &profile->events.items[id];
        fits = fits && add_weighted(&event->gains, term->gains, weights[id]) &&
               add_weighted(&event->losses, term->losses, weights[id]) &&
               add_weighted(&event->stated, term->stated, weights[id]);
        event->partial |= term->partial && weights[id] != 0;
        event->terms += weights[id] != 0 ? MAX(term->terms, 1) : 0;
    }
    profile_widen(profile);
    return fits && fill_column(&profile->self, derived, weights) &&
           fill_column(&profile->call_costs, derived, weights) &&
           fill_column(&profile->place_costs, derived, weights) &&
           fill_column(&profile->part_costs, derived, weights) &&
           fill_column(&profile->stacks.self, derived, weights);
}

static const char *recording_advice(Text event)
{
    static const char *const CACHE[] = {"Dr", "Dw", "I1mr", "D1mr", "D1mw", "ILmr", "DLmr", "DLmw"};
    for (size_t i = 0; i < COUNT_OF(CACHE); i++)
        if (text_is(event, CACHE[i]))
            return "; record it with valgrind --cache-sim=yes";
    if (text_is(event, "Bc") || text_is(event, "Bcm") || text_is(event, "Bi") ||
        text_is(event, "Bim"))
        return "; record it with valgrind --branch-sim=yes";
    return NULL;
}

static bool fail_missing(Profile *profile, Text name, Text missing, Error *error)
{
    Buffer recorded = {.arena = &profile->arena};
    Suggester suggester = {.typed = missing};
    for (EventId event = 0; event < profile->events.count; event++) {
        buffer_add_item(&recorded, " ", event_name(profile, event));
        suggester_offer(&suggester, text_of(event_name(profile, event)));
    }
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++)
        suggester_offer(&suggester, text_of(BUILT_IN[i].name));
    const char *advice = recording_advice(missing);
    if (!advice)
        advice = suggester_advice(&suggester, &profile->arena, "", "");
    const char *purpose =
        text_equal(name, missing)
            ? ""
            : arena_printf(&profile->arena, ", which %.*s needs", TEXT_QUOTED(name));
    return FAIL(error, "%s: no event '%.*s'%s (the profile has %s)%s", profile->origin.path,
                TEXT_QUOTED(missing), purpose, buffer_text(&recorded).bytes, advice);
}

bool event_resolve(Profile *profile, Text name, EventId *event, Error *error)
{
    *event = event_find(profile, name);
    if (*event != ID_NONE)
        return true;
    if (name.length == 0)
        return FAIL(error, "an event's name is empty");

    const char *path = profile->origin.path;
    Expansion expansion = {.profile = profile, .missing = text_of("")};
    if (!expand(&expansion, name, 1, 0)) {
        if (expansion.missing.length == 0)
            return FAIL(error,
                        "%s: the formula of event '%.*s' is malformed, circular or too large", path,
                        TEXT_QUOTED(name));
        return fail_missing(profile, name, recording_advice(name) ? name : expansion.missing,
                            error);
    }
    if (profile->events.count == MAX_EVENTS)
        return FAIL(error, "%s: deriving '%.*s' would make more than %d events", path,
                    TEXT_QUOTED(name), MAX_EVENTS);

    const char *long_name;
    formula_of(profile, name, &long_name);
    *event = event_add(profile, names_add(&profile->names, name));
    profile->events.items[*event].long_name = names_add(&profile->names, text_of(long_name));
    if (!derive(profile, *event, expansion.weights))
        return FAIL(error, "%s: event '%.*s' does not fit in 64 bits", path, TEXT_QUOTED(name));
    return true;
}

bool events_resolve_list(Arena *arena, Profile *profile, const char *names, IdList *events,
                         Error *error)
{
    Text rest = text_of(names);
    do {
        EventId event;
        if (events->count == MAX_EVENTS)
            return FAIL(error, "more than %d events are named", MAX_EVENTS);
        if (!event_resolve(profile, text_take_until(&rest, ','), &event, error))
            return false;
        VECTOR_PUSH(arena, events, event);
    } while (rest.length > 0);
    return true;
}
