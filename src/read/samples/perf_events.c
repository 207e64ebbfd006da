// perf prints an event as it was asked for: "cycles:u", "cpu_core/cycles/P", "cycles/period=9/",
// "cpu/event=0x3c/" or "sched:sched_switch".
#include "perf_events.h"

#include "callsift/model/events.h"

#include <inttypes.h>

typedef struct {
    Text plain, modifiers;
    size_t pmu_length; // of a prefix that only says which kind of core counted; or 0
} Spelling;

static Text take_modifiers(Text *name)
{
    const char *colon = text_find_last(*name, ':');
    if (!colon)
        return text_of("");
    const Text modifiers = text_between(colon + 1, text_end(*name));
    for (size_t i = 0; i < modifiers.length; i++)
        if (!strchr("ukhIGHpPSDWebR", modifiers.bytes[i]))
            return text_of("");
    *name = text_between(name->bytes, colon);
    return modifiers;
}

// Whether a term between the slashes says how to sample, and not what to count.
static bool is_setting(Text term)
{
    const Text key = text_take_until(&term, '=');
    return key.length == 0 ||
           text_is_one_of(key, "period freq time call-graph stack-size max-stack nr inherit "
                               "no-inherit overwrite no-overwrite percore branch_type");
}

static Spelling split_spelling(Text text)
{
    const Text outer_modifiers = take_modifiers(&text);
    Text rest = text;
    const Text prefix = text_take_until(&rest, '/');
    if (!memchr(rest.bytes, '/', rest.length))
        return (Spelling){text, outer_modifiers, 0};

    Text terms = text_take_until(&rest, '/');
    const Text inner_modifiers = take_modifiers(&terms);
    const Text whole = text_between(text.bytes, text_end(terms));
    Spelling spelling = {prefix, rest, 0};
    if (rest.length == 0)
        spelling.modifiers = inner_modifiers.length > 0 ? inner_modifiers : outer_modifiers;
    while (terms.length > 0) {
        const Text term = text_take_until(&terms, ',');
        if (is_setting(term))
            continue;
        if (!memchr(term.bytes, '=', term.length))
            return (Spelling){term, spelling.modifiers, prefix.length};
        spelling.plain = whole; // a raw code means something only with its PMU
    }
    return spelling;
}

// A copy without what would end a name in a list of events or in a formula.
static Text usable_copy(Arena *arena, Text name)
{
    char *copy = text_copy(arena, name);
    for (size_t i = 0; i < name.length; i++)
        if (!is_word_byte(copy[i]) && !strchr("-.:", copy[i]))
            copy[i] = '_';
    return (Text){copy, name.length};
}

static Id find_key(const PerfEvents *events, Text key)
{
    Id id = 0;
    while (id < events->count && !text_equal(events->items[id].key, key))
        id++;
    return id;
}

Id perf_events_add(Arena *arena, PerfEvents *events, Text spelling)
{
    Id id = find_key(events, spelling);
    if (id < events->count)
        return id;
    // The cores of a hybrid CPU count one event, each under its own PMU.
    const Spelling parts = split_spelling(spelling);
    const Text key = text_from(spelling, parts.pmu_length);
    id = find_key(events, key);
    if (id < events->count)
        return id;
    const PerfEvent event = {
        {text_copy(arena, key), key.length},
        usable_copy(arena, parts.plain.length > 0 ? parts.plain : text_of("Period")),
        usable_copy(arena, parts.modifiers)};
    VECTOR_PUSH(arena, events, event);
    return id;
}

static bool has_namesake(const PerfEvents *events, const PerfEvent *event)
{
    for (Id i = 0; i < events->count; i++)
        if (&events->items[i] != event && text_equal(events->items[i].plain, event->plain))
            return true;
    return false;
}

// Namesakes may count the same thing twice, so they stay apart: by their modifiers, or else by
// a number.
static Text column_name(Arena *arena, const PerfEvents *events, const PerfEvent *event,
                        const Names *taken)
{
    const char *stem = event->plain.bytes;
    if (event->modifiers.length > 0 && has_namesake(events, event))
        stem = arena_printf(arena, "%s:%s", stem, event->modifiers.bytes);
    Text name = text_of(stem);
    for (uint32_t number = 2; names_find(taken, name) != ID_NONE; number++)
        name = text_of(arena_printf(arena, "%s.%" PRIu32, stem, number));
    return name;
}

Text perf_events_assign_columns(Arena *arena, PerfEvents *events)
{
    Names taken;
    names_init(&taken, arena);
    names_add(&taken, text_of(EVENT_SAMPLES));
    Buffer columns = {.arena = arena};
    buffer_add_string(&columns, EVENT_SAMPLES);
    uint32_t width = 1;
    for (Id i = 0; i < events->count; i++) {
        PerfEvent *event = &events->items[i];
        if (event->lacks_periods && (event->has_periods || events->count == 1))
            continue;
        const Text name = column_name(arena, events, event, &taken);
        names_add(&taken, name);
        buffer_add_item(&columns, " ", name.bytes);
        event->column = width++;
    }
    return buffer_text(&columns);
}
