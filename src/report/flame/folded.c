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
    for (Id i = 0; i < flame->walk.count && size <= MOST_BYTES; i++) {
        const FrameId id = flame->walk.items[i];
        const Frame *frame = &tree->frames.items[id];
        lengths[id] =
            (frame->parent == ID_NONE ? 0 : lengths[frame->parent]) + names[frame->item].length;
        size += *cost_row(&tree->self, id) > 0 ? lengths[id] : 0;
    }
    return size <= MOST_BYTES;
}

bool flame_write_folded(const Flame *flame)
{
    const Report *report = flame->report;
    const StackTree *tree = &flame->stacks.tree;
    const Text *names = spell_names(flame);
    uint64_t *lengths = ARENA_NEW(report->arena, uint64_t, tree->frames.count);
    if (flame->cut_short)
        return FAIL(report->error, "--reverse: there are too many deep stacks to turn over; "
                                   "choose a part with --root or --hide");
    if (!measure(flame, names, lengths))
        return FAIL(report->error, "the folded stacks would take more than 1 GiB; choose a part "
                                   "with --root or --hide, or try --names=short");

    Buffer stack = {.arena = report->arena};
    for (Id i = 0; i < flame->walk.count && !writer_stopped(report->out); i++) {
        const FrameId id = flame->walk.items[i];
        const Text name = names[tree->frames.items[id].item];
        const Cost self = *cost_row(&tree->self, id);
        stack.length = (size_t)lengths[id] - name.length;
        buffer_add(&stack, name);
        if (self == 0)
            continue;
        write_text(report->out, (Text){stack.bytes, stack.length - 1});
        write_char(report->out, ' ');
        write_number(report->out, number_plain(self));
        write_char(report->out, '\n');
    }
    return true;
}
