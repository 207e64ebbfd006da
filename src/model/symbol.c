#include "callsift/model/symbol.h"

#include "callsift/base/brackets.h"
#include "callsift/base/qualified.h"

// Outside brackets, Rust has a lifetime only in a return type: "-> &'a str".
static bool is_lifetime(Text name, size_t apostrophe)
{
    const Text before = {name.bytes, apostrophe};
    return text_ends_with(before, "-> &") || text_ends_with(before, " + ");
}

// The offset of the first apostrophe outside brackets, or the name's length.
static size_t suffix_start(Text name)
{
    const char *first = memchr(name.bytes, '\'', name.length);
    if (!first)
        return name.length;
    int depth = 0;
    for (size_t at = 0; (at = brackets_skip_word(name, at)) < name.length;) {
        if (name.bytes[at] == '\'' && depth == 0 && at > 0 && at + 1 < name.length &&
            !is_lifetime(name, at))
            return at;
        int nesting;
        at += brackets_step(name, at, &nesting);
        depth = MAX(depth + nesting, 0);
    }
    // A comparison in a template argument leaves a bracket open. Only Rust and Python put
    // apostrophes in names, and their brackets balance.
    const size_t offset = (size_t)(first - name.bytes);
    return depth > 0 && offset > 0 && offset + 1 < name.length ? offset : name.length;
}

SymbolParts symbol_split(Text name)
{
    const size_t start = suffix_start(name);
    SymbolParts parts = {{name.bytes, start}, text_from(name, start), false};
    Text rest = parts.context;
    uint64_t level;
    if (text_take_prefix(&rest, "'") && text_take_decimal(&rest, &level) &&
        (rest.length == 0 || rest.bytes[0] == '\'')) {
        parts.context = rest;
        parts.nested = true;
    }
    return parts;
}

Text symbol_unversioned(Text name)
{
    const char *at = memchr(name.bytes, '@', name.length);
    return at && at > name.bytes ? text_between(name.bytes, at) : name;
}

Text symbol_without_clone(Text name)
{
    for (size_t at = 1; at < name.length; at++) {
        if (name.bytes[at] != '.' && name.bytes[at] != ' ')
            continue;
        size_t end = at;
        for (size_t length; (length = qualified_clone_length(text_from(name, end))) > 0;)
            end += length;
        if (end == name.length)
            return (Text){name.bytes, at};
        at = MAX(at, end - 1);
    }
    return name;
}

bool symbol_is_address(Text name)
{
    uint64_t address;
    return text_starts_with(name, "0x") && text_take_number(&name, &address) &&
           (name.length == 0 || name.bytes[0] == ' ');
}

bool symbol_is_main(Text name)
{
    return text_is(name, "main") || text_ends_with(name, "::main");
}

bool symbol_starts_thread(Text name)
{
    static const char *const NAMES[] = {"clone",          "clone3",         "__clone",
                                        "__clone3",       "start_thread",   "thread_start",
                                        "_pthread_start", "__start_context"};
    for (size_t i = 0; i < COUNT_OF(NAMES) && name.length <= sizeof "__start_context"; i++)
        if (text_is(name, NAMES[i]))
            return true;
    return false;
}
