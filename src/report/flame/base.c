// --base: how each function has changed, paired as diff pairs them.
#include "flame.h"

enum { UNCHANGED = 0xececec, MORE = 0xf0564a, LESS = 0x4f93e6 };

// How far a colour is from UNCHANGED, in percent.
enum { TINT = 16, WEAKEST = 35, STRONGEST = 100 };

static FrameChange compare(const Pairs *pairs, Pair pair, MetricPair metric)
{
    return (FrameChange){change_delta(pair_change(pairs, pair, MEASURE_SELF, metric)),
                         change_delta(pair_change(pairs, pair, MEASURE_INCLUSIVE, metric)),
                         .is_new = pair.node[OLD] == ID_NONE,
                         pair_bound(pairs, pair, metric) == EXACT};
}

bool changes_find(Changes *changes, View *view, const Profile *base)
{
    Report *report = view->report;
    View old = view_start(report, base);
    MetricPair metric;
    Comparison comparison;
    // The base must show the same event, whichever would be its own default.
    if (!metric_pair_add(report->arena, (Metrics *const[]){&old.metrics, &view->metrics},
                         view_metric(view, view->sort)->name, &metric, report->error))
        return false;
    old.sort = metric.id[OLD];
    if (!picture_check_costs(&old) || !view_compare(&old, view, &comparison))
        return false;

    const Pairs *pairs = &comparison.functions;
    const PairedSide *new = &comparison.paired[NEW];
    *changes = (Changes){base, ARENA_NEW(report->arena, FrameChange, view->selection.graph.count),
                         .base_total = metric_total(view_metric(&old, old.sort))};
    // A profile in which next to nothing has changed must not look as if much had.
    changes->large = changes->base_total / 100;
    for (NodeId node = 0; node < view->selection.graph.count; node++) {
        const NodeId group = new->of_whole[node];
        changes->of_node[node] = compare(pairs, (Pair){{new->partner[group], group}}, metric);
        changes->large = MAX(changes->large, cost_magnitude(changes->of_node[node].self));
    }
    for (NodeId group = 0; group < pairs->sides[OLD].graph.count; group++)
        if (comparison.paired[OLD].partner[group] == ID_NONE)
            changes->gone += cost_row(&pairs->sides[OLD].graph.self, group)[old.sort];
    return true;
}

static Colour shade(Cost change, double strength)
{
    return colour_between(UNCHANGED, change > 0 ? MORE : LESS, strength, STRONGEST);
}

Colour change_colour(const Changes *changes, NodeId node)
{
    const FrameChange *change = &changes->of_node[node];
    const Cost slight = changes->large / 100;
    if (cost_magnitude(change->self) > slight) {
        const double part = (double)cost_magnitude(change->self) / (double)changes->large;
        return shade(change->self, (double)WEAKEST + (double)(STRONGEST - WEAKEST) * part);
    }
    if (change->inclusive_known && cost_magnitude(change->inclusive) > slight)
        return shade(change->inclusive, TINT);
    return UNCHANGED;
}

void changes_add_legend(Arena *arena, FlameChart *chart)
{
    VECTOR_PUSH(arena, &chart->legend, (ChartKey){"more", shade(1, STRONGEST)});
    VECTOR_PUSH(arena, &chart->legend, (ChartKey){"more in callees", shade(1, TINT)});
    VECTOR_PUSH(arena, &chart->legend, (ChartKey){"less in callees", shade(-1, TINT)});
    VECTOR_PUSH(arena, &chart->legend, (ChartKey){"less", shade(-1, STRONGEST)});
}
