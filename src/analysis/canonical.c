#include "canonical.h"

#include "callsift/analysis/match.h"

enum { RUST_HASH_DIGITS = 16, LEAST_CRATE_DIGITS = 8, GROUPS = 10 };

static size_t count_digits(Text text, bool hex)
{
    size_t count = 0;
    while (count < text.length &&
           (hex ? hex_digit_value(text.bytes[count]) >= 0 : is_digit(text.bytes[count])))
        count++;
    return count;
}

// ".part.0" or " [clone .cold]" at the start of `rest`: its length, or 0.
static size_t clone_suffix_length(Text rest)
{
    static const char *const KINDS[] = {".constprop",   ".isra",  ".part",       ".cold",
                                        ".lto_priv",    ".llvm",  ".localalias", ".clone",
                                        ".specialized", ".__uniq"};
    const char *start = rest.bytes;
    if (text_take_prefix(&rest, " [clone ")) {
        text_take_until(&rest, ']');
        return (size_t)(rest.bytes - start);
    }
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!text_take_prefix(&rest, KINDS[i]))
            continue;
        const size_t digits =
            text_starts_with(rest, ".") ? count_digits(text_from(rest, 1), false) : 0;
        rest = text_from(rest, digits > 0 ? digits + 1 : 0);
        const bool complete =
            digits > 0 || string_equal(KINDS[i], ".cold") || string_equal(KINDS[i], ".localalias");
        return complete && (rest.length == 0 || strchr(". @", rest.bytes[0]))
                   ? (size_t)(rest.bytes - start)
                   : 0;
    }
    return 0;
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

Text canonical_name(Text name, Buffer *buffer, NameTraits *traits)
{
    *traits = (NameTraits){false, false};
    buffer->length = 0;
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
        const size_t clone = c == '.' || c == '[' ? clone_suffix_length(text_from(name, start)) : 0;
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

// Up to the next delimiter that has no backslash before it. False if there is none.
static bool take_field(Arena *arena, const char **rest, char delimiter, Text *field)
{
    Buffer text = {.arena = arena};
    const char *at = *rest;
    for (; *at != delimiter; at++) {
        if (*at == '\0')
            return false;
        if (at[0] == '\\' && at[1] != '\0' && *++at != delimiter)
            buffer_add_string(&text, "\\");
        buffer_add(&text, (Text){at, 1});
    }
    *rest = at + 1;
    *field = buffer_text(&text);
    return true;
}

bool renames_compile(Arena *arena, const StringList *rules, Renames *renames, Error *error)
{
    VECTOR_RESERVE(arena, renames, rules->count);
    for (Id i = 0; i < rules->count; i++) {
        const char *rule = rules->items[i];
        const bool has_delimiter = rule[0] == 's' && rule[1] != '\0' && !is_word_byte(rule[1]);
        const char *rest = has_delimiter ? rule + 2 : "";
        Rename *rename = &renames->items[i];
        Text pattern;
        if (!has_delimiter || !take_field(arena, &rest, rule[1], &pattern) ||
            !take_field(arena, &rest, rule[1], &rename->replacement) ||
            (*rest != '\0' && !string_equal(rest, "g")))
            return FAIL(error, "--rename takes s/RE/TEXT/ or s/RE/TEXT/g, not '%s'", rule);
        rename->global = *rest == 'g';
        if (!pattern_compile(&rename->regex, pattern.bytes, 0, "--rename", error))
            return false;
        renames->count++;
    }
    return true;
}

void renames_free(Renames *renames)
{
    while (renames->count > 0)
        regfree(&renames->items[--renames->count].regex);
}

// As in sed, "&" is the match and "\1" a group.
static void add_replacement(Buffer *buffer, Text replacement, const char *subject,
                            const regmatch_t *groups)
{
    for (const char *at = replacement.bytes; at < text_end(replacement); at++) {
        const bool escaped = *at == '\\' && at + 1 < text_end(replacement);
        at += escaped;
        if (escaped ? !is_digit(*at) : *at != '&') {
            buffer_add(buffer, (Text){at, 1});
            continue;
        }
        const regmatch_t group = groups[escaped ? *at - '0' : 0];
        if (group.rm_so >= 0)
            buffer_add(buffer, text_between(subject + group.rm_so, subject + group.rm_eo));
    }
}

const char *renames_apply(Arena *arena, const Renames *renames, const char *name)
{
    for (Id i = 0; i < renames->count; i++) {
        const Rename *rename = &renames->items[i];
        Buffer renamed = {.arena = arena};
        regmatch_t groups[GROUPS];
        const char *rest = name;
        for (bool more = true; more && regexec(&rename->regex, rest, GROUPS, groups,
                                               rest > name ? REG_NOTBOL : 0) == 0;) {
            buffer_add(&renamed, (Text){rest, (size_t)groups[0].rm_so});
            add_replacement(&renamed, rename->replacement, rest, groups);
            rest += groups[0].rm_eo;
            if (groups[0].rm_so == groups[0].rm_eo && *rest != '\0')
                buffer_add(&renamed, (Text){rest++, 1});
            more = rename->global && *rest != '\0';
        }
        if (renamed.bytes) {
            buffer_add_string(&renamed, rest);
            name = buffer_text(&renamed).bytes;
        }
    }
    return name;
}
