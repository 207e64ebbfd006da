#include "words.h"

Text take_leading_digits(Text *text)
{
    Text digits = {text->bytes, 0};
    while (digits.length < text->length && is_digit(text->bytes[digits.length]))
        digits.length++;
    *text = text_from(*text, digits.length);
    return digits;
}

// Where the bracket that ends the text opens, or NULL.
static const char *last_bracket(Text text)
{
    if (text.length == 0 || text.bytes[text.length - 1] != ')')
        return NULL;
    // Most frames have no other bracket, and memchr is much faster than the loop.
    const char *open = memchr(text.bytes, '(', text.length);
    if (!open || (memchr(open, ')', (size_t)(text_end(text) - open)) == text_end(text) - 1 &&
                  !memchr(open + 1, '(', (size_t)(text_end(text) - open - 1))))
        return open;
    size_t depth = 0;
    for (size_t i = text.length; i > 0; i--) {
        depth += text.bytes[i - 1] == ')';
        if (text.bytes[i - 1] == '(' && --depth == 0)
            return &text.bytes[i - 1];
    }
    return NULL;
}

bool take_last_bracket(Text *text, Text *inside)
{
    const char *open = last_bracket(*text);
    if (!open || open == text->bytes || !is_blank(open[-1]))
        return false;
    *inside = text_between(open + 1, text_end(*text) - 1);
    *text = text_between(text->bytes, open - 1);
    return true;
}

bool take_last_number(Text *text, char separator, uint64_t *number)
{
    size_t start = text->length;
    while (start > 0 && is_digit(text->bytes[start - 1]))
        start--;
    if (start == 0 || text->bytes[start - 1] != separator ||
        !text_to_decimal(text_from(*text, start), number))
        return false;
    text->length = start - 1;
    return true;
}
