#include "heap_line.h"

static const char HEAP_EVENTS[] = "totB totBk peakB peakBk curB curBk readB writeB";

static const GivenLimit DEFAULT_LIMITS[] = {
    {"fail-total", "peakB:2%"}, {"fail-total", "totB:2%"}, {"fail-total", "totBk:2%"}};

// Of "[FUNCTION=][EVENT:]LIMIT"; may be empty.
static Text event_of(const char *limit)
{
    const char *equals = strrchr(limit, '='), *start = equals ? equals + 1 : limit;
    const char *colon = strrchr(start, ':');
    return text_between(start, colon ? colon : start);
}

bool option_limits_heap(GivenOption given)
{
    return given.option->type == TAKES_LIMITS && text_is_one_of(event_of(given.value), HEAP_EVENTS);
}

bool option_serves_heap(GivenOption given)
{
    static const char *const OF_CALLGRIND[] = {
        "--branch-sim", "--cache",   "--collect-", "--combine-", "--compress-", "--D1",
        "--dump-",      "--I1",      "--instr-",   "--LL",       "--separate-", "--simulate-",
        "--skip-",      "--toggle-", "--zero-",    "--fn-skip"};
    const Text name = text_of(given.option->name);
    if (given.option->type == TAKES_LIMITS)
        return option_limits_heap(given);
    if (text_is(name, "valgrind"))
        return !text_starts_with_any(text_of(given.value), OF_CALLGRIND, COUNT_OF(OF_CALLGRIND));
    return !text_is_one_of(name, "by cache each inlines noise part show sort stacks thread");
}

void heap_settings_complete(Arena *arena, Settings *settings)
{
    GivenLimits *limits = &settings->diff.limits;
    bool has_own = false;
    for (Id i = 0; i < limits->count; i++)
        has_own |= string_equal(limits->items[i].option, "fail-total") &&
                   !text_ends_with(text_of(limits->items[i].value), "none");
    for (size_t i = 0; i < COUNT_OF(DEFAULT_LIMITS) && !has_own; i++)
        VECTOR_PUSH(arena, limits, DEFAULT_LIMITS[i]);
    Names events;
    Buffer shown = {.arena = arena};
    names_init(&events, arena);
    for (Id i = 0; i < limits->count; i++) {
        const uint32_t known = names_count(&events);
        const NameId event = names_add(&events, event_of(limits->items[i].value));
        if (event == known)
            buffer_add_item(&shown, ",", names_string(&events, event));
    }
    settings->common.show = buffer_text(&shown).bytes;
    settings->diff.is_of_heap = true;
}
