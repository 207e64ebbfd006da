// Stacks from a flow without cycles. Each vertex is shared among its callers by the cost of their
// calls, and each call among the caller's frames by their widths. A share that is too thin to draw
// moves to thicker stacks of the same function: dropping it would lose most of a large program.
#include "flame_flow.h"

#include <stdlib.h>

enum {
    THIN = 10000,       // a frame under this part of the total joins others of the same call
    VERY_THIN = 100000, // a call under this part joins other calls of the same function
    SPARE_FRAMES = 1 << 16,
    COARSER = 4,
};

typedef struct {
    FrameId frame;
    Cost width;
} Share;

// The shares of one vertex, widest first.
typedef struct {
    uint32_t first, count;
} Span;

typedef struct {
    Flow *flow;
    Cost total;
    VECTOR(Cost) weights;

    Arena *arena; // of the tree
    StackTree tree;
    VECTOR(Share) shares;
    Span *spans;
    Cost thin;
} Estimate;

static Link *link_into(const Flow *flow, Id vertex, uint32_t index)
{
    return &flow->links.items[buckets_at(&flow->incoming, vertex)[index]];
}

// Dropping calls moves cost about within a cycle, but the calls into it from outside have true
// costs. So they are served first, and the calls within it share what is left.
static void favour_entrances(const Flow *flow, Id vertex, Cost width, Cost *weights)
{
    const uint32_t callers = buckets_size(&flow->incoming, vertex);
    Cost outside = weights[callers], inside = 0;
    for (uint32_t i = 0; i < callers; i++) {
        Cost *sum = link_into(flow, vertex, i)->in_cycle ? &inside : &outside;
        *sum = cost_saturated_sum(*sum, weights[i]);
    }
    for (uint32_t i = 0; i < callers && outside > 0 && inside > 0; i++)
        if (link_into(flow, vertex, i)->in_cycle)
            weights[i] = cost_share(MAX(width - outside, 0), weights[i], inside);
}

static void drop_thin_calls(Cost *amounts, uint32_t count, Cost least)
{
    uint32_t widest = 0;
    for (uint32_t i = 0; i < count; i++)
        if (amounts[i] > amounts[widest])
            widest = i;
    for (uint32_t i = 0; i < count; i++)
        if (amounts[i] < least && i != widest)
            amounts[i] = 0;
}

// Replaces the costs of the calls to a vertex, and its uncalled cost, by their shares of `width`.
static void share_among_callers(Estimate *estimate, Id vertex, Cost width)
{
    const Flow *flow = estimate->flow;
    const uint32_t callers = buckets_size(&flow->incoming, vertex);
    Cost *uncalled = &flow->vertices.items[vertex].uncalled;
    VECTOR_RESERVE(flow->arena, &estimate->weights, callers + 1);
    Cost *weights = estimate->weights.items;
    bool is_called = false;
    for (uint32_t i = 0; i < callers; i++) {
        const Link *link = link_into(flow, vertex, i);
        weights[i] = link->dropped ? 0 : MAX(link->cost, 1);
        is_called |= !link->dropped;
    }
    weights[callers] = is_called ? *uncalled : 1;

    favour_entrances(flow, vertex, width, weights);
    cost_apportion(width, weights, callers + 1);
    drop_thin_calls(weights, callers + 1, estimate->total / VERY_THIN);
    cost_apportion(width, weights, callers + 1);
    for (uint32_t i = 0; i < callers; i++)
        link_into(flow, vertex, i)->cost = weights[i];
    *uncalled = weights[callers];
}

// Afterwards the flow is in balance: what enters each vertex is its self cost plus what leaves it.
static void settle_links(Estimate *estimate)
{
    const Flow *flow = estimate->flow;
    for (Id i = flow->order.count; i-- > 0;) {
        const Id vertex = flow->order.items[i];
        Cost width = flow->vertices.items[vertex].self;
        for (uint32_t k = 0; k < buckets_size(&flow->outgoing, vertex); k++) {
            const Link *link = &flow->links.items[buckets_at(&flow->outgoing, vertex)[k]];
            width += link->dropped ? 0 : link->cost;
        }
        share_among_callers(estimate, vertex, width);
    }
}

// Splits an amount over the first shares of a span by their widths, into estimate->weights.
static const Cost *split(Estimate *estimate, Cost amount, Span span)
{
    VECTOR_RESERVE(estimate->flow->arena, &estimate->weights, span.count);
    for (uint32_t i = 0; i < span.count; i++)
        estimate->weights.items[i] = estimate->shares.items[span.first + i].width;
    cost_apportion(amount, estimate->weights.items, span.count);
    return estimate->weights.items;
}

static void add_share(Estimate *estimate, FrameId parent, NodeId node, Cost width)
{
    if (width == 0)
        return;
    const FrameId frame =
        stack_tree_frame(estimate->arena, &estimate->tree, (Frame){parent, node, 0});
    VECTOR_PUSH(estimate->flow->arena, &estimate->shares, (Share){frame, width});
}

// Puts a call on as many of the caller's widest frames as leaves none of its own frames thin.
static void place_call(Estimate *estimate, Span caller, NodeId callee, Cost cost)
{
    const Share *shares = &estimate->shares.items[caller.first];
    Span thick = {caller.first, 1};
    for (Cost sum = shares[0].width; thick.count < caller.count; thick.count++) {
        sum += shares[thick.count].width;
        if (cost_share(cost, shares[thick.count].width, sum) < estimate->thin)
            break;
    }
    const Cost *widths = split(estimate, cost, thick);
    for (uint32_t i = 0; i < thick.count; i++)
        add_share(estimate, estimate->shares.items[thick.first + i].frame, callee, widths[i]);
}

static int wider_share_first(const void *left, const void *right)
{
    const Share *a = left, *b = right;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->frame, b->frame);
}

static void place_self(Estimate *estimate, Span span, Cost self)
{
    Share *shares = &estimate->shares.items[span.first];
    qsort(shares, span.count, sizeof(Share), wider_share_first);
    const Cost *costs = split(estimate, self, span);
    for (uint32_t i = 0; i < span.count; i++)
        *cost_row(&estimate->tree.self, shares[i].frame) += costs[i];
}

// False if it took too many frames. Once every share is thin, each call takes one, which fits.
static bool place_all(Estimate *estimate)
{
    const Flow *flow = estimate->flow;
    const size_t budget = (size_t)flow->links.count + flow->vertices.count + SPARE_FRAMES;
    estimate->tree = stack_tree_new(estimate->arena, 1);
    estimate->shares.count = 0;
    for (Id i = 0; i < flow->order.count; i++) {
        const Id id = flow->order.items[i];
        const Vertex *vertex = &flow->vertices.items[id];
        const uint32_t first = estimate->shares.count;
        add_share(estimate, ID_NONE, vertex->node, vertex->uncalled);
        for (uint32_t k = 0; k < buckets_size(&flow->incoming, id); k++) {
            const Id link = buckets_at(&flow->incoming, id)[k];
            if (flow->links.items[link].cost > 0)
                place_call(estimate, estimate->spans[flow->arcs.items[link].from], vertex->node,
                           flow->links.items[link].cost);
            if (estimate->shares.count > budget)
                return false;
        }
        estimate->spans[id] = (Span){first, estimate->shares.count - first};
        if (estimate->spans[id].count > 0)
            place_self(estimate, estimate->spans[id], vertex->self);
    }
    return true;
}

StackTree flow_stacks(Arena *arena, Flow *flow)
{
    Estimate estimate = {flow, .arena = arena,
                         .spans = ARENA_NEW(flow->arena, Span, flow->vertices.count)};
    for (Id i = 0; i < flow->order.count; i++)
        estimate.total += flow->vertices.items[flow->order.items[i]].self;
    settle_links(&estimate);
    estimate.thin = MAX(estimate.total / THIN, 1);
    while (!place_all(&estimate))
        estimate.thin = MIN(estimate.thin, COST_MAX / COARSER) * COARSER;
    return estimate.tree;
}
