// "main;parse;read 12" for each stack that has a cost; with a base, "main;parse;read 10 12".
#include "callsift/output/escape.h"
#include "flame.h"

#define MOST_BYTES (UINT64_C(1) << 30)

typedef struct {
    const Flame *flame;
    StackTree tree;     // with a column for each side that there is
    VECTOR(Text) names; // by item, each with a ';' after it
} FoldedStacks;

static void spell_names(FoldedStacks *folded, const CallGraph *graph)
{
    Arena *arena = folded->flame->report->arena;
    IdList nodes = {0};
    for (NodeId node = 0; node < graph->count; node++)
        VECTOR_PUSH(arena, &nodes, node);
    const char **names = picture_names(folded->flame->report, graph, &nodes);
    Writer spare = writer_new(arena, WRITER_IN_MEMORY);
    for (NodeId node = 0; node < nodes.count; node++) {
        spare.buffer.length = 0;
        write_visible(&spare, text_of(names[node]));
        for (size_t i = 0; i < spare.buffer.length; i++)
            if (spare.buffer.bytes[i] == ';')
                spare.buffer.bytes[i] = ':';
        write_char(&spare, ';');
        VECTOR_PUSH(arena, &folded->names,
                    (Text){text_copy(arena, buffer_text(&spare.buffer)), spare.buffer.length});
    }
}

static Text name_of(const FoldedStacks *folded, FrameId frame)
{
    ASSUME(folded->names.items);
    return folded->names.items[folded->tree.frames.items[frame].item];
}

static bool has_cost(const FoldedStacks *folded, FrameId frame)
{
    return !costs_are_zero(cost_row(&folded->tree.self, frame), folded->tree.self.width);
}

// Sets the length of each frame's stack as text. Every line repeats the frames below it, so a
// small profile can make more text than a disk holds.
static bool measure(const FoldedStacks *folded, uint64_t *lengths)
{
    uint64_t size = 0;
    for (FrameId id = 0; id < folded->tree.frames.count && size <= MOST_BYTES; id++) {
        const FrameId parent = folded->tree.frames.items[id].parent;
        lengths[id] = (parent == ID_NONE ? 0 : lengths[parent]) + name_of(folded, id).length;
        size += has_cost(folded, id) ? lengths[id] : 0;
    }
    return size <= MOST_BYTES;
}

// The frames in an order that follows from their names; with a base, from the new stacks'.
static IdList order_frames(const FoldedStacks *folded)
{
    const Flame *flame = folded->flame;
    Arena *arena = flame->report->arena;
    IdList all = {0};
    if (!flame->result->has_old)
        return flame->options->reverse ? flame_walk_reversed(arena, flame->graph, &folded->tree)
                                       : flame_walk(arena, flame->graph, &folded->tree,
                                                    stack_tree_widths(arena, &folded->tree).cells);
    for (FrameId id = 0; id < folded->tree.frames.count; id++)
        VECTOR_PUSH(arena, &all, id);
    return all;
}

static void write_stack(const FoldedStacks *folded, FrameId leaf, size_t length, Buffer *stack)
{
    Writer *out = folded->flame->report->out;
    stack->length = 0;
    char *bytes = buffer_reserve(stack, length);
    size_t done = 0;
    for (FrameId id = leaf; id != ID_NONE; id = folded->tree.frames.items[id].parent) {
        const Text name = name_of(folded, id);
        memcpy(bytes + (folded->flame->options->reverse ? done : length - done - name.length),
               name.bytes, name.length);
        done += name.length;
    }
    write_text(out, (Text){bytes, length - 1});
    for (uint32_t column = 0; column < folded->tree.self.width; column++) {
        write_char(out, ' ');
        write_number(out, number_plain(cost_row(&folded->tree.self, leaf)[column]));
    }
    write_char(out, '\n');
}

bool flame_write_folded(const Flame *flame)
{
    const Report *report = flame->report;
    const Result *result = flame->result;
    FoldedStacks folded = {flame, flame->stacks.tree};
    spell_names(&folded, result_graph(result, NEW));
    if (result->has_old) {
        const Stacks sides[SIDES] = {view_stacks(report->arena, result, OLD), flame->stacks};
        folded.tree = view_call_tree(report->arena, result, sides, false, 0).stacks;
        spell_names(&folded, result_graph(result, OLD));
    }
    uint64_t *lengths = ARENA_NEW(report->arena, uint64_t, folded.tree.frames.count);
    if (!measure(&folded, lengths))
        return FAIL(report->error, "the folded stacks would take more than 1 GiB; choose a part "
                                   "with --root or --hide, or try --names=short");
    if (folded.tree.guesses.count > 0)
        warnings_add(report->warnings,
                     "some of the stacks are estimates; callsift record --stacks makes them exact");
    const IdList order = order_frames(&folded);
    Buffer stack = {.arena = report->arena};
    for (Id i = 0; i < order.count && !writer_stopped(report->out); i++)
        if (has_cost(&folded, order.items[i]))
            write_stack(&folded, order.items[i], (size_t)lengths[order.items[i]], &stack);
    return true;
}
