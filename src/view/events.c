#include "events.h"

// ---- Which events of two profiles can be compared, and which is by default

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

const char *result_default_event(const Profile *old, const Profile *new, Warnings *warnings)
{
    if (!old)
        return event_name(new, new->default_event);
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

static bool events_have_one_unit(const Profile *old, EventId old_event, const Profile *new,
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
    if (metrics[OLD] == metrics[NEW])
        return true;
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

// ---- Which are shown

typedef struct {
    Arena *arena;
    Result *result;
    Metrics *const *metrics;
    Error *error;
} Choice;

static bool is_shown(const Result *result, const char *name)
{
    for (Id i = 0; i < result->shown.count; i++)
        if (string_equal(result_metric(result, result->shown.items[i])->name, name))
            return true;
    return false;
}

// An event is a key in JSON, so it must not come twice.
static bool show_event(const Choice *choice, const char *name)
{
    MetricPair pair;
    if (!metric_pair_add(choice->arena, choice->metrics, name, &pair, choice->error))
        return false;
    if (!is_shown(choice->result, result_metric(choice->result, pair)->name))
        VECTOR_PUSH(choice->arena, &choice->result->shown, pair);
    return true;
}

static bool require_calls(const Choice *choice, const char *what)
{
    const Profile *profile = choice->result->profiles[NEW];
    return profile_counts_calls(profile) ||
           FAIL(choice->error, "%s: the profile does not count calls, which %s needs",
                profile->origin.path, what);
}

// perf has events with a slash in their names.
static bool show_event_or_ratio(const Choice *choice, const char *name)
{
    Result *result = choice->result;
    const char *slash = strrchr(name, '/');
    if (!slash || event_find(result->profiles[NEW], text_of(name)) != ID_NONE)
        return show_event(choice, name);
    Ratio ratio = {name, .under = ID_NONE};
    Metrics *metrics = choice->metrics[NEW];
    if (!metrics_add(choice->arena, metrics, text_between(name, slash), &ratio.over,
                     choice->error) ||
        !(string_equal(slash + 1, "calls") ? require_calls(choice, name)
                                           : metrics_add(choice->arena, metrics, text_of(slash + 1),
                                                         &ratio.under, choice->error)))
        return false;
    for (Id i = 0; i < result->ratios.count; i++)
        if (string_equal(result->ratios.items[i].name, name))
            return true;
    VECTOR_PUSH(choice->arena, &result->ratios, ratio);
    return true;
}

static bool show_list(const Choice *choice, const char *names)
{
    Result *result = choice->result;
    Text rest = text_of(names);
    for (uint32_t count = 0; count == 0 || rest.length > 0; count++) {
        if (count == MAX_EVENTS)
            return FAIL(choice->error, "more than %d events are named", MAX_EVENTS);
        if (!show_event_or_ratio(choice, text_copy(choice->arena, text_take_until(&rest, ','))))
            return false;
    }
    // A ratio says nothing without the count that it is of.
    result->shows_only_ratios = result->shown.count == 0;
    return !result->shows_only_ratios ||
           show_event(choice, choice->metrics[NEW]->items[result->ratios.items[0].over].name);
}

static bool choose_sort(const Choice *choice, const Request *request)
{
    Result *result = choice->result;
    result->sort = result->shown.items[0];
    if (!request->sort)
        return true;
    result->sorts_by_calls =
        string_equal(request->sort, "calls") && !knows_event(result->profiles[NEW], "calls");
    if (result->sorts_by_calls)
        return require_calls(choice, "sorting by them");
    return metric_pair_add(choice->arena, choice->metrics, request->sort, &result->sort,
                           choice->error) &&
           (request->show || show_event(choice, request->sort));
}

bool events_choose(Arena *arena, Result *result, Metrics *const metrics[SIDES],
                   const Request *request, Warnings *warnings, Error *error)
{
    const Choice choice = {arena, result, metrics, error};
    const char *usual = result_default_event(result->has_old ? result->profiles[OLD] : NULL,
                                             result->profiles[NEW], warnings);
    if (!(request->show ? show_list(&choice, request->show) : show_event(&choice, usual)) ||
        !choose_sort(&choice, request))
        return false;
    const StringList *more = request->needs.more;
    for (Id i = 0; more && i < more->count; i++)
        if (!metric_pair_add(arena, metrics, more->items[i], &(MetricPair){{0}}, error))
            return false;
    return metrics_check_units(metrics[NEW], error);
}

MetricPairs events_add_others(Arena *arena, const Result *result, Metrics *const metrics[SIDES])
{
    const Profile *old = result->profiles[OLD], *new = result->profiles[NEW];
    MetricPairs others = {0};
    for (EventId id = 0; id < old->events.count; id++) {
        const char *name = event_name(old, id);
        const EventId partner = event_find(new, text_of(name));
        MetricPair pair;
        if (partner != ID_NONE && !is_shown(result, name) && !old->events.items[id].partial &&
            !new->events.items[partner].partial &&
            (event_total(old, id) != 0 || event_total(new, partner) != 0) &&
            events_have_one_unit(old, id, new, partner) &&
            metric_pair_add(arena, metrics, name, &pair, &(Error){""}))
            VECTOR_PUSH(arena, &others, pair);
    }
    return others;
}

MetricPair result_find_metric(const Result *result, const char *name)
{
    MetricPair pair = {{0, 0}};
    for (int s = 0; s < SIDES; s++)
        while (!string_equal(result->metrics[s]->items[pair.id[s]].name, name))
            pair.id[s]++;
    return pair;
}
