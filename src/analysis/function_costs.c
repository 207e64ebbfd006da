#include "callsift/analysis/function_costs.h"

FunctionCosts *function_costs_read(Arena *arena, const Metrics *metrics)
{
    const Profile *profile = metrics->profile;
    FunctionCosts *costs = ARENA_NEW(arena, FunctionCosts, 1);
    *costs = (FunctionCosts){profile, metrics,
                             cost_table_new(arena, profile->functions.count, metrics->count, 0),
                             .unhidden = costs};
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        metrics_sum(metrics, cost_row(&costs->self, profile_owner(profile, id)),
                    cost_row(&profile->self, id));
    if (profile_has_stacks(profile)) {
        costs->stacks = profile->stacks;
        costs->stacks.self = metrics_read(arena, metrics, &profile->stacks.self);
        return costs;
    }
    const uint32_t count = profile->calls.count;
    costs->calls = (ArcList){arena_resize(arena, NULL, count, sizeof(Arc)), count, count};
    for (Id i = 0; i < count; i++) {
        const Call *call = &profile->calls.items[i];
        costs->calls.items[i] = (Arc){profile_caller(profile, call), call->callee};
    }
    costs->call_costs = metrics_read(arena, metrics, &profile->call_costs);
    costs->call_counts = profile->traits.calls_are_samples
                             ? ARENA_NEW(arena, Cost, profile->calls.count)
                             : profile->call_counts.items;
    return costs;
}
