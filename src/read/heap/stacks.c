#include "stacks.h"

#include "callsift/base/path.h"
#include "callsift/model/defining_file.h"
#include "callsift/model/notes.h"

// Where an xtree has the same quantity, the event has its name, so that profiles of different
// formats can be compared.
static const struct {
    const char *name, *long_name;
} EVENTS[] = {
    {"totB", "total allocated Bytes"},
    {"totBk", "total allocated Blocks"},
    {"totFdB", "total Freed Bytes"},
    {"totFdBk", "total Freed Blocks"},
    {"curB", "currently allocated Bytes"},
    {"curBk", "currently allocated Blocks"},
    {"peakB", "Bytes at the peak of the heap"},
    {"peakBk", "Blocks at the peak of the heap"},
    {"readB", "Bytes read"},
    {"writeB", "Bytes written"},
    {"copyB", "Bytes copied"},
    {"copyBk", "Blocks copied"},
    {"Units", "the weight of ad hoc events"},
    {"Events", "ad hoc events"},
    {"RB", "Reachable Bytes"},
    {"PB", "Possibly lost Bytes"},
    {"IB", "Indirectly lost Bytes"},
    {"DB", "Definitely lost Bytes (direct plus indirect)"},
    {"DIB", "Definitely Indirectly lost Bytes (subset of DB)"},
    {"RBk", "Reachable Blocks"},
    {"PBk", "Possibly lost Blocks"},
    {"IBk", "Indirectly lost Blocks"},
    {"DBk", "Definitely lost Blocks"},
};

bool heap_set_columns(Loader *loader, const char *names)
{
    if (!loader_set_columns(loader, text_of(names)))
        return false;
    Names *all = &loader->profile->names;
    for (uint32_t column = 0; column < loader->width; column++)
        for (size_t i = 0; i < COUNT_OF(EVENTS); i++)
            if (text_is(names_text(all, loader->column_names[column]), EVENTS[i].name))
                event_define(
                    loader->profile, loader->column_names[column],
                    (EventDefinition){NAME_EMPTY, names_add(all, text_of(EVENTS[i].long_name))});
    return true;
}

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

// Valgrind's stand-ins count too, such as the memcpy of DHAT's copy mode.
static bool is_allocator(const Names *names, const Function *function)
{
    const Text file = names_text(names, function->file);
    return frame_is_allocator(names_text(names, function->name), file) ||
           text_ends_with(file, "vg_replace_strmem.c") ||
           text_find(names_text(names, function->object), "/vgpreload_");
}

void stacks_find_functions(Loader *loader, HeapStacks *stacks, bool has_allocators)
{
    const Names *names = &loader->profile->names;
    const uint32_t count = stacks->frames.count;
    stacks->functions = ARENA_NEW(&loader->arena, Function, count);
    stacks->is_allocator = ARENA_NEW(&loader->arena, bool, count);
    for (Id i = 0; i < count; i++) {
        stacks->functions[i] = stacks->frames.items[i].function;
        stacks->is_allocator[i] = has_allocators && !loader->options->shows_allocators &&
                                  is_allocator(names, &stacks->functions[i]);
    }
    FrameCalls calls = {0};
    bool *is_inlined = ARENA_NEW(&loader->arena, bool, count);
    for (Id i = 0; i < stacks->links.count; i++) {
        const Link link = stacks->links.items[i];
        if (link.callee == ID_NONE)
            continue;
        const Id id = stacks->links.items[link.callee].frame;
        VECTOR_PUSH(&loader->arena, &calls, (FrameCall){link.frame, id});
        // An inlined function that has a frame of its own shares the address of its caller.
        const HeapFrame *caller = &stacks->frames.items[link.frame],
                        *callee = &stacks->frames.items[id];
        is_inlined[id] |=
            callee->address == caller->address && callee->function.name != caller->function.name;
    }
    defining_files_from_stacks(names, stacks->functions, count, &calls, is_inlined);
}

// How many frames are left without the allocator's; one, if it has no caller.
static uint32_t own_depth(const HeapStacks *stacks, Id link)
{
    uint32_t own = 1;
    for (uint32_t depth = 1; link != ID_NONE; depth++, link = stacks->links.items[link].callee)
        if (!stacks->is_allocator[stacks->links.items[link].frame])
            own = depth;
    return own;
}

static void push_frames(Loader *loader, const HeapStacks *stacks, Id link)
{
    for (uint32_t left = own_depth(stacks, link); left > 0; left--) {
        const Id id = stacks->links.items[link].frame;
        const HeapFrame *frame = &stacks->frames.items[id];
        const Function function = stacks->functions[id];
        // In a stack, a line is one of its function's own file.
        const Names *names = &loader->profile->names;
        const bool is_own = path_has_tail(names_text(names, function.file),
                                          names_text(names, frame->function.file));
        loader_push_frame(loader, function, is_own ? frame->line : 0);
        link = stacks->links.items[link].callee;
    }
}

bool stacks_add_part(Loader *loader, const HeapStacks *stacks, const HeapStackList *list,
                     FileFormat format, Part part, const Cost *stated)
{
    Profile *profile = loader->profile;
    if (!profile->origin.command && part.command != NAME_EMPTY)
        profile->origin.command = profile_string(profile, part.command);
    if (!loader_begin_part(loader, format, part))
        return false;
    for (Id i = 0; i < list->count; i++) {
        const HeapStack *stack = &list->items[i];
        if (costs_are_zero(stack->counts, loader->width))
            continue;
        loader->stack.count = 0;
        if (stack->outermost != ID_NONE) {
            push_frames(loader, stacks, stack->outermost);
        } else {
            const NameId name = names_add(&profile->names, text_of(NO_STACK_FUNCTION));
            loader_push_frame(loader, (Function){name, NAME_UNKNOWN, NAME_EMPTY}, 0);
        }
        if (!loader_add_stack(loader, stack->counts, loader->width))
            return false;
    }
    return loader_end_part(loader, stated);
}
