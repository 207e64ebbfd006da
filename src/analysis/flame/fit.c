// Gives the calls that enter a cycle the widths that they are known to have.
//
// A call from outside a cycle has a true cost. But untangling has dropped calls within the cycle,
// and the cost that they carried now comes down on the wrong entrances. Say x calls a for 60, y
// calls b for 40, and a and b call each other and spend 50 each. The call from b to a is dropped,
// and that from a to b cost 40. Shared by these costs, half of b goes to a, so x is 75 wide and y
// only 25. If the call from a to b counts for 10 instead, both are right.
//
// Such weights are found by iterative proportional fitting. In each round, cost passes down to the
// entrances, and the factor by which each misses its due passes back up to the calls above it.
#include "flow.h"

enum { ROUNDS = 10 };

// A link into a vertex on a cycle, or that vertex's uncalled cost.
typedef struct {
    Id link;
    uint32_t caller, callee; // members; an entrance has no caller
    double weight, due;
} Term;

typedef struct {
    double own; // its self cost, and its calls out of the cycle
    double width, weights, fitted;
} Member;

typedef struct {
    VECTOR(Term) terms;     // in the order of their callees
    VECTOR(Member) members; // the vertices on cycles, callers first
} Fit;

static void add_terms(Fit *fit, const Flow *flow, const uint32_t *places, Id vertex)
{
    const double uncalled = (double)flow->vertices.items[vertex].uncalled;
    if (uncalled > 0)
        VECTOR_PUSH(flow->arena, &fit->terms,
                    (Term){ID_NONE, ID_NONE, places[vertex], uncalled, uncalled});
    for (uint32_t i = 0; i < buckets_size(&flow->incoming, vertex); i++) {
        const Id id = buckets_at(&flow->incoming, vertex)[i];
        const Link *link = &flow->links.items[id];
        const uint32_t caller = link->in_cycle ? places[flow->arcs.items[id].from] : ID_NONE;
        if (!link->dropped && link->cost > 0)
            VECTOR_PUSH(flow->arena, &fit->terms,
                        (Term){id, caller, places[vertex], (double)link->cost, (double)link->cost});
    }
}

static double own_cost(const Flow *flow, Id vertex)
{
    double cost = (double)flow->vertices.items[vertex].self;
    for (uint32_t i = 0; i < buckets_size(&flow->outgoing, vertex); i++) {
        const Link *link = &flow->links.items[buckets_at(&flow->outgoing, vertex)[i]];
        if (!link->in_cycle && !link->dropped)
            cost += (double)link->cost;
    }
    return cost;
}

static Fit gather(const Flow *flow)
{
    Fit fit = {0};
    uint32_t *places = arena_ids(flow->arena, flow->vertices.count);
    for (Id i = 0; i < flow->order.count; i++) {
        const Id vertex = flow->order.items[i];
        if (flow->cycles.sizes[flow->cycles.component[vertex]] == 1)
            continue;
        places[vertex] = fit.members.count;
        VECTOR_PUSH(flow->arena, &fit.members, (Member){own_cost(flow, vertex)});
        add_terms(&fit, flow, places, vertex);
    }
    return fit;
}

// Makes each weight the part of its callee's width that it stands for.
static void pass_cost_down(const Fit *fit)
{
    for (Id i = 0; i < fit->members.count; i++) {
        Member *member = &fit->members.items[i];
        *member = (Member){member->own, .width = member->own};
    }
    for (Id i = 0; i < fit->terms.count; i++)
        fit->members.items[fit->terms.items[i].callee].weights += fit->terms.items[i].weight;
    for (Id i = fit->terms.count; i-- > 0;) {
        Term *term = &fit->terms.items[i];
        const Member *callee = &fit->members.items[term->callee];
        if (term->weight > 0)
            term->weight *= callee->width / callee->weights;
        if (term->caller != ID_NONE)
            fit->members.items[term->caller].width += term->weight;
    }
}

static void pass_factors_up(const Fit *fit)
{
    for (Term *term = fit->terms.items; term < fit->terms.items + fit->terms.count; term++) {
        if (term->caller == ID_NONE) {
            term->weight = term->due;
        } else {
            // A root has no entrance, and so nothing to make up for.
            const Member *caller = &fit->members.items[term->caller];
            if (term->weight > 0 && caller->weights > 0)
                term->weight *= caller->fitted / caller->width;
        }
        fit->members.items[term->callee].fitted += term->weight;
    }
}

void flow_fit_cycles(Flow *flow)
{
    const Fit fit = gather(flow);
    if (fit.terms.count == 0)
        return;
    for (unsigned round = 0; round < ROUNDS; round++) {
        pass_cost_down(&fit);
        pass_factors_up(&fit);
    }
    for (const Term *term = fit.terms.items; term < fit.terms.items + fit.terms.count; term++)
        if (term->caller != ID_NONE && term->weight < term->due)
            flow->links.items[term->link].cost = (Cost)term->weight;
}
