#include "callsift/query/comparison.h"

#include "callsift/query/find.h"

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
        if (!both_counted || old->origin.sample_period != new->origin.sample_period)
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

static void collect_pairs(Arena *arena, Pairs *pairs, const PairedSide paired[SIDES])
{
    for (int s = 0; s < SIDES; s++) {
        for (NodeId id = 0; id < pairs->sides[s].graph.count; id++) {
            const NodeId partner = paired[s].partner[id];
            const bool partner_kept = partner != ID_NONE && pairs->sides[!s].kept[partner];
            if (!pairs->sides[s].kept[id] || (s == NEW && partner_kept))
                continue;
            Pair pair;
            pair.node[s] = id;
            pair.node[!s] = partner_kept ? partner : ID_NONE;
            VECTOR_PUSH(arena, &pairs->pairs, pair);
        }
    }
}

// A filter keeps or drops a pair as a whole. Otherwise a clone, or a file that moved, would show
// as a change.
static void filter_pairs(Arena *arena, Comparison *comparison)
{
    const PairedSide *paired = comparison->paired;
    bool *matched[SIDES], *ignored[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const Selection *side = &comparison->sides[s];
        matched[s] = filter_matches(arena, side->filter, &paired[s].grouping);
        ignored[s] = nodes_match(arena, &paired[s].grouping, &side->filter->ignore);
        for (NodeId node = 0; node < side->graph.count; node++)
            matched[s][paired[s].of_whole[node]] |= side->kept[node];
    }
    for (int s = 0; s < SIDES; s++) {
        Selection *side = &comparison->sides[s];
        side->kept = ARENA_NEW(arena, bool, side->graph.count);
        for (NodeId node = 0; node < side->graph.count; node++) {
            const NodeId group = paired[s].of_whole[node], partner = paired[s].partner[group];
            const bool has_partner = partner != ID_NONE;
            side->kept[node] = (matched[s][group] || (has_partner && matched[!s][partner])) &&
                               !ignored[s][group] && !(has_partner && ignored[!s][partner]) &&
                               !side->graph.nodes[node].hidden;
        }
    }
}

bool query_compare(Arena *arena, const Selection *const sides[SIDES], PairingRules rules,
                   Comparison *comparison, Error *error)
{
    *comparison = (Comparison){{*sides[OLD], *sides[NEW]}, .rules = rules};
    const Filter *filter = sides[OLD]->filter;
    PairedSide *paired = comparison->paired;
    pairing_build(arena, (const CallGraph *const[]){&sides[OLD]->graph, &sides[NEW]->graph}, &rules,
                  paired);
    if (filter_drops(filter))
        filter_pairs(arena, comparison);
    // Edges serve only to name the former callers of what is gone.
    GraphDetail details[SIDES] = {GRAPH_WITHOUT_EDGES, GRAPH_WITHOUT_EDGES};
    for (NodeId id = 0; id < paired[OLD].grouping.groups.count; id++)
        if (paired[OLD].partner[id] == ID_NONE || filter->hide.count > 0)
            details[OLD] = GRAPH_WHOLE;
    for (int s = 0; s < SIDES; s++)
        if (!selection_regroup(arena, &comparison->sides[s], &paired[s].grouping,
                               paired[s].of_whole, details[s], &comparison->functions.sides[s],
                               error))
            return false;
    collect_pairs(arena, &comparison->functions, paired);
    return true;
}

bool comparison_group(Arena *arena, const Comparison *comparison, GroupBy by, Pairs *pairs,
                      Error *error)
{
    *pairs = by == BY_FUNCTION ? comparison->functions : (Pairs){.pairs = {0}};
    if (by == BY_FUNCTION)
        return true;
    const Profile *profiles[SIDES];
    PairedSide paired[SIDES];
    for (int s = 0; s < SIDES; s++) {
        if (!selection_group(arena, &comparison->sides[s], by, &pairs->sides[s], error))
            return false;
        profiles[s] = pairs->sides[s].graph.profile;
        paired[s].grouping = pairs->sides[s].graph.grouping;
    }
    pairing_match(arena, profiles, comparison->rules.path_maps, paired);
    collect_pairs(arena, pairs, paired);
    return true;
}

bool comparison_totals(Arena *arena, const Comparison *comparison, Total totals[SIDES],
                       Error *error)
{
    for (int s = 0; s < SIDES; s++) {
        const Groups *side = &comparison->functions.sides[s];
        if (!query_total(arena, &side->graph, side->kept, comparison->sides[s].filter->root,
                         &totals[s], error))
            return false;
    }
    return true;
}

bool comparison_matches(Arena *arena, const Comparison *comparison, Pattern pattern)
{
    for (int i = 0; i < 2 * SIDES; i++) {
        const Grouping *grouping = i < SIDES ? &comparison->sides[i].graph.grouping
                                             : &comparison->paired[i - SIDES].grouping;
        if (memchr(nodes_match(arena, grouping, &(Patterns){&pattern, 1, 1}), true,
                   grouping->groups.count))
            return true;
    }
    return false;
}
