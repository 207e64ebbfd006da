// Whether the profiles have what a gate's limits are about.
#include "callsift/view/gate.h"

bool profile_has_cost(const Profile *profile)
{
    for (EventId event = 0; event < profile->events.count; event++)
        if (profile->events.items[event].gains != 0 || profile->events.items[event].losses != 0)
            return true;
    return false;
}

bool gate_admits(const Profile *profile, Error *error)
{
    // No leak and no heap are good news; no instruction and no sample are not.
    return profile->traits.is_heap || profile_has_cost(profile) ||
           FAIL(error,
                "%s: the profile has no cost at all, as when --toggle-collect names no function",
                profile->origin.path);
}

// Go's pprof writes every call with a count of 0.
static bool has_call_counts(const Profile *profile)
{
    bool counted = profile->calls.count == 0;
    for (Id i = 0; i < profile->calls.count && !counted; i++)
        counted = profile->call_counts.items[i] > 0;
    return counted && profile_counts_calls(profile);
}

StringList gate_events(Arena *arena, const Gate *gate)
{
    StringList events = {0};
    for (Id i = 0; i < gate->limits.count; i++)
        if (!limit_is_on_calls(&gate->limits.items[i]))
            VECTOR_PUSH(arena, &events, gate->limits.items[i].event);
    return events;
}

bool gate_bind(Gate *gate, const Result *result, Error *error)
{
    for (Id i = 0; i < gate->limits.count; i++) {
        Limit *limit = &gate->limits.items[i];
        const bool on_calls = limit_is_on_calls(limit);
        limit->metric = on_calls ? result->sort : result_find_metric(result, limit->event);
        for (int s = 0; s < SIDES; s++) {
            const Profile *profile = result->profiles[s];
            if (on_calls && !has_call_counts(profile))
                return FAIL(error, "%s: this kind of profile does not count calls",
                            profile->origin.path);
            if (!on_calls && result->metrics[s]->items[limit->metric.id[s]].partial)
                return FAIL(error, "%s: only some of the summed profiles recorded %s",
                            profile->origin.path, limit->event);
        }
    }
    return true;
}
