#include "canonical.h"

#include "callsift/base/qualified.h"

enum { RUST_HASH_DIGITS = 16, LEAST_CRATE_DIGITS = 8 };

static size_t count_digits(Text text, bool hex)
{
    size_t count = 0;
    while (count < text.length &&
           (hex ? hex_digit_value(text.bytes[count]) >= 0 : is_digit(text.bytes[count])))
        count++;
    return count;
}

// "::h0123456789abcdef", or "[1a2b3c4d5e]" after a crate's name: its length, or 0.
static size_t hash_length(Text rest)
{
    if (text_take_prefix(&rest, "::h"))
        return count_digits(rest, true) == RUST_HASH_DIGITS &&
                       !is_word_byte(rest.bytes[RUST_HASH_DIGITS])
                   ? RUST_HASH_DIGITS + 3
                   : 0;
    const size_t digits = text_take_prefix(&rest, "[") ? count_digits(rest, true) : 0;
    return digits >= LEAST_CRATE_DIGITS && text_starts_with(text_from(rest, digits), "]::")
               ? digits + 2
               : 0;
}

// The digits of "{lambda(int)#2}", "{closure#1}" or "$_1" that start at `at`, or 0.
static size_t ordinal_length(Text name, size_t at)
{
    const Text before = {name.bytes, at};
    const size_t digits = count_digits(text_from(name, at), false);
    if (text_ends_with(before, "$_"))
        return digits;
    const bool numbered = text_ends_with(before, ")#") || text_ends_with(before, "{closure#") ||
                          text_ends_with(before, "{closure_env#") ||
                          text_ends_with(before, "{unnamed type#") ||
                          text_ends_with(before, "{async_block#");
    return numbered && text_starts_with(text_from(name, at + digits), "}") ? digits : 0;
}

// The numbers that the JVM puts after a class that it generates, as in "$41/0x0800c01000",
// ".0x7f10a400" or "7": their length, or 0.
static size_t serial_length(Text rest)
{
    size_t length = 0;
    for (;;) {
        Text next = text_from(rest, length);
        if (next.length > 0 && strchr("$/.", next.bytes[0]))
            next = text_from(next, 1);
        const bool hex = text_take_prefix(&next, "0x");
        const size_t digits = count_digits(next, hex);
        if (digits == 0 || is_word_byte(next.bytes[digits]))
            return length;
        length = (size_t)(next.bytes - rest.bytes) + digits;
    }
}

// Puts the name in the buffer with "*" for such numbers; false if it has none.
static bool mask_serial(Text name, Buffer *buffer)
{
    static const char *const CLASSES[] = {"$$Lambda",
                                          "LambdaForm$MH",
                                          "LambdaForm$DMH",
                                          "LambdaForm$BMH",
                                          "$Proxy",
                                          "CGLIB$$",
                                          "GeneratedMethodAccessor",
                                          "GeneratedConstructorAccessor",
                                          "GeneratedSerializationConstructorAccessor"};
    if (!strchr(name.bytes, '$') && !strstr(name.bytes, "Accessor"))
        return false;
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++) {
        const char *found = strstr(name.bytes, CLASSES[i]);
        if (!found)
            continue;
        const Text rest = text_between(found + strlen(CLASSES[i]), text_end(name));
        const size_t length = text_ends_with(text_of(CLASSES[i]), "$$") ? count_digits(rest, true)
                                                                        : serial_length(rest);
        if (length == 0)
            continue;
        buffer_add(buffer, text_between(name.bytes, rest.bytes));
        buffer_add_string(buffer, "*");
        buffer_add(buffer, text_from(rest, length));
        return true;
    }
    return false;
}

Text name_without_serial(Text name)
{
    size_t dot = name.length;
    while (dot > 0 && is_digit(name.bytes[dot - 1]))
        dot--;
    if (dot == name.length || dot < 2 || name.bytes[--dot] != '.')
        return name;
    const Text stem = {name.bytes, dot};
    const bool is_plain = !memchr(stem.bytes, '.', dot) && !is_digit(stem.bytes[dot - 1]);
    return is_plain || text_find(stem, "::") || text_find(stem, "omp_") ? stem : name;
}

// Of "_0_17_5" or "_v3_11_2", which has three numbers or more; or 0.
static size_t version_length(Text name)
{
    enum { LEAST_NUMBERS = 3 };
    size_t length = 0;
    unsigned numbers = 0;
    for (Text rest = name; text_take_prefix(&rest, "_"); numbers++) {
        if (numbers == 0)
            text_take_prefix(&rest, "v");
        const size_t digits = count_digits(rest, false);
        if (digits == 0)
            break;
        rest = text_from(rest, digits);
        length = name.length - rest.length;
    }
    return numbers >= LEAST_NUMBERS ? length : 0;
}

Text name_without_versions(Arena *arena, Text name)
{
    Buffer plain = {.arena = arena};
    size_t copied = 0;
    for (size_t at = 0; at < name.length; at = MAX(at + 1, copied)) {
        const size_t length = name.bytes[at] == '_' ? version_length(text_from(name, at)) : 0;
        if (length > 0) {
            buffer_add(&plain, (Text){name.bytes + copied, at - copied});
            buffer_add_string(&plain, "_*");
            copied = at + length;
        }
    }
    if (copied == 0)
        return name;
    buffer_add(&plain, text_from(name, copied));
    return buffer_text(&plain);
}

Text canonical_name(Text name, Buffer *buffer, NameTraits *traits)
{
    buffer->length = 0;
    *traits = (NameTraits){.is_family = mask_serial(name, buffer)};
    if (traits->is_family)
        return buffer_text(buffer);
    size_t copied = 0;
    // Names from the table end in a NUL.
    for (size_t at = 1; name.length > 0 && (at += strcspn(name.bytes + at, ".[:#$")) < name.length;
         at++) {
        const char c = name.bytes[at];
        const size_t start =
            c == '#' ? at + 1
                     : at + 2 * (size_t)(c == '$') - (c == '[' && name.bytes[at - 1] == ' ');
        if (start >= name.length || start < copied)
            continue;
        const size_t ordinal = c == '#' || c == '$' ? ordinal_length(name, start) : 0;
        const size_t clone =
            c == '.' || c == '[' ? qualified_clone_length(text_from(name, start)) : 0;
        const size_t hash = c == ':' || c == '[' ? hash_length(text_from(name, start)) : 0;
        if (ordinal + clone + hash == 0)
            continue;
        buffer_add(buffer, (Text){name.bytes + copied, start - copied});
        buffer_add_string(buffer, ordinal > 0 ? "*" : "");
        traits->is_family |= ordinal > 0;
        traits->is_clone |= clone > 0;
        copied = start + ordinal + clone + hash;
        at = copied - 1;
    }
    if (copied == 0)
        return name;
    buffer_add(buffer, text_from(name, copied));
    return buffer_text(buffer);
}

Text name_without_inlined(Text name)
{
    name.length -= text_ends_with(name, INLINED_SUFFIX) ? strlen(INLINED_SUFFIX) : 0;
    return name;
}

bool name_is_rust(Text name, Text file)
{
    return text_ends_with(file, ".rs") || (text_is(file, "???") && text_find(name, "::") &&
                                           !text_ends_with(name, ")") && !text_find(name, ") "));
}

bool name_is_rust_v0(Text name)
{
    return text_find(name, "::{closure#") ||
           (text_starts_with(name, "<") && !text_find(name, " as ")) ||
           (text_ends_with(name, ">") && text_find(name, "::<") && !text_find(name, "::<impl "));
}

static void add_path(Buffer *plain, const QualifiedName *parts)
{
    for (uint32_t i = 0; i < parts->count; i++) {
        const Text word = parts->scopes[i].word;
        buffer_add_string(plain, i > 0 ? "::" : "");
        buffer_add(plain, text_starts_with(word, "{closure#") ? text_of("{{closure}}") : word);
    }
}

// Legacy names have a type's parameters where v0 names have its arguments, so both go. Which trait
// a method is of stays, since Debug and Display both have fmt.
Text rust_plain_name(Arena *arena, Text name)
{
    Buffer plain = {.arena = arena};
    QualifiedName parts = qualified_parse(name);
    const Text trait = qualified_trait(&parts);
    qualified_unwrap(&parts);
    if (trait.length > 0) {
        const QualifiedName path = qualified_parse(trait);
        uint32_t own = parts.count - 1;
        while (own > 1 && text_starts_with(parts.scopes[own].word, "{"))
            own--;
        QualifiedName type = parts, rest = {.count = parts.count - own};
        type.count = own;
        memcpy(rest.scopes, parts.scopes + own, rest.count * sizeof(NameScope));
        buffer_add_string(&plain, "<");
        add_path(&plain, &type);
        buffer_add_string(&plain, " as ");
        add_path(&plain, &path);
        buffer_add_string(&plain, ">::");
        parts = rest;
    }
    add_path(&plain, &parts);
    return buffer_text(&plain);
}
