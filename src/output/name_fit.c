// Makes one name fit, by steps that each leave it readable:
//
//     nlohmann::json_abi_v3::detail::lexer<…,char>::scan(int) const
//     nlohmann::json_abi_v3::detail::lexer<…>::scan(…) const
//     nlohmann::json_abi_v3::detail::lexer::scan(…)
//     …lexer::scan(…)
//     …lexer::scan
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"

enum { LEAST_TYPE_COLUMNS = 8 };

typedef enum { ALL_ARGUMENTS, ELIDED_ARGUMENTS, NO_ARGUMENTS, NO_PARAMETERS } Detail;

const char *text_cut_middle(Arena *arena, Text text, size_t columns)
{
    if (text_columns(text) <= columns)
        return text_copy(arena, text);
    const Text head = text_head(text, columns / 2);
    const Text tail = text_tail(text, MAX(columns, 1) - 1 - text_columns(head));
    return arena_printf(arena, "%.*s" ELLIPSIS "%.*s", (int)head.length, head.bytes,
                        (int)tail.length, tail.bytes);
}

const char *name_copy_parameters(const QualifiedName *name)
{
    if (name->count < 2)
        return NULL;
    const NameScope *own = &name->scopes[name->count - 1];
    const Text type = own[-1].word;
    const bool is_move = text_ends_with(own->parameters, "&&)");
    if ((!text_equal(own->word, type) && !text_is(own->word, "operator=")) ||
        !(is_move || text_ends_with(own->parameters, " const&)")))
        return NULL;
    const Text inside = {own->parameters.bytes + 1,
                         own->parameters.length - 1 - strlen(is_move ? "&&)" : " const&)")};
    const QualifiedName parameter = qualified_parse(inside);
    const bool is_own_type =
        text_is(text_trim(inside), ELLIPSIS) ||
        (text_equal(parameter.scopes[parameter.count - 1].word, type) &&
         parameter.qualifiers.length == 0 &&
         !memchr(parameter.scopes[0].word.bytes, ',', parameter.scopes[0].word.length));
    if (!is_own_type)
        return NULL;
    return is_move ? "(" ELLIPSIS "&&)" : "(" ELLIPSIS " const&)";
}

static void add_group(Buffer *buffer, Text group, bool elided)
{
    if (!elided || text_columns(group) <= 3) {
        buffer_add(buffer, group);
        return;
    }
    buffer_add(buffer, (Text){group.bytes, 1});
    buffer_add_string(buffer, ELLIPSIS);
    buffer_add(buffer, text_from(group, group.length - 1));
}

// "{lambda(int, int)#2}" needs only its number.
static void add_word(Buffer *buffer, Text word, Detail detail)
{
    const char *close = text_find_last(word, ')');
    if (detail == ALL_ARGUMENTS || !text_starts_with(word, "{lambda(") || !close) {
        buffer_add(buffer, word);
        return;
    }
    buffer_add_string(buffer, "{lambda" ELLIPSIS);
    buffer_add(buffer, text_between(close + 1, text_end(word)));
}

static Text spell(Buffer *buffer, const QualifiedName *name, uint32_t first, Detail detail)
{
    const char *copies = name_copy_parameters(name);
    buffer->length = 0;
    buffer_add_string(buffer, first > 0 || name->lacks_scopes ? ELLIPSIS : "");
    for (uint32_t i = first; i < name->count; i++) {
        const NameScope *scope = &name->scopes[i];
        const bool is_own = i + 1 == name->count;
        add_word(buffer, scope->word, detail);
        if (detail < NO_ARGUMENTS)
            add_group(buffer, scope->arguments, detail != ALL_ARGUMENTS);
        if (is_own && copies && detail != ALL_ARGUMENTS)
            buffer_add_string(buffer, copies);
        else if (detail < (is_own ? NO_PARAMETERS : NO_ARGUMENTS))
            add_group(buffer, scope->parameters, detail != ALL_ARGUMENTS);
        buffer_add_string(buffer, is_own ? "" : "::");
    }
    if (detail < NO_ARGUMENTS)
        buffer_add(buffer, name->qualifiers);
    // Without it, the name would be that of another function.
    if (text_ends_with(name->suffix, INLINED_SUFFIX))
        buffer_add_string(buffer, INLINED_SUFFIX);
    else if (name->suffix.length > 0 && !text_find(buffer_text(buffer), ELLIPSIS))
        buffer_add_string(buffer, ELLIPSIS);
    return buffer_text(buffer);
}

// The scope that says whose the function is: its type; for a lambda, the function around it.
static uint32_t telling_scope(const QualifiedName *name)
{
    uint32_t at = name->count - MIN(name->count, 2);
    while (at > 0 && name->scopes[at].word.length > 0 &&
           strchr("{$'", name->scopes[at].word.bytes[0]))
        at--;
    return at;
}

// Cuts the type if enough of it can stay, and else the function's own word.
static const char *cut_words(Buffer *buffer, QualifiedName *name, size_t columns)
{
    const uint32_t own = name->count - 1, type = telling_scope(name);
    for (uint32_t at = name_copy_parameters(name) ? own : type;; at = own) {
        Text *word = &name->scopes[at].word;
        const size_t all = text_columns(spell(buffer, name, at, NO_PARAMETERS)),
                     others = all - MIN(text_columns(*word), all);
        if (at < own && others + LEAST_TYPE_COLUMNS > columns)
            continue;
        if (all > columns && others + 2 > columns)
            return text_cut_middle(buffer->arena, *word, columns);
        const bool is_constructor = at == own && name_copy_parameters(name);
        *word = text_of(text_cut_middle(buffer->arena, *word, columns - others));
        if (is_constructor && !text_starts_with(*word, "operator"))
            name->scopes[at - 1].word = *word;
        return spell(buffer, name, at, NO_PARAMETERS).bytes;
    }
}

const char *name_fit(Arena *arena, const char *name, size_t columns)
{
    if (text_columns(text_of(name)) <= columns)
        return name;
    Buffer buffer = {.arena = arena};
    QualifiedName parsed = qualified_parse(text_of(name));
    for (Detail detail = ALL_ARGUMENTS; detail < NO_ARGUMENTS; detail++)
        if (text_columns(spell(&buffer, &parsed, 0, detail)) <= columns)
            return buffer.bytes;
    qualified_unwrap(&parsed);
    const uint32_t type = telling_scope(&parsed);
    for (uint32_t step = 0; step <= type + 1; step++)
        if (text_columns(spell(&buffer, &parsed, MIN(step, type),
                               step <= type ? NO_ARGUMENTS : NO_PARAMETERS)) <= columns)
            return buffer.bytes;
    return cut_words(&buffer, &parsed, columns);
}

const char *name_core(Arena *arena, const char *name, uint32_t scopes)
{
    Buffer buffer = {.arena = arena};
    QualifiedName parsed = qualified_parse(text_of(name));
    qualified_unwrap(&parsed);
    parsed.suffix.length = 0;
    const uint32_t type = telling_scope(&parsed);
    Text core = spell(&buffer, &parsed, scopes > 1 ? type : parsed.count - 1, NO_PARAMETERS);
    text_take_prefix(&core, ELLIPSIS);
    return core.bytes;
}
