// Lays out the stacks of a flow without cycles, on one assumption: that a function spends its cost
// in the same way whoever calls it.
//
// Say a calls c for 100 and b calls c for 900, and c spends 600 itself and 400 in d. Then a tenth
// of each belongs to a: the stack a;c gets 60 and a;c;d gets 40.
//
// The number of stacks can double with every row, and most are too thin to draw. Dropping those
// would lose most of a large program, so their cost is gathered on fewer stacks that end in the
// same call.
//
// Not all of it is a guess. If every call to a vertex comes from one frame, all of its calls are on
// that stack, with the costs that were recorded. Above, a;c is exactly 100 wide, but not a;c;d.
#include "flow.h"

#include <stdlib.h>

enum {
    THIN = 5000, // a frame under this part of the total joins others of the same call
    SPARE_FRAMES = 1 << 16,
    COARSER = 4,
    PHASES = 1 << 16,
    GOLDEN_STEP = 40503, // PHASES over the golden ratio, whose multiples spread most evenly
};

typedef struct {
    FrameId frame;
    Cost start, width; // among the shares of its vertex
    Cost passed_on;    // to its calls
} Share;

// The shares of one vertex, widest first.
typedef struct {
    uint32_t first, count;
    Cost width;
    bool is_split; // it is on several stacks, or may be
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
    bool *is_whole; // by vertex: its width, on all its stacks together, is exact
    IdList splits;  // the frames of which it is a guess what they call
    bool is_exact;
} Estimate;

static Link *link_into(const Flow *flow, Id vertex, uint32_t index)
{
    return &flow->links.items[buckets_at(&flow->incoming, vertex)[index]];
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
    for (uint32_t i = 0; i < callers; i++)
        link_into(flow, vertex, i)->cost = weights[i];
    *uncalled = weights[callers];
}

// A call's width is exact if that is what it cost, or if it has all of an exact one. The two differ
// by a few instructions after lazy binding; but after hiding, a call may have gone astray.
static void judge_calls(const Estimate *estimate, Id vertex, Cost uncalled)
{
    const Flow *flow = estimate->flow;
    uint32_t ways_in = uncalled > 0 || flow->vertices.items[vertex].callers_are_guesses;
    for (uint32_t i = 0; i < buckets_size(&flow->incoming, vertex); i++)
        ways_in += !link_into(flow, vertex, i)->is_void;
    for (uint32_t i = 0; i < buckets_size(&flow->incoming, vertex); i++) {
        Link *link = link_into(flow, vertex, i);
        const bool trusts_width = !flow->has_guesses || link->recorded == COST_ABSENT;
        link->is_exact =
            !link->dropped && (link->cost == link->recorded ||
                               (trusts_width && ways_in == 1 && estimate->is_whole[vertex]));
    }
}

// Afterwards the flow is in balance: what enters each vertex is its self cost plus what leaves it.
static void settle_links(Estimate *estimate)
{
    const Flow *flow = estimate->flow;
    for (Id i = flow->order.count; i-- > 0;) {
        const Id vertex = flow->order.items[i];
        const Cost uncalled = flow->vertices.items[vertex].uncalled;
        Cost width = flow->vertices.items[vertex].self;
        estimate->is_whole[vertex] = !flow->vertices.items[vertex].self_is_guess;
        for (uint32_t k = 0; k < buckets_size(&flow->outgoing, vertex); k++) {
            const Link *link = &flow->links.items[buckets_at(&flow->outgoing, vertex)[k]];
            width += link->dropped ? 0 : link->cost;
            estimate->is_whole[vertex] &= link->is_void || link->is_exact;
        }
        share_among_callers(estimate, vertex, width);
        judge_calls(estimate, vertex, uncalled);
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

static void pass_on(Estimate *estimate, Span caller, uint32_t index, NodeId callee, Cost width)
{
    estimate->shares.items[caller.first + index].passed_on += width;
    add_share(estimate, share_at(estimate, caller, index).frame, callee, width);
}

// The part of an amount that falls to a share and those before it.
static Cost part_up_to(Cost amount, Share share, Span span)
{
    const Cost end = share.start + share.width;
    return end == span.width ? amount : cost_share(amount, end, span.width);
}

static uint32_t share_covering(const Estimate *estimate, Span span, Cost position)
{
    uint32_t low = 0;
    for (uint32_t high = span.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (share_at(estimate, span, middle).start <= position)
            low = middle;
        else
            high = middle;
    }
    return low;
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
        pass_on(estimate, caller, share_covering(estimate, caller, position), callee,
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
        pass_on(estimate, caller, i, callee, part);
        left -= part;
    }
}

static int wider_share_first(const void *left, const void *right)
{
    const Share *a = left, *b = right;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->frame, b->frame);
}

// Makes a span of the shares from `first` on.
static Span close_span(Estimate *estimate, uint32_t first)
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
    return span;
}

// A share's self cost is what its calls have left of it, so rounding changes no width. Only where
// they took too much do the others have to make up for that.
static void place_self_costs(Estimate *estimate)
{
    const Flow *flow = estimate->flow;
    Cost *left = ARENA_NEW(flow->arena, Cost, estimate->shares.count);
    for (Id i = 0; i < estimate->shares.count; i++)
        left[i] = estimate->shares.items[i].width - estimate->shares.items[i].passed_on;
    for (Id id = 0; id < flow->vertices.count; id++)
        if (estimate->spans[id].count > 1)
            cost_apportion(flow->vertices.items[id].self, left + estimate->spans[id].first,
                           estimate->spans[id].count);
    for (Id i = 0; i < estimate->shares.count; i++)
        *cost_row(&estimate->tree.self, estimate->shares.items[i].frame) += left[i];
}

static void doubt_shares(Estimate *estimate, uint32_t first, unsigned guesses)
{
    estimate->is_exact = false;
    for (uint32_t i = first; i < estimate->shares.count; i++)
        stack_tree_doubt(estimate->arena, &estimate->tree, estimate->shares.items[i].frame,
                         guesses);
}

static bool makes_calls(const Flow *flow, Id vertex)
{
    for (uint32_t i = 0; i < buckets_size(&flow->outgoing, vertex); i++)
        if (!flow->links.items[buckets_at(&flow->outgoing, vertex)[i]].is_void)
            return true;
    return false;
}

// For the vertex whose shares came last.
static void judge_span(Estimate *estimate, Id id, Span *span)
{
    const Flow *flow = estimate->flow;
    const Vertex *vertex = &flow->vertices.items[id];
    for (uint32_t i = 1; i < span->count; i++)
        span->is_split |= share_at(estimate, *span, i).frame != share_at(estimate, *span, 0).frame;
    if (vertex->self_is_guess)
        doubt_shares(estimate, span->first, GUESSED_SELF);
    if (!span->is_split || !makes_calls(flow, id))
        return;
    doubt_shares(estimate, span->first, vertex->self > 0 ? GUESSED_SELF : 0);
    for (uint32_t i = 0; i < span->count; i++)
        VECTOR_PUSH(flow->arena, &estimate->splits, share_at(estimate, *span, i).frame);
}

// False if it took too many frames.
static bool place_vertex(Estimate *estimate, Id id, size_t budget)
{
    const Flow *flow = estimate->flow;
    const Vertex *vertex = &flow->vertices.items[id];
    const uint32_t first = estimate->shares.count;
    bool is_split = vertex->callers_are_guesses, is_doubtful = false;
    add_share(estimate, ID_NONE, vertex->node, vertex->uncalled);
    if (vertex->uncalled > 0 && vertex->uncalled != vertex->known_base)
        is_doubtful = !estimate->is_whole[id];
    for (uint32_t k = 0; k < buckets_size(&flow->incoming, id); k++) {
        const Link *link = link_into(flow, id, k);
        if (link->is_void)
            continue;
        const Span caller =
            estimate->spans[flow->arcs.items[buckets_at(&flow->incoming, id)[k]].from];
        if (link->cost > 0)
            place_call(estimate, caller, vertex->node, link->cost);
        is_split |= link->dropped || caller.is_split || link->cost == 0;
        is_doubtful |= !link->is_exact;
        if (estimate->shares.count > budget)
            return false;
    }
    if (is_doubtful)
        doubt_shares(estimate, first,
                     makes_calls(flow, id) ? GUESSED_WIDTH : GUESSED_WIDTH | GUESSED_SELF);
    estimate->spans[id] = close_span(estimate, first);
    estimate->spans[id].is_split = is_split;
    judge_span(estimate, id, &estimate->spans[id]);
    return true;
}

// All that stands on a guess is one too. So is a frame that has come out wider or narrower than its
// shares, because thin stacks were gathered above it.
static void spread_doubt(Estimate *estimate)
{
    StackTree *tree = &estimate->tree;
    bool *is_split = ARENA_NEW(estimate->flow->arena, bool, tree->frames.count);
    for (Id i = 0; i < estimate->splits.count; i++)
        is_split[estimate->splits.items[i]] = true;
    Cost *surplus = stack_tree_widths(estimate->flow->arena, tree).cells;
    for (Id i = 0; i < estimate->shares.count; i++)
        surplus[estimate->shares.items[i].frame] -= estimate->shares.items[i].width;
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const FrameId parent = tree->frames.items[id].parent;
        if (surplus[id] != 0)
            stack_tree_doubt(estimate->arena, tree, id, GUESSED_WIDTH);
        if (parent != ID_NONE && is_split[parent]) {
            is_split[id] = true;
            stack_tree_doubt(estimate->arena, tree, id, GUESSED_WIDTH | GUESSED_SELF);
        }
    }
}

// False if it took too many frames. Once every share is thin, each call takes one, which fits.
static bool place_all(Estimate *estimate)
{
    const Flow *flow = estimate->flow;
    const size_t budget = (size_t)flow->links.count + flow->vertices.count + SPARE_FRAMES;
    estimate->tree = stack_tree_new(estimate->arena, 1);
    hash_index_grow(estimate->arena, &estimate->tree.frames.index, 2 * flow->order.count);
    estimate->shares.count = estimate->splits.count = 0;
    estimate->is_exact = true;
    for (Id i = 0; i < flow->order.count; i++)
        if (!flow->vertices.items[flow->order.items[i]].is_idle &&
            !place_vertex(estimate, flow->order.items[i], budget))
            return false;
    return true;
}

bool flow_stacks(Arena *arena, Flow *flow, StackTree *tree)
{
    Estimate estimate = {flow, .weights = ARENA_NEW(flow->arena, Cost, flow->links.count + 1),
                         .arena = arena,
                         .spans = ARENA_NEW(flow->arena, Span, flow->vertices.count),
                         .is_whole = ARENA_NEW(flow->arena, bool, flow->vertices.count)};
    for (Id i = 0; i < flow->order.count; i++)
        estimate.total += flow->vertices.items[flow->order.items[i]].self;
    settle_links(&estimate);
    estimate.thin = MAX(estimate.total / THIN, 1);
    while (!place_all(&estimate))
        estimate.thin = MIN(estimate.thin, COST_MAX / COARSER) * COARSER;
    place_self_costs(&estimate);
    if (!estimate.is_exact)
        spread_doubt(&estimate);
    *tree = estimate.tree;
    return estimate.is_exact;
}
