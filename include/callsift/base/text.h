// Text is a view of bytes that something else owns; a Buffer collects bytes.
#ifndef CALLSIFT_BASE_TEXT_H
#define CALLSIFT_BASE_TEXT_H

#include "callsift/base/arena.h"

#include <string.h>

typedef struct {
    const char *bytes; // never NULL, and not always followed by a NUL
    size_t length;
} Text;

// The arguments for a "%.*s" that quotes input in a message, cut to a readable length.
#define TEXT_QUOTED(text) (int)MIN((text).length, 60), (text).bytes

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_word_byte(char c)
{
    // One bit for each byte, so that no branch depends on which kind it is.
    static const uint64_t WORD_BYTES[4] = {0x03ff000000000000, 0x07fffffe87fffffe};
    return WORD_BYTES[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

// 0 to 15, or -1.
static inline int hex_digit_value(char c)
{
    if (is_digit(c))
        return c - '0';
    const int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline const char *text_end(Text text)
{
    return text.bytes + text.length;
}

static inline Text text_from(Text text, size_t offset)
{
    return (Text){text.bytes + offset, text.length - offset};
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

// In the order of their bytes.
static inline int text_compare(Text a, Text b)
{
    const int order = memcmp(a.bytes, b.bytes, MIN(a.length, b.length));
    return order != 0 ? order : COMPARE(a.length, b.length);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

static inline bool text_ends_with(Text text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return text.length >= length && memcmp(text_end(text) - length, suffix, length) == 0;
}

static inline char *text_copy(Arena *arena, Text text)
{
    return arena_string(arena, text.bytes, text.length);
}

static inline bool string_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_is_one_of(Text text, const char *words); // which blanks separate
bool text_starts_with_any(Text text, const char *const *prefixes, size_t count);
const char *text_find(Text text, const char *needle);
const char *text_find_last(Text text, char c);
Text text_trim(Text text);
Text text_trim_end(Text text);

// These consume the start of `rest`. Those that return false leave it as it was.
static inline bool text_take_prefix(Text *rest, const char *prefix)
{
    if (!text_starts_with(*rest, prefix))
        return false;
    *rest = text_from(*rest, strlen(prefix));
    return true;
}

bool text_take_decimal(Text *rest, uint64_t *value);
bool text_take_hex(Text *rest, uint64_t *value);
bool text_take_number(Text *rest, uint64_t *value); // decimal, or hex after "0x"
Text text_take_until(Text *rest, char separator);   // consumes the separator too
Text text_take_word(Text *rest);                    // empty once only blanks are left

// Whether all of the text is one decimal number that fits.
bool text_to_decimal(Text text, uint64_t *value);

// The word as it must be typed in a shell.
const char *text_quote_for_shell(Arena *arena, Text word);

// The length of the prefix that two strings share.
size_t string_common_prefix(const char *a, const char *b);

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Buffer;

// Makes room for `extra` more bytes, and returns where they go.
char *buffer_reserve(Buffer *buffer, size_t extra);
void buffer_add(Buffer *buffer, Text text);
void buffer_add_string(Buffer *buffer, const char *string);

// Adds an item to a list, after the separator unless it is the first.
void buffer_add_item(Buffer *buffer, const char *separator, const char *item);

// The contents with a NUL after them, valid until the buffer next changes.
Text buffer_text(Buffer *buffer);

#endif
