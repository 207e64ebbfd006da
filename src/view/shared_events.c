// The events of two profiles: which can be compared, and which is compared by default.
#include "callsift/view/comparison.h"

static bool knows_event(const Profile *profile, const char *name)
{
    return event_find(profile, text_of(name)) != ID_NONE ||
           event_definition(profile, names_find(&profile->names, text_of(name))).formula !=
               NAME_EMPTY;
}

static bool is_counted(const Profile *profile)
{
    return string_equal(event_name(profile, profile->default_event), EVENT_SAMPLES);
}

// The first of its weighted events that the other profile has too, or NULL.
static const char *shared_weight(const Profile *profile, const Profile *other)
{
    for (EventId id = event_weighing_samples(profile); id < profile->events.count; id++)
        if (!profile->events.items[id].partial &&
            !string_equal(event_name(profile, id), EVENT_SAMPLES) &&
            knows_event(other, event_name(profile, id)))
            return event_name(profile, id);
    return NULL;
}

const char *comparison_default_event(const Profile *old, const Profile *new, Warnings *warnings)
{
    const EventId old_weight = event_weighing_samples(old),
                  new_weight = event_weighing_samples(new);
    if (old_weight == ID_NONE && new_weight == ID_NONE)
        return event_name(old, old->default_event);
    const char *shared = old_weight != ID_NONE ? shared_weight(old, new) : shared_weight(new, old);
    const bool both_counted = is_counted(old) && is_counted(new);
    if (old_weight != ID_NONE && new_weight != ID_NONE) {
        if (!both_counted || old->contents.sample_period != new->contents.sample_period)
            return shared ? shared : event_name(old, old_weight);
        if (!shared)
            warnings_add(warnings, "the runs sampled different events (%s, then %s)",
                         event_name(old, old_weight), event_name(new, new_weight));
        return EVENT_SAMPLES;
    }
    if (shared)
        return shared;
    if (!knows_event(old, EVENT_SAMPLES))
        return event_name(old, old->default_event);
    if (!both_counted)
        warnings_add(warnings,
                     "%s has only Samples, so they are compared, although those of the other side "
                     "differ in weight; record or merge it anew",
                     (old_weight == ID_NONE ? old : new)->origin.path);
    return EVENT_SAMPLES;
}

static Text unit_of(const Profile *profile, EventId event)
{
    return event_unit(profile_string(
        profile, event_definition(profile, profile->events.items[event].name).long_name));
}

bool events_have_one_unit(const Profile *old, EventId old_event, const Profile *new,
                          EventId new_event)
{
    Error ignored;
    return event_check_unit(old, old_event, &ignored) &&
           event_check_unit(new, new_event, &ignored) &&
           text_equal(unit_of(old, old_event), unit_of(new, new_event));
}

static bool check_units(Metrics *const metrics[SIDES], const MetricPair *pair, Error *error)
{
    const Metric *old = &metrics[OLD]->items[pair->id[OLD]];
    const Text from = event_unit(old->long_name),
               to = event_unit(metrics[NEW]->items[pair->id[NEW]].long_name);
    if (from.length > 0 && to.length > 0 && !text_equal(from, to))
        return FAIL(
            error,
            "%s is counted in %.*s on the old side and in %.*s on the new; record both with "
            "the same --collect-systime",
            old->name, TEXT_QUOTED(from), TEXT_QUOTED(to));
    return metrics_check_units(metrics[OLD], error) && metrics_check_units(metrics[NEW], error);
}

bool metric_pair_add(Arena *arena, Metrics *const metrics[SIDES], const char *name,
                     MetricPair *pair, Error *error)
{
    for (int s = 0; s < SIDES; s++)
        if (!metrics_add(arena, metrics[s], text_of(name), &pair->id[s], error))
            return false;
    if (!check_units(metrics, pair, error))
        return false;
    const Metric *old = &metrics[OLD]->items[pair->id[OLD]],
                 *new = &metrics[NEW]->items[pair->id[NEW]];
    if (old->terms.count != new->terms.count && old->event == ID_NONE &&new->event == ID_NONE)
        return FAIL(
            error,
            "%s is made of different events on the two sides; record both with the same options",
            name);
    // With negative costs a difference can be twice as large as any sum.
    return (cost_add(&(Cost){old->gains}, -new->losses) &&
            cost_add(&(Cost){new->gains}, -old->losses)) ||
           FAIL(error, "the differences may not fit in signed 64 bits");
}

bool samples_differ(const Profile *old, const Profile *new)
{
    const bool old_weighs = event_weighing_samples(old) != ID_NONE,
               new_weighs = event_weighing_samples(new) != ID_NONE;
    if (old_weighs && new_weighs)
        return !shared_weight(old, new);
    return (old_weighs || new_weighs) && !(is_counted(old) && is_counted(new));
}
