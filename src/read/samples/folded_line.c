#include "folded_line.h"

#include "../words.h"

enum { DECIMALS = 6, MAX_EXPONENT = 400, LEAST_FINE_COUNT = 100 };

// ---- Counts

// An exponent has a sign, as printf writes it; "1e5" is more likely an address.
static bool take_exponent(Text *rest, int64_t *exponent)
{
    *exponent = 0;
    if (!text_take_prefix(rest, "e") && !text_take_prefix(rest, "E"))
        return true;
    const bool negative = text_take_prefix(rest, "-");
    uint64_t size;
    if (!(negative || text_take_prefix(rest, "+")) || !text_take_decimal(rest, &size) ||
        size > MAX_EXPONENT)
        return false;
    *exponent = negative ? -(int64_t)size : (int64_t)size;
    return true;
}

// The digits before and after the point as one row, with zeros on both sides of it.
static unsigned digit_at(Text before, Text after, int64_t index)
{
    if (index < 0 || (size_t)index >= before.length + after.length)
        return 0;
    const size_t at = (size_t)index;
    return (unsigned)((at < before.length ? before.bytes[at] : after.bytes[at - before.length]) -
                      '0');
}

bool folded_parse_count(Text text, FoldedCount *count)
{
    *count = (FoldedCount){0, 0, false};
    if (text_to_decimal(text, &count->whole))
        return true;
    const Text before = take_leading_digits(&text);
    const Text after = text_take_prefix(&text, ".") ? take_leading_digits(&text) : text_of("");
    int64_t exponent;
    if (before.length + after.length == 0 || !take_exponent(&text, &exponent) || text.length > 0)
        return false;

    const int64_t point = (int64_t)before.length + exponent;
    count->whole = 0;
    for (int64_t i = 0; i < point; i++)
        count->whole = count->whole >= UINT64_MAX / 10
                           ? UINT64_MAX
                           : count->whole * 10 + digit_at(before, after, i);
    for (int64_t i = point; i < point + DECIMALS; i++)
        count->millionths = count->millionths * 10 + digit_at(before, after, i);
    count->millionths += digit_at(before, after, point + DECIMALS) >= 5;
    if (count->whole == 0 && count->millionths < LEAST_FINE_COUNT)
        for (int64_t i = point + DECIMALS; i < (int64_t)(before.length + after.length); i++)
            count->coarse |= digit_at(before, after, i) != 0;
    if (count->millionths == MILLION && count->whole < UINT64_MAX)
        *count = (FoldedCount){count->whole + 1, 0, false};
    return true;
}

// Also what is no valid count, such as "-3" or "1,000", so that the reader can say so.
static bool looks_like_count(Text text)
{
    size_t digits = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.bytes[i];
        if (!is_digit(c) && c != '.' && c != ',' && c != '-')
            return folded_parse_count(text, &(FoldedCount){0});
        digits += is_digit(c);
    }
    return digits > 0;
}

// A name can start with '#' too: "#<Class:Foo>#bar", or the thread "#2 worker".
static bool is_comment(Text stack, Text count)
{
    if (!text_starts_with(stack, "#"))
        return text_starts_with(stack, "// ") || text_is(stack, "//");
    if (stack.length == 1 || is_blank(stack.bytes[1]) || stack.bytes[1] == '#' ||
        !folded_parse_count(count, &(FoldedCount){0}))
        return true;
    return memchr(stack.bytes, ' ', stack.length) && !memchr(stack.bytes, ';', stack.length) &&
           stack.bytes[1] != '<';
}

bool folded_split(Text line, Text *stack, Text *count)
{
    size_t start = line.length;
    while (start > 0 && !is_blank(line.bytes[start - 1]))
        start--;
    *stack = text_trim_end((Text){line.bytes, start});
    *count = text_from(line, start);
    // The empty stack leaves just the blank before its count.
    return (stack->length > 0 || start == 1) && looks_like_count(*count) &&
           !is_comment(*stack, *count);
}

// ---- Frames

// Compiled, inlined, interpreted, or compiled by C1. "_[k]" stays: the kernel's read is not libc's.
static Text without_tier(Text name)
{
    const size_t length = strlen("_[j]");
    if (name.length > length && name.bytes[name.length - 1] == ']' &&
        text_starts_with(text_from(name, name.length - length), "_[") &&
        strchr("ji01", name.bytes[name.length - 2]))
        name.length -= length;
    return name;
}

// "FILE:LINE" or "FILE:LINE:COLUMN", but not "pid:12".
static bool parse_place(Text text, FoldedFrame *frame)
{
    if (!take_last_number(&text, ':', &frame->line))
        return false;
    take_last_number(&text, ':', &frame->line);
    frame->file = text;
    for (size_t i = text.length; i > 0; i--)
        if (strchr("./\\<", text.bytes[i - 1]))
            return true;
    return false;
}

// py-spy writes "NAME (FILE:LINE)", and rbspy "NAME - FILE:LINE".
FoldedFrame folded_parse_frame(Text text)
{
    text = without_tier(text);
    FoldedFrame frame = {.name = text};
    Text place;
    uint64_t line;
    if (take_last_bracket(&frame.name, &place)) {
        if (frame.name.length > 0 && parse_place(place, &frame))
            return frame;
    } else if (take_last_number(&frame.name, ':', &line)) {
        const char *dash = text_find(text, " - ");
        frame.name = text_between(text.bytes, dash ? dash : text.bytes);
        if (frame.name.length > 0 &&
            parse_place(text_from(text, frame.name.length + strlen(" - ")), &frame))
            return frame;
    }
    return (FoldedFrame){text, text_of(""), 0};
}
