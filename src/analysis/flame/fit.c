// Folding recursion moves cost about within a cycle, and with it between the calls that enter the
// cycle, whose true costs are known. This reweighs the calls within until those nearly get their
// due, by iterative proportional fitting: cost passes down to the entrances, and each entrance's
// shortfall passes back up as a factor on the calls that stand on it.
#include "flow.h"

enum { ROUNDS = 8 };

// Fewer, larger steps would let a cheap call take the cost of a costly one.
#define LARGEST_FACTOR 2.0

// A link into a vertex on a cycle, or that vertex's uncalled cost.
typedef struct {
    Id link;
    uint32_t caller, callee; // places in the order; an entrance has no caller
    double weight, due;
} Term;

typedef struct {
    double own; // its self cost, and its calls out of the cycle
    double width, weights, fitted;
} Member;

typedef struct {
    VECTOR(Term) terms; // in the order of their callees
    Member *members;    // by place in the order
    uint32_t member_count;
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

static Fit gather(const Flow *flow)
{
    Fit fit = {.members = ARENA_NEW(flow->arena, Member, flow->order.count)};
    bool *on_cycle = ARENA_NEW(flow->arena, bool, flow->vertices.count);
    for (Id id = 0; id < flow->links.count; id++)
        on_cycle[flow->arcs.items[id].to] |= flow->links.items[id].in_cycle;
    uint32_t *places = arena_ids(flow->arena, flow->vertices.count);
    for (Id i = 0; i < flow->order.count; i++) {
        const Id vertex = flow->order.items[i];
        if (!on_cycle[vertex])
            continue;
        places[vertex] = fit.member_count++;
        fit.members[places[vertex]].own = (double)flow->vertices.items[vertex].self;
        add_terms(&fit, flow, places, vertex);
    }
    for (Id id = 0; id < flow->links.count; id++) {
        const Link *link = &flow->links.items[id];
        const uint32_t caller = places[flow->arcs.items[id].from];
        if (caller != ID_NONE && !link->in_cycle && !link->dropped)
            fit.members[caller].own += (double)link->cost;
    }
    return fit;
}

// Makes each weight the part of its callee's width that it stands for.
static void pass_cost_down(const Fit *fit)
{
    for (Member *member = fit->members; member < fit->members + fit->member_count; member++)
        *member = (Member){member->own, .width = member->own};
    for (Id i = 0; i < fit->terms.count; i++)
        fit->members[fit->terms.items[i].callee].weights += fit->terms.items[i].weight;
    for (Id i = fit->terms.count; i-- > 0;) {
        Term *term = &fit->terms.items[i];
        const Member *callee = &fit->members[term->callee];
        if (term->weight > 0)
            term->weight *= callee->width / callee->weights;
        if (term->caller != ID_NONE)
            fit->members[term->caller].width += term->weight;
    }
}

static void pass_factors_up(const Fit *fit)
{
    for (Term *term = fit->terms.items; term < fit->terms.items + fit->terms.count; term++) {
        if (term->caller == ID_NONE) {
            term->weight = MIN(term->due, term->weight * LARGEST_FACTOR);
        } else if (term->weight > 0) {
            const Member *caller = &fit->members[term->caller];
            term->weight = MIN(term->due, term->weight * (caller->fitted / caller->width));
        }
        fit->members[term->callee].fitted += term->weight;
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
