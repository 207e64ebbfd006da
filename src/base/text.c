#include "callsift/base/text.h"

bool text_is_one_of(Text text, const char *words)
{
    for (const char *word = words, *end; *word != '\0'; word = end + (*end == ' ')) {
        end = word + strcspn(word, " ");
        if (text_equal(text, text_between(word, end)))
            return true;
    }
    return false;
}

const char *text_find(Text text, const char *needle)
{
    const char *found;
    while ((found = memchr(text.bytes, needle[0], text.length))) {
        text = text_between(found, text_end(text));
        if (text_starts_with(text, needle))
            return found;
        text = text_from(text, 1);
    }
    return NULL;
}

const char *text_find_last(Text text, char c)
{
    for (size_t i = text.length; i > 0; i--)
        if (text.bytes[i - 1] == c)
            return &text.bytes[i - 1];
    return NULL;
}

Text text_trim_end(Text text)
{
    while (text.length > 0 && is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static Text trim_start(Text text)
{
    while (text.length > 0 && is_blank(text.bytes[0]))
        text = text_from(text, 1);
    return text;
}

Text text_trim(Text text)
{
    return text_trim_end(trim_start(text));
}

static ALWAYS_INLINE bool take_digits(Text *rest, unsigned base, uint64_t *value)
{
    uint64_t number = 0;
    size_t length = 0;
    for (; length < rest->length; length++) {
        const unsigned digit = (unsigned)hex_digit_value(rest->bytes[length]);
        if (digit >= base)
            break;
        if (number > UINT64_MAX / base || number * base > UINT64_MAX - digit)
            return false;
        number = number * base + digit;
    }
    if (length == 0)
        return false;
    *value = number;
    *rest = text_from(*rest, length);
    return true;
}

bool text_take_decimal(Text *rest, uint64_t *value)
{
    return take_digits(rest, 10, value);
}

bool text_take_hex(Text *rest, uint64_t *value)
{
    return take_digits(rest, 16, value);
}

bool text_take_number(Text *rest, uint64_t *value)
{
    Text digits = *rest;
    if (!text_take_prefix(&digits, "0x"))
        return text_take_decimal(rest, value);
    if (!text_take_hex(&digits, value))
        return false;
    *rest = digits;
    return true;
}

Text text_take_until(Text *rest, char separator)
{
    const char *found = memchr(rest->bytes, separator, rest->length);
    const Text taken = found ? text_between(rest->bytes, found) : *rest;
    *rest = text_from(*rest, taken.length + (found ? 1 : 0));
    return taken;
}

Text text_take_word(Text *rest)
{
    *rest = trim_start(*rest);
    Text word = {rest->bytes, 0};
    while (word.length < rest->length && !is_blank(rest->bytes[word.length]))
        word.length++;
    *rest = text_from(*rest, word.length);
    return word;
}

bool text_to_decimal(Text text, uint64_t *value)
{
    return text_take_decimal(&text, value) && text.length == 0;
}

size_t string_common_prefix(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] != '\0' && a[length] == b[length])
        length++;
    return length;
}

char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (!buffer->bytes || extra > buffer->capacity - buffer->length) {
        if (extra > PTRDIFF_MAX - buffer->length)
            memory_exhausted();
        buffer->capacity = MAX(buffer->length + extra, 2 * buffer->capacity);
        buffer->bytes = arena_resize(buffer->arena, buffer->bytes, buffer->capacity, 1);
    }
    return buffer->bytes + buffer->length;
}

void buffer_add(Buffer *buffer, Text text)
{
    memcpy(buffer_reserve(buffer, text.length), text.bytes, text.length);
    buffer->length += text.length;
}

void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

void buffer_add_item(Buffer *buffer, const char *separator, const char *item)
{
    if (buffer->length > 0)
        buffer_add_string(buffer, separator);
    buffer_add_string(buffer, item);
}

Text buffer_text(Buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return (Text){buffer->bytes, buffer->length};
}

const char *text_quote_for_shell(Arena *arena, Text word)
{
    bool is_plain = true;
    for (size_t i = 0; i < word.length; i++)
        is_plain &= is_word_byte(word.bytes[i]) || strchr("./:+-,@=", word.bytes[i]);
    if (is_plain)
        return text_copy(arena, word);
    Buffer quoted = {.arena = arena};
    for (size_t i = 0; i < word.length; i++)
        buffer_add(&quoted, word.bytes[i] == '\'' ? text_of("'\\''") : (Text){&word.bytes[i], 1});
    return arena_printf(arena, "'%s'", buffer_text(&quoted).bytes);
}

bool text_starts_with_any(Text text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_starts_with(text, prefixes[i]))
            return true;
    return false;
}
