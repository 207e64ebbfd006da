#include "callsift/symbols/definitions.h"

Text text_take_name(Text *rest)
{
    size_t start = 0, end = 0;
    for (; start < rest->length; start = MAX(end, start + 1)) {
        for (end = start; end < rest->length && is_word_byte(rest->bytes[end]);)
            end++;
        if (end > start && !is_digit(rest->bytes[start]))
            break;
    }
    const Text name = start < rest->length ? (Text){rest->bytes + start, end - start} : text_of("");
    *rest = text_from(*rest, start < rest->length ? end : rest->length);
    return name;
}

static Text strip_comments(DefinitionScan *scan, Text line)
{
    // A hunk may begin inside a comment.
    const Text trimmed = text_trim(line);
    if (scan->is_in_comment || text_starts_with(trimmed, "/*") || text_starts_with(trimmed, "*/") ||
        text_starts_with(line, " * ") || text_is(trimmed, "*")) {
        const char *end = text_find(line, "*/");
        scan->is_in_comment = !end && (scan->is_in_comment || text_starts_with(trimmed, "/*"));
        line = text_between(end ? end + strlen("*/") : text_end(line), text_end(line));
    }
    bool is_quoted = false;
    for (size_t i = 0; i + 1 < line.length; i++) {
        const Text rest = text_from(line, i);
        const bool opens = text_starts_with(rest, "/*") && !text_find(rest, "*/");
        const bool is_last = text_starts_with(rest, "/*") && text_ends_with(text_trim(rest), "*/");
        if (!is_quoted && (opens || is_last || text_starts_with(rest, "//"))) {
            scan->is_in_comment = opens;
            line.length = i;
        }
        is_quoted ^= rest.bytes[0] == '"';
        i += rest.bytes[0] == '\\';
    }
    return text_trim_end(line);
}

// What follows the bracket that closes the one that the text starts with; NULL if none does.
static const char *find_closing(Text text, char closing)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += text.bytes[i] == text.bytes[0];
        if (text.bytes[i] == closing && --depth == 0)
            return &text.bytes[i + 1];
    }
    return NULL;
}

static bool has_small_letter(Text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (word.bytes[i] >= 'a')
            return true;
    return false;
}

// Whether the code goes on with the name of a function, and its parameters.
static bool names_function(Text code)
{
    size_t end = 0;
    while (end < code.length &&
           (is_word_byte(code.bytes[end]) || strchr(" \t*&", code.bytes[end]) ||
            text_starts_with(text_from(code, end), "::")))
        end += code.bytes[end] == ':' ? 2 : 1;
    return text_starts_with(text_from(code, end), "(") && has_small_letter((Text){code.bytes, end});
}

// What follows the brackets that the code starts with, if those are no list of parameters, as in
// "vector<int>", "API(int)", "pub(crate)" or "func (t *T)".
static const char *skip_brackets(Text code, Text last)
{
    if (code.bytes[0] == '<' && !text_is(last, "operator"))
        return find_closing(code, '>');
    const char *after = code.bytes[0] == '(' ? find_closing(code, ')') : NULL;
    if (!after || text_is_one_of(last, "__attribute__ __declspec"))
        return after;
    return (!has_small_letter(last) || text_is_one_of(last, "pub func decltype")) &&
                   names_function(text_between(after, text_end(code)))
               ? after
               : NULL;
}

// The last name before the first of `signs`, which is stored; or '\0' if there is none.
static Text name_before(Text code, const char *signs, char *sign)
{
    enum { LONGEST_HEAD = 300 };
    Text last = text_of("");
    code.length = MIN(code.length, (size_t)LONGEST_HEAD);
    for (*sign = '\0'; code.length > 0;) {
        const char first = code.bytes[0], *after = skip_brackets(code, last);
        if (after) {
            code = text_between(after, text_end(code));
        } else if (first != '\0' && strchr(signs, first)) {
            *sign = first;
            break;
        } else if (is_word_byte(first) && !is_digit(first)) {
            last = text_take_name(&code);
        } else {
            code = text_from(code, 1);
        }
    }
    return last;
}

static Definition parse_start(Text code)
{
    char sign;
    const Text name = name_before(code, "([=;{", &sign);
    const bool is_prototype = text_ends_with(code, ";") && !text_find(code, "{");
    if (sign == '(')
        return (Definition){is_prototype ? DEFINES_NOTHING : DEFINES_FUNCTION, name};
    if (sign == '[' || sign == '=')
        return (Definition){DEFINES_DATA, name};
    const bool has_pointer = text_find(code, "*") != NULL;
    for (Text word; !has_pointer && (word = text_take_name(&code)).length > 0;)
        if (text_is_one_of(word, "struct union enum class typedef"))
            return (Definition){DEFINES_TYPE, name};
    return (Definition){sign == ';' ? DEFINES_DATA : DEFINES_NOTHING, name};
}

Text definitions_member(Text code)
{
    char sign;
    const Text name = name_before(code, "([=;,:{", &sign);
    return sign == '(' || sign == '{' ? text_of("") : name;
}

Definition definitions_next(DefinitionScan *scan, Text line, Text *code)
{
    *code = strip_comments(scan, line);
    Text rest = text_trim(*code);
    if (scan->macro.kind == DEFINES_NOTHING && text_take_prefix(&rest, "#") &&
        text_is(text_take_name(&rest), "define"))
        scan->macro = (Definition){DEFINES_MACRO, text_take_name(&rest)};
    if (scan->macro.kind == DEFINES_MACRO) {
        const Definition macro = scan->macro;
        if (!text_ends_with(text_trim(line), "\\"))
            scan->macro.kind = DEFINES_NOTHING;
        return macro;
    }
    const bool is_outermost = code->length > 0 && code->bytes == line.bytes;
    // A label may stand in the first column too.
    if (is_outermost && is_word_byte(line.bytes[0]) && !text_ends_with(*code, ":"))
        scan->outer = parse_start(*code);
    const Definition outer = scan->outer;
    if (is_outermost &&
        (line.bytes[0] == '}' ||
         (is_word_byte(line.bytes[0]) && text_ends_with(*code, ";") && !text_find(*code, "{"))))
        scan->outer.kind = DEFINES_NOTHING;
    return outer;
}
