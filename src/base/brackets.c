#include "callsift/base/brackets.h"

static const char OPERATOR[] = "operator";

// The length of the operator's name that starts at `at`, or 0.
static size_t operator_length(Text name, size_t at)
{
    static const char *const SIGNS[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"};
    Text rest = text_from(name, at);
    if ((at > 0 && is_word_byte(name.bytes[at - 1])) || !text_take_prefix(&rest, OPERATOR))
        return 0;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        if (text_starts_with(rest, SIGNS[i]))
            return strlen(OPERATOR) + strlen(SIGNS[i]);
    return 0;
}

size_t brackets_step(Text name, size_t at, int *nesting)
{
    *nesting = 0;
    switch (name.bytes[at]) {
    case '<':
    case '(':
    case '[':
    case '{':
        *nesting = 1;
        return 1;
    case '>':
    case ')':
    case ']':
    case '}':
        *nesting = -1;
        return 1;
    case '-':
        return text_starts_with(text_from(name, at), "->") ? 2 : 1;
    case 'o': {
        const size_t length = operator_length(name, at);
        return MAX(length, 1);
    }
    default:
        return 1;
    }
}

Text brackets_stem(Text name)
{
    size_t start = 0, word = 0, end = 0;
    bool in_operator = false;
    int depth = 0;
    for (size_t at = 0; (at = brackets_skip_word(name, at)) < name.length;) {
        const char c = name.bytes[at];
        if (depth == 0 && c == '(' && at > word && name.bytes[at - 1] != ':') {
            start = word;
            end = at;
        } else if (depth == 0 && (c == ':' || c == '.')) {
            end = 0; // that was an enclosing function's bracket, or a Go method's receiver
        } else if (depth == 0 && c == 'o') {
            in_operator |= text_starts_with(text_from(name, at), OPERATOR);
        } else if (depth == 0 && c == ' ' && end == 0 && !in_operator) {
            word = at + 1;
        }
        int nesting;
        at += brackets_step(name, at, &nesting);
        depth = MAX(depth + nesting, 0);
    }
    return end > 0 ? (Text){name.bytes + start, end - start} : name;
}
