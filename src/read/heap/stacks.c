#include "stacks.h"

#include "callsift/model/notes.h"

// Worked out once for each frame, however many stacks have it.
struct FrameFacts {
    NameId home; // the file of its function
    bool is_inlined, is_allocator;
};

Id stacks_link(Loader *loader, HeapStacks *stacks, Id frame, Id callee)
{
    VECTOR_PUSH(&loader->arena, &stacks->links, (Link){frame, callee});
    return stacks->links.count - 1;
}

Id stacks_link_new_frame(Loader *loader, HeapStacks *stacks, HeapFrame frame, Id callee)
{
    VECTOR_PUSH(&loader->arena, &stacks->frames, frame);
    return stacks_link(loader, stacks, stacks->frames.count - 1, callee);
}

// An inlined function that has a frame of its own shares the address of its caller.
static void mark_inlined(HeapStacks *stacks)
{
    for (Id i = 0; i < stacks->links.count; i++) {
        const Link link = stacks->links.items[i];
        if (link.callee == ID_NONE)
            continue;
        const Id id = stacks->links.items[link.callee].frame;
        const HeapFrame *caller = &stacks->frames.items[link.frame],
                        *callee = &stacks->frames.items[id];
        stacks->facts[id].is_inlined |=
            callee->address == caller->address && callee->function.name != caller->function.name;
    }
}

// The files in which one name was seen.
typedef struct {
    NameId source, header; // or ID_NONE
    bool several_sources;
} Sightings;

static void note_sighting(const Names *names, Sightings *seen, const Function *function)
{
    if (frame_may_be_away(names, function)) {
        if (seen->header == ID_NONE || names_compare(names, function->file, seen->header) < 0)
            seen->header = function->file;
    } else if (function->file != NAME_UNKNOWN) {
        seen->several_sources |= seen->source != ID_NONE && seen->source != function->file;
        seen->source = function->file;
    }
}

static void find_homes(const Names *names, HeapStacks *stacks)
{
    Arena scratch = {0};
    KEY_TABLE(NameId) keys = {0};
    VECTOR(Sightings) sightings = {0};
    for (Id i = 0; i < stacks->frames.count; i++) {
        const Function *function = &stacks->frames.items[i].function;
        const Id id = KEY_TABLE_ADD(&scratch, &keys, &function->name);
        Sightings *seen = VECTOR_REACH(&scratch, &sightings, id, (Sightings){ID_NONE, ID_NONE});
        if (!stacks->facts[i].is_inlined)
            note_sighting(names, seen, function);
    }
    for (Id i = 0; i < stacks->frames.count; i++) {
        const Function *function = &stacks->frames.items[i].function;
        ASSUME(sightings.items);
        const Sightings *seen = &sightings.items[KEY_TABLE_FIND(&keys, &function->name)];
        FrameFacts *facts = &stacks->facts[i];
        if (facts->is_inlined || function->name == NAME_UNKNOWN ||
            !frame_may_be_away(names, function))
            facts->home = function->file;
        else if (seen->source != ID_NONE && !seen->several_sources)
            facts->home = seen->source;
        else
            facts->home = seen->header;
    }
    arena_free(&scratch);
}

// Valgrind's stand-ins count too, such as the memcpy of DHAT's copy mode.
static bool is_allocator(const Names *names, const Function *function)
{
    const Text file = names_text(names, function->file);
    return frame_is_allocator(names_text(names, function->name), file) ||
           text_ends_with(file, "vg_replace_strmem.c") ||
           text_find(names_text(names, function->object), "/vgpreload_");
}

void stacks_settle(Loader *loader, HeapStacks *stacks, bool has_allocators)
{
    const Names *names = &loader->profile->names;
    stacks->facts = ARENA_NEW(&loader->arena, FrameFacts, stacks->frames.count);
    mark_inlined(stacks);
    find_homes(names, stacks);
    if (has_allocators && !loader->options->shows_allocators)
        for (Id i = 0; i < stacks->frames.count; i++)
            stacks->facts[i].is_allocator = is_allocator(names, &stacks->frames.items[i].function);
}

// How many frames are left without the allocator's; one, if it has no caller.
static uint32_t own_depth(const HeapStacks *stacks, Id link)
{
    uint32_t own = 1;
    for (uint32_t depth = 1; link != ID_NONE; depth++, link = stacks->links.items[link].callee)
        if (!stacks->facts[stacks->links.items[link].frame].is_allocator)
            own = depth;
    return own;
}

static void push_frames(Loader *loader, const HeapStacks *stacks, Id link)
{
    for (uint32_t left = own_depth(stacks, link); left > 0; left--) {
        const Id id = stacks->links.items[link].frame;
        const HeapFrame *frame = &stacks->frames.items[id];
        Function function = frame->function;
        function.file = stacks->facts[id].home;
        // In a stack, a line is one of its function's own file.
        loader_push_frame(loader, function,
                          function.file == frame->function.file ? frame->line : 0);
        link = stacks->links.items[link].callee;
    }
}

bool stacks_charge(Loader *loader, const HeapStacks *stacks, const HeapStackList *list)
{
    for (Id i = 0; i < list->count; i++) {
        const HeapStack *stack = &list->items[i];
        if (costs_are_zero(stack->counts, loader->width))
            continue;
        loader->stack.count = 0;
        if (stack->outermost != ID_NONE) {
            push_frames(loader, stacks, stack->outermost);
        } else {
            const NameId name = names_add(&loader->profile->names, text_of(NO_STACK_FUNCTION));
            loader_push_frame(loader, (Function){name, NAME_UNKNOWN, NAME_EMPTY}, 0);
        }
        if (!loader_add_stack(loader, stack->counts, loader->width))
            return false;
    }
    return true;
}
