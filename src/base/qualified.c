#include "callsift/base/qualified.h"

#include "callsift/base/brackets.h"

size_t qualified_noise_length(Text rest)
{
    static const char *const NOISE[] = {
        "(anonymous namespace)::", "__cxx11::", "__1::", "[abi:cxx11]"};
    for (size_t i = 0; i < COUNT_OF(NOISE) && rest.length > 1; i++)
        if (rest.bytes[0] == NOISE[i][0] && rest.bytes[1] == NOISE[i][1] &&
            text_starts_with(rest, NOISE[i]))
            return strlen(NOISE[i]);
    return 0;
}

size_t qualified_clone_length(Text rest)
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
        size_t end = text_starts_with(rest, ".");
        while (end > 0 && end < rest.length && is_digit(rest.bytes[end]))
            end++;
        rest = text_from(rest, end > 1 ? end : 0);
        const bool complete =
            end > 1 || string_equal(KINDS[i], ".cold") || string_equal(KINDS[i], ".localalias");
        return complete && (rest.length == 0 || strchr(". @", rest.bytes[0]))
                   ? (size_t)(rest.bytes - start)
                   : 0;
    }
    return 0;
}

bool name_is_mangled(Text name)
{
    // macOS puts one more underscore before every name.
    if (!(text_take_prefix(&name, "__") || text_take_prefix(&name, "_")) || name.length < 3 ||
        memchr(name.bytes, ' ', name.length))
        return false;
    bool has_length = false;
    for (size_t i = 0; i < name.length && !has_length; i++)
        has_length = is_digit(name.bytes[i]);
    return (name.bytes[0] == 'Z' && (has_length || strchr("NSnd", name.bytes[1]))) ||
           (name.bytes[0] == 'R' && strchr("NIMXY", name.bytes[1]) && has_length);
}

// Where the bracket that opens at `at` has closed, or the name's end.
static size_t group_end(Text name, size_t at)
{
    int depth = 0;
    do {
        int nesting;
        at += brackets_step(name, at, &nesting);
        depth += nesting;
    } while (depth > 0 && (at = brackets_skip_word(name, at)) < name.length);
    return MIN(at, name.length);
}

static bool starts_suffix(Text rest)
{
    return text_starts_with(rest, "@") || text_is(rest, INLINED_SUFFIX) ||
           qualified_clone_length(rest) > 0;
}

// Takes one scope, up to the "::" after it or the suffix.
static NameScope take_scope(Text *rest, Text *qualifiers)
{
    const Text name = *rest, none = {name.bytes, 0};
    NameScope scope = {none, none, none};
    size_t at = 0, tail = 0;
    while (at < name.length && !text_starts_with(text_from(name, at), "::") &&
           !(at > 0 && strchr("@ .", name.bytes[at]) && starts_suffix(text_from(name, at)))) {
        int nesting;
        const size_t step = brackets_step(name, at, &nesting);
        const size_t end =
            nesting > 0 ? group_end(name, at) : MAX(at + step, brackets_skip_word(name, at));
        const Text unit = {name.bytes + at, end - at};
        if (at > 0 && unit.bytes[0] == '<' && tail == 0)
            scope.arguments = unit;
        else if (at > 0 && unit.bytes[0] == '(' && scope.parameters.length == 0)
            scope.parameters = unit;
        else if (tail == 0 && qualified_noise_length(unit) == 0)
            scope.word.length = end;
        if (scope.arguments.bytes + scope.arguments.length == name.bytes + end ||
            scope.parameters.bytes + scope.parameters.length == name.bytes + end)
            tail = end;
        at = end;
    }
    scope.word = text_trim_end(scope.word);
    *qualifiers = tail > 0 ? (Text){name.bytes + tail, at - tail} : none;
    *rest = text_from(name, at);
    return scope;
}

static void push_scope(QualifiedName *name, NameScope scope)
{
    if (name->count == MOST_SCOPES) {
        memmove(name->scopes, name->scopes + 1, --name->count * sizeof scope);
        name->lacks_scopes = true;
    }
    name->scopes[name->count++] = scope;
}

static bool name_take_module(Text *name, Text *module)
{
    if (!text_starts_with(*name, "__"))
        return false;
    // gfortran writes the user's names in small letters, and a dot before a submodule's.
    size_t end = strlen("__");
    while (end < name->length && (is_word_byte(name->bytes[end]) || name->bytes[end] == '.') &&
           !(name->bytes[end] >= 'A' && name->bytes[end] <= 'Z'))
        end++;
    Text rest = text_from(*name, end - 1);
    if (end <= strlen("___") || !text_take_prefix(&rest, "_MOD_") || rest.length == 0)
        return false;
    *module = text_between(name->bytes + strlen("__"), name->bytes + end - 1);
    *name = rest;
    return true;
}

const char *name_with_module(Arena *arena, const char *name)
{
    Text rest = text_of(name[0] == '_' ? name : ""), module;
    return name_take_module(&rest, &module)
               ? arena_printf(arena, "%.*s::%s", (int)module.length, module.bytes, rest.bytes)
               : name;
}

QualifiedName qualified_parse(Text name)
{
    QualifiedName parsed = {.lacks_scopes = text_take_prefix(&name, ELLIPSIS)};
    Text module;
    if (name_take_module(&name, &module))
        push_scope(&parsed, (NameScope){module, text_of(""), text_of("")});
    Text rest =
        parsed.lacks_scopes ? name : text_between(brackets_stem(name).bytes, text_end(name));
    do {
        for (size_t noise; (noise = qualified_noise_length(rest)) > 0;)
            rest = text_from(rest, noise);
        const NameScope scope = take_scope(&rest, &parsed.qualifiers);
        // Rust writes f::<T>.
        if (parsed.count > 0 && text_starts_with(scope.word, "<") &&
            !text_starts_with(scope.word, "<impl"))
            parsed.scopes[parsed.count - 1].arguments = scope.word;
        else
            push_scope(&parsed, scope);
    } while (text_take_prefix(&rest, "::"));
    parsed.suffix = rest;
    return parsed;
}

// The offset of `word` outside brackets, or the length.
static size_t find_outside(Text text, const char *word)
{
    size_t at = 0;
    while (at < text.length && !text_starts_with(text_from(text, at), word))
        at = group_end(text, at);
    return at;
}

// Of "<T>", "<T as Trait>", "<impl T>" and "<impl Trait for T>".
static Text wrapped_type(Text word)
{
    Text type = {word.bytes + 1, word.length - 2};
    const size_t at = text_take_prefix(&type, "impl ") ? find_outside(type, " for ") : type.length;
    if (at < type.length)
        type = text_from(type, at + strlen(" for "));
    type.length = find_outside(type, " as ");
    while (text_take_prefix(&type, "&") || text_take_prefix(&type, "mut ") ||
           text_take_prefix(&type, "dyn "))
        continue;
    return type;
}

// The innermost scope in angle brackets, or the count.
static uint32_t find_wrapped(const QualifiedName *name)
{
    for (uint32_t at = name->count - 1; at-- > 0;) {
        const Text word = name->scopes[at].word;
        if (word.length > 2 && word.bytes[0] == '<' && text_ends_with(word, ">"))
            return at;
    }
    return name->count;
}

Text name_last_word(Text name)
{
    const QualifiedName parts = qualified_parse(name);
    return parts.scopes[parts.count - 1].word;
}

Text qualified_trait(const QualifiedName *name)
{
    const uint32_t scope = find_wrapped(name);
    if (scope == name->count)
        return text_of("");
    Text inside = {name->scopes[scope].word.bytes + 1, name->scopes[scope].word.length - 2};
    const bool is_impl = text_take_prefix(&inside, "impl ");
    const size_t at = find_outside(inside, is_impl ? " for " : " as ");
    if (at == inside.length)
        return text_of("");
    return is_impl ? (Text){inside.bytes, at} : text_from(inside, at + strlen(" as "));
}

bool qualified_unwrap(QualifiedName *name)
{
    const uint32_t at = find_wrapped(name);
    if (at == name->count)
        return false;
    QualifiedName type = qualified_parse(wrapped_type(name->scopes[at].word));
    for (uint32_t i = at + 1; i < name->count; i++)
        push_scope(&type, name->scopes[i]);
    type.qualifiers = name->qualifiers;
    type.suffix = name->suffix;
    *name = type;
    return true;
}
