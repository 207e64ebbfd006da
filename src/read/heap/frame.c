#include "frame.h"

#include "../words.h"
#include "callsift/base/path.h"

// The " (" that starts the place, or NULL. Both a name and a path may have brackets of their own.
static const char *find_place(Text text)
{
    if (!text_ends_with(text, ")"))
        return NULL;
    const char *object = text_find(text, " (in /");
    if (object)
        return object;
    const char *last = NULL;
    ptrdiff_t depth = 0;
    for (const char *at = text_end(text) - 1; at > text.bytes; at--) {
        depth += (*at == ')') - (*at == '(');
        if (*at != '(' || at[-1] != ' ')
            continue;
        if (depth <= 0)
            return at - 1;
        last = last ? last : at - 1;
    }
    return last;
}

static bool parse_place(Names *names, Text place, HeapFrame *frame)
{
    Text object = place;
    const bool is_object = text_take_prefix(&object, "in ") || text_take_prefix(&object, "within ");
    if (!text_starts_with(place, "in /") && take_last_number(&place, ':', &frame->line)) {
        take_last_number(&place, ':', &frame->line); // in Rust, the first was a column
        frame->function.file = names_add(names, place);
        return true;
    }
    if (is_object || text_starts_with(object, "/")) { // heaptrack leaves the "in" out
        frame->function.object = names_add(names, object);
        return true;
    }
    return text_is(place, "???");
}

NameId frame_name(Names *names, Text text)
{
    uint64_t offset;
    text = text_trim(text);
    take_last_number(&text, '+', &offset);
    return text.length > 0 ? names_add(names, text) : NAME_UNKNOWN;
}

HeapFrame frame_parse(Names *names, Text text)
{
    HeapFrame frame = {{NAME_UNKNOWN, NAME_UNKNOWN, NAME_EMPTY}};
    if (text_take_number(&text, &frame.address))
        text_take_prefix(&text, ":");
    const char *place = find_place(text);
    if (place && parse_place(names, text_between(place + 2, text_end(text) - 1), &frame))
        text = text_between(text.bytes, place);
    frame.function.name = frame_name(names, text);
    return frame;
}

// "dhat-0.3.3/src/lib.rs"
static bool is_dhat_crate(Text file)
{
    uint64_t version;
    Text tail = path_tail(file, 3);
    return text_take_prefix(&tail, "dhat-") && text_take_decimal(&tail, &version);
}

static bool is_rust_allocator(Text name, Text file)
{
    static const char *const PREFIXES[] = {"alloc::alloc::", "<alloc::alloc::Global",
                                           "alloc::boxed::box_new_uninit", "dhat::"};
    if (text_starts_with_any(name, PREFIXES, COUNT_OF(PREFIXES)) ||
        text_find(name, "core::alloc::global::GlobalAlloc") || is_dhat_crate(file))
        return true;

    // Newer compilers put their entry points in a module, and inlined frames have no path at all.
    const char *colon = text_find_last(name, ':');
    Text last = colon ? text_between(colon + 1, text_end(name)) : name;
    const bool is_entry = text_take_prefix(&last, "__rust_") || text_take_prefix(&last, "__rg_") ||
                          text_take_prefix(&last, "__rdl_");
    const bool is_inlined =
        !colon && text_is_one_of(path_tail(file, 1), "alloc.rs boxed.rs unix.rs");
    return (is_entry || is_inlined) &&
           text_is_one_of(last, "alloc alloc_zeroed realloc realloc_nonnull dealloc alloc_impl "
                                "alloc_impl_runtime allocate allocate_zeroed grow grow_impl "
                                "grow_impl_runtime shrink exchange_malloc box_new_uninit");
}

bool frame_is_allocator(Text name, Text file)
{
    return text_is_one_of(name, "malloc calloc realloc reallocarray free memalign posix_memalign "
                                "aligned_alloc valloc pvalloc") ||
           text_starts_with(name, "operator new") || text_starts_with(name, "operator delete") ||
           text_ends_with(file, "vg_replace_malloc.c") || is_rust_allocator(name, file);
}
