// "main;parse;read 12" for each stack that has a cost.
#include "callsift/output/escape.h"
#include "flame.h"

#define MOST_BYTES (UINT64_C(1) << 30)

// By node: its name as a frame, with a ';' after it.
static const Text *spell_names(const Flame *flame)
{
    Arena *arena = flame->report->arena;
    IdList nodes = {0};
    for (NodeId node = 0; node < flame->graph->count; node++)
        VECTOR_PUSH(arena, &nodes, node);
    const char **names = picture_names(flame->report, flame->graph, &nodes);
    Text *spelled = ARENA_NEW(arena, Text, nodes.count);
    Writer spare = writer_new(arena, WRITER_IN_MEMORY);
    for (NodeId node = 0; node < nodes.count; node++) {
        spare.buffer.length = 0;
        write_visible(&spare, text_of(names[node]));
        for (size_t i = 0; i < spare.buffer.length; i++)
            if (spare.buffer.bytes[i] == ';')
                spare.buffer.bytes[i] = ':';
        write_char(&spare, ';');
        spelled[node] = (Text){text_copy(arena, buffer_text(&spare.buffer)), spare.buffer.length};
    }
    return spelled;
}

// Sets the length of each frame's stack as text. Every line repeats the frames below it, so a
// small profile can make more text than a disk holds.
static bool measure(const Flame *flame, const Text *names, uint64_t *lengths)
{
    const StackTree *tree = &flame->stacks.tree;
    uint64_t size = 0;
    for (FrameId id = 0; id < tree->frames.count && size <= MOST_BYTES; id++) {
        const Frame *frame = &tree->frames.items[id];
        lengths[id] =
            (frame->parent == ID_NONE ? 0 : lengths[frame->parent]) + names[frame->item].length;
        size += *cost_row(&tree->self, id) > 0 ? lengths[id] : 0;
    }
    return size <= MOST_BYTES;
}

// `stack` ends in a ';'.
static void write_stack(const Flame *flame, const Buffer *stack, FrameId leaf)
{
    Writer *out = flame->report->out;
    ASSUME(stack->bytes);
    write_text(out, (Text){stack->bytes, stack->length - 1});
    write_char(out, ' ');
    write_number(out, number_plain(*cost_row(&flame->stacks.tree.self, leaf)));
    write_char(out, '\n');
}

static void write_from_base(const Flame *flame, const Text *names, const uint64_t *lengths)
{
    Arena *arena = flame->report->arena;
    const StackTree *tree = &flame->stacks.tree;
    const IdList walk = flame_walk(arena, flame->graph, tree, stack_tree_widths(arena, tree).cells);
    Buffer stack = {.arena = arena};
    for (Id i = 0; i < walk.count && !writer_stopped(flame->report->out); i++) {
        const FrameId id = walk.items[i];
        const Text name = names[tree->frames.items[id].item];
        stack.length = (size_t)lengths[id] - name.length;
        buffer_add(&stack, name);
        if (*cost_row(&tree->self, id) > 0)
            write_stack(flame, &stack, id);
    }
}

static void write_from_leaves(const Flame *flame, const Text *names)
{
    const StackTree *tree = &flame->stacks.tree;
    const IdList leaves = flame_walk_reversed(flame->report->arena, flame->graph, tree);
    Buffer stack = {.arena = flame->report->arena};
    for (Id i = 0; i < leaves.count && !writer_stopped(flame->report->out); i++) {
        stack.length = 0;
        for (FrameId id = leaves.items[i]; id != ID_NONE; id = tree->frames.items[id].parent)
            buffer_add(&stack, names[tree->frames.items[id].item]);
        write_stack(flame, &stack, leaves.items[i]);
    }
}

bool flame_write_folded(const Flame *flame)
{
    const Report *report = flame->report;
    const Text *names = spell_names(flame);
    uint64_t *lengths = ARENA_NEW(report->arena, uint64_t, flame->stacks.tree.frames.count);
    if (!measure(flame, names, lengths))
        return FAIL(report->error, "the folded stacks would take more than 1 GiB; choose a part "
                                   "with --root or --hide, or try --names=short");
    if (flame->options->reverse)
        write_from_leaves(flame, names);
    else
        write_from_base(flame, names, lengths);
    return true;
}
