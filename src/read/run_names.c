#include "run_names.h"

#include "callsift/base/path.h"
#include "words.h"

RunName run_name_split(const char *path)
{
    static const char *const COMPRESSED[] = {".gz", ".zst", ".xz", ".bz2"};
    RunName name = {text_of(path)};
    for (size_t i = 0; i < COUNT_OF(COMPRESSED); i++)
        if (text_ends_with(text_of(path), COMPRESSED[i]))
            name.plain.length -= strlen(COMPRESSED[i]);
    name.without_thread = name.plain;
    // A thread's number has two digits or more.
    if (name.plain.length > 2 && is_digit(text_end(name.plain)[-2]))
        name.thread.given = take_last_number(&name.without_thread, '-', &name.thread.number);
    name.without_dump = name.without_thread;
    name.dump.given = take_last_number(&name.without_dump, '.', &name.dump.number);
    return name;
}

// Takes ".p1" off the end, for the letter p.
static Optional take_tag(Text *stem, char letter)
{
    Optional tag = {false};
    Text rest = *stem;
    tag.given = take_last_number(&rest, letter, &tag.number) && text_ends_with(rest, ".");
    if (tag.given)
        *stem = (Text){rest.bytes, rest.length - 1};
    return tag.given ? tag : (Optional){false};
}

TaggedName run_name_untag(Arena *arena, Text name)
{
    const Text current = run_name_current(name);
    if (!text_ends_with(current, ".out"))
        return (TaggedName){name};
    Text stem = {current.bytes, current.length - strlen(".out")};
    const Text ending = text_from(name, stem.length);
    const Optional part = take_tag(&stem, 'p'), thread = take_tag(&stem, 't');
    if (!part.given || !thread.given)
        return (TaggedName){name};
    return (TaggedName){text_of(arena_printf(arena, "%.*s%.*s", (int)stem.length, stem.bytes,
                                             (int)ending.length, ending.bytes)),
                        thread, part};
}

Text run_name_current(Text name)
{
    static const char *const ENDINGS[] = {".old", ".bak", ".orig", "~"};
    const char *saved = text_find(path_tail(name, 1), ".base@");
    for (size_t i = 0; i < COUNT_OF(ENDINGS) && !saved; i++)
        if (text_ends_with(name, ENDINGS[i]))
            saved = text_end(name) - strlen(ENDINGS[i]);
    return saved ? text_between(name.bytes, saved) : name;
}

StringList run_name_mask_numbers(Arena *arena, const char *path, Optional *pid,
                                 const char **pattern)
{
    StringList masks = {0};
    const char *base = path_base(path);
    *pattern = NULL;
    for (Text rest = text_of(base); rest.length > 0;) {
        const char *digits = rest.bytes;
        uint64_t number;
        if (!text_take_decimal(&rest, &number)) {
            rest = text_from(rest, 1);
            continue;
        }
        const char *mask = arena_printf(arena, "%.*s%%p%s", (int)(digits - path), path, rest.bytes);
        const bool is_default =
            digits == base ? text_is(rest, ".out")
                           : rest.length == 0 && text_is_one_of(text_between(base, digits),
                                                                "cachegrind.out. massif.out.");
        if (!*pattern && (pid->given ? pid->number == number : is_default)) {
            *pid = (Optional){true, number};
            *pattern = mask;
        } else {
            VECTOR_PUSH(arena, &masks, mask);
        }
    }
    return masks;
}
