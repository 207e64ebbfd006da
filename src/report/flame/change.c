// --base: how each function has changed, paired as diff pairs them.
#include "callsift/analysis/pairing.h"
#include "flame.h"

enum { UNCHANGED = 0xececec, MORE = 0xf0564a, LESS = 0x4f93e6 };

// How far a colour is from UNCHANGED, in percent.
enum { TINT = 16, WEAKEST = 35, STRONGEST = 100 };

static Cost self_of(const View *view, const Regrouped *side, NodeId group)
{
    return group == ID_NONE ? 0 : cost_row(&side->graph.self, group)[view->sort];
}

static Change compare(const View *const views[SIDES], const Regrouped sides[SIDES], NodeId old,
                      NodeId new)
{
    const CallGraph *before = &sides[OLD].graph, *after = &sides[NEW].graph;
    const Cost was = old == ID_NONE ? 0 : cost_row(&before->inclusive, old)[views[OLD]->sort];
    return (Change){
        .self = self_of(views[NEW], &sides[NEW], new) - self_of(views[OLD], &sides[OLD], old),
        .inclusive = cost_row(&after->inclusive, new)[views[NEW]->sort] - was,
        .is_new = old == ID_NONE,
        .inclusive_known = after->nodes[new].exact && (old == ID_NONE || before->nodes[old].exact)};
}

// The base must show the same event, whichever would be its own default.
static bool open_base(View *base_view, const View *view, Profile *base)
{
    Report *report = view->report;
    *base_view = (View){.report = report, .profile = base};
    return event_resolve(base, text_of(event_name(view->profile, view->sort)), &base_view->sort,
                         report->error) &&
           picture_check_costs(base_view) && view_build(base_view);
}

bool changes_find(Changes *changes, View *view, Profile *base)
{
    const Report *report = view->report;
    View base_view;
    const View *const views[SIDES] = {&base_view, view};
    const PairingRules rules = {&report->request->renames, &report->request->path_maps};
    PairedSide paired[SIDES];
    Regrouped sides[SIDES];
    if (!open_base(&base_view, view, base) || !view_build(view) ||
        !pairing_build(report->arena, (Profile *const[]){base, view->profile},
                       (const CallGraph *const[]){&base_view.graph, &view->graph}, &rules, paired,
                       report->error))
        return false;
    for (unsigned side = OLD; side < SIDES; side++)
        if (!view_regroup(views[side], &paired[side].grouping, paired[side].of_whole,
                          GRAPH_WITHOUT_EDGES, &sides[side]))
            return false;

    *changes = (Changes){base, ARENA_NEW(report->arena, Change, view->graph.count),
                         .base_total = event_total(base, base_view.sort)};
    // A profile in which next to nothing has changed must not look as if much had.
    changes->large = changes->base_total / 100;
    for (NodeId node = 0; node < view->graph.count; node++) {
        const NodeId group = paired[NEW].of_whole[node];
        changes->of_node[node] = compare(views, sides, paired[NEW].partner[group], group);
        changes->large = MAX(changes->large, cost_magnitude(changes->of_node[node].self));
    }
    for (NodeId group = 0; group < sides[OLD].graph.count; group++)
        if (paired[OLD].partner[group] == ID_NONE)
            changes->gone += self_of(&base_view, &sides[OLD], group);
    return true;
}

static Colour shade(Cost change, double strength)
{
    return colour_between(UNCHANGED, change > 0 ? MORE : LESS, strength, STRONGEST);
}

Colour change_colour(const Changes *changes, NodeId node)
{
    const Change *change = &changes->of_node[node];
    const Cost slight = changes->large / 100;
    if (cost_magnitude(change->self) > slight) {
        const double part = (double)cost_magnitude(change->self) / (double)changes->large;
        return shade(change->self, WEAKEST + (STRONGEST - WEAKEST) * part);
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
