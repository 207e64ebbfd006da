// Lays out the stacks of a flow without cycles, on one assumption: that a function spends its cost
// in the same way whoever calls it.
//
// Say a calls c for 100 and b calls c for 900, and c spends 600 itself and 400 in d. Then a tenth
// of each belongs to a: the stack a;c gets 60 and a;c;d gets 40.
//
// The number of stacks can double with every row, and most are too thin to draw. Dropping those
// would lose most of a large program, so their cost is gathered on fewer stacks that end in the
// same call.
#include "flow.h"

#include <stdlib.h>

enum {
    THIN = 5000,        // a frame under this part of the total joins others of the same call
    VERY_THIN = 100000, // a call under this part joins the widest call of the same function
    SPARE_FRAMES = 1 << 16,
    COARSER = 4,
    PHASES = 1 << 16,
    GOLDEN_STEP = 40503, // PHASES over the golden ratio, whose multiples spread most evenly
};

typedef struct {
    FrameId frame;
    Cost start, width; // among the shares of its vertex
} Share;

// The shares of one vertex, widest first.
typedef struct {
    uint32_t first, count;
    Cost width;
} Span;

typedef struct {
    Flow *flow;
    Cost total;
    Cost *weights; // room for the callers of any vertex, and one more

    Arena *arena; // of the tree
    StackTree tree;
    VECTOR(Share) shares;
    Span *spans;
    Cost thin, phase;
} Estimate;

static Link *link_into(const Flow *flow, Id vertex, uint32_t index)
{
    return &flow->links.items[buckets_at(&flow->incoming, vertex)[index]];
}

// Gives the shares of very thin calls to the widest, which saves a quarter of a large program's
// stacks. Only if they are thin together too: otherwise their cost would show on the wrong caller.
static void join_thin_calls(Cost *amounts, uint32_t count, Cost total)
{
    const Cost least = total / VERY_THIN;
    uint32_t widest = 0;
    Cost together = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (amounts[i] > amounts[widest])
            widest = i;
        if (amounts[i] < least)
            together += amounts[i];
    }
    for (uint32_t i = 0; i < count && together < total / THIN; i++) {
        if (amounts[i] < least && i != widest) {
            amounts[widest] += amounts[i];
            amounts[i] = 0;
        }
    }
}

// Replaces the costs of the calls to a vertex, and its uncalled cost, by their shares of `width`.
static void share_among_callers(Estimate *estimate, Id vertex, Cost width)
{
    const Flow *flow = estimate->flow;
    const uint32_t callers = buckets_size(&flow->incoming, vertex);
    Cost *uncalled = &flow->vertices.items[vertex].uncalled;
    if (callers == 1 && *uncalled == 0 && !link_into(flow, vertex, 0)->dropped) {
        link_into(flow, vertex, 0)->cost = width;
        return;
    }
    Cost *weights = estimate->weights;
    bool is_called = false;
    for (uint32_t i = 0; i < callers; i++) {
        const Link *link = link_into(flow, vertex, i);
        weights[i] = link->dropped ? 0 : MAX(link->cost, 1);
        is_called |= !link->dropped;
    }
    weights[callers] = is_called ? *uncalled : 1;

    cost_apportion(width, weights, callers + 1);
    join_thin_calls(weights, callers + 1, estimate->total);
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

static void add_share(Estimate *estimate, FrameId parent, NodeId node, Cost width)
{
    if (width == 0)
        return;
    const FrameId frame =
        stack_tree_frame(estimate->arena, &estimate->tree, (Frame){parent, node, 0});
    VECTOR_PUSH(estimate->flow->arena, &estimate->shares, (Share){frame, .width = width});
}

static Share share_at(const Estimate *estimate, Span span, uint32_t index)
{
    return estimate->shares.items[span.first + index];
}

// The part of an amount that falls to a share and those before it.
static Cost part_up_to(Cost amount, Share share, Span span)
{
    const Cost end = share.start + share.width;
    return end == span.width ? amount : cost_share(amount, end, span.width);
}

static Share share_covering(const Estimate *estimate, Span span, Cost position)
{
    uint32_t low = 0;
    for (uint32_t high = span.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (share_at(estimate, span, middle).start <= position)
            low = middle;
        else
            high = middle;
    }
    return share_at(estimate, span, low);
}

// Cuts the cost into pieces that are not thin, and lays them at even steps across the caller's
// frames from `start` on. The first step varies from call to call, so that each frame gets its due
// in the long run: were the widest always chosen, it would swell by several points.
static void scatter(Estimate *estimate, Span caller, Cost start, NodeId callee, Cost cost)
{
    const Cost pieces = MAX(cost / estimate->thin, 1);
    estimate->phase = (estimate->phase + GOLDEN_STEP) % PHASES;
    for (Cost i = 0; i < pieces; i++) {
        const Cost position =
            start + cost_share(caller.width - start, i * PHASES + estimate->phase, pieces * PHASES);
        add_share(estimate, share_covering(estimate, caller, position).frame, callee,
                  cost / pieces + (i < cost % pieces));
    }
}

static void place_call(Estimate *estimate, Span caller, NodeId callee, Cost cost)
{
    Cost left = cost;
    for (uint32_t i = 0; left > 0; i++) {
        const Share share = share_at(estimate, caller, i);
        const Cost part = part_up_to(cost, share, caller) - (cost - left);
        if (part < estimate->thin && part < left) {
            scatter(estimate, caller, share.start, callee, left);
            return;
        }
        add_share(estimate, share.frame, callee, part);
        left -= part;
    }
}

static int wider_share_first(const void *left, const void *right)
{
    const Share *a = left, *b = right;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->frame, b->frame);
}

// Makes a span of the shares from `first` on, and gives them the self cost.
static Span close_span(Estimate *estimate, uint32_t first, Cost self)
{
    Span span = {first, estimate->shares.count - first, 0};
    if (span.count == 0)
        return span;
    Share *shares = &estimate->shares.items[first];
    if (span.count > 1)
        qsort(shares, span.count, sizeof(Share), wider_share_first);
    for (uint32_t i = 0; i < span.count; i++) {
        shares[i].start = span.width;
        span.width += shares[i].width;
    }
    Cost given = 0;
    for (uint32_t i = 0; given < self; i++) {
        const Cost part = part_up_to(self, shares[i], span) - given;
        *cost_row(&estimate->tree.self, shares[i].frame) += part;
        given += part;
    }
    return span;
}

// False if it took too many frames. Once every share is thin, each call takes one, which fits.
static bool place_all(Estimate *estimate)
{
    const Flow *flow = estimate->flow;
    const size_t budget = (size_t)flow->links.count + flow->vertices.count + SPARE_FRAMES;
    estimate->tree = stack_tree_new(estimate->arena, 1);
    hash_index_grow(estimate->arena, &estimate->tree.frames.index, 2 * flow->order.count);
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
        estimate->spans[id] = close_span(estimate, first, vertex->self);
    }
    return true;
}

StackTree flow_stacks(Arena *arena, Flow *flow)
{
    Estimate estimate = {flow, .weights = ARENA_NEW(flow->arena, Cost, flow->links.count + 1),
                         .arena = arena,
                         .spans = ARENA_NEW(flow->arena, Span, flow->vertices.count)};
    for (Id i = 0; i < flow->order.count; i++)
        estimate.total += flow->vertices.items[flow->order.items[i]].self;
    settle_links(&estimate);
    estimate.thin = MAX(estimate.total / THIN, 1);
    while (!place_all(&estimate))
        estimate.thin = MIN(estimate.thin, COST_MAX / COARSER) * COARSER;
    return estimate.tree;
}
