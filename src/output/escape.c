#include "callsift/output/escape.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>

static const char HEX[] = "0123456789abcdef";

size_t utf8_decode(Text text, uint32_t *character)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char first = (unsigned char)text.bytes[0];
    *character = first;
    if (first < 0x80)
        return 1;
    const size_t length = 2U + (first >= 0xe0) + (first >= 0xf0);
    if (first < 0xc0 || first >= 0xf8 || length > text.length)
        return 0;
    uint32_t value = first & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        const unsigned char byte = (unsigned char)text.bytes[i];
        if ((byte & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (byte & 0x3f);
    }
    if (value < LEAST[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 0;
    *character = value;
    return length;
}

// Also the marks that reorder text, and the two characters that XML forbids.
static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0x61c ||
           character == 0x200e || character == 0x200f ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

// Not 0 if one of eight bytes is not printable ASCII.
static uint64_t odd_bytes(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, bytes, 8);
    return ((word - 0x20 * ones) | (word + ones) | word) & 0x80 * ones;
}

// How many leading bytes are printable ASCII. Nearly all are, so this tests eight at a time.
static ALWAYS_INLINE size_t plain_length(Text text)
{
    size_t length = 0;
    while (length + 16 <= text.length &&
           (odd_bytes(text.bytes + length) | odd_bytes(text.bytes + length + 8)) == 0)
        length += 16;
    if (text.length >= 8 && length + 16 > text.length &&
        (odd_bytes(text.bytes + MIN(length, text.length - 8)) | odd_bytes(text_end(text) - 8)) == 0)
        return text.length;
    while (length < text.length && text.bytes[length] >= 0x20 && text.bytes[length] < 0x7f)
        length++;
    return length;
}

// `kept` lists control bytes that may stay; NULL also escapes invalid UTF-8.
static void write_escaped(Writer *writer, Text text, const char *kept)
{
    for (;;) {
        const size_t plain = plain_length(text);
        write_text(writer, (Text){text.bytes, plain});
        if (plain == text.length)
            return;
        text = text_from(text, plain);
        uint32_t character;
        const size_t decoded = utf8_decode(text, &character);
        const Text unit = {text.bytes, MAX(decoded, 1)};
        const bool allowed =
            kept && character > 0 && character < 0x20 && strchr(kept, (int)character);
        if (allowed || !(is_control(character) || (decoded == 0 && !kept))) {
            write_text(writer, unit);
        } else {
            for (size_t i = 0; i < unit.length; i++) {
                const unsigned char byte = (unsigned char)unit.bytes[i];
                write_text(writer,
                           (Text){(const char[]){'\\', 'x', HEX[byte >> 4], HEX[byte & 15]}, 4});
            }
        }
        text = text_from(text, unit.length);
    }
}

void write_visible(Writer *writer, Text text)
{
    write_escaped(writer, text, "");
}

void write_source_line(Writer *writer, Text line)
{
    if (plain_length(line) == line.length) {
        write_text(writer, line);
        return;
    }
    const bool has_return = text_ends_with(line, "\r");
    line.length -= has_return;
    write_escaped(writer, line, "\t\f");
    if (has_return)
        write_char(writer, '\r');
}

Text text_printable(Arena *arena, Text text)
{
    if (plain_length(text) == text.length)
        return text;
    Writer copy = {.buffer.arena = arena, .descriptor = WRITER_IN_MEMORY};
    buffer_reserve(&copy.buffer, text.length + 1);
    write_escaped(&copy, text, NULL);
    return buffer_text(&copy.buffer);
}

static locale_t utf8_locale;

static void open_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

// All text is UTF-8, whatever the user's locale is. A character that the C library does not know
// takes one column.
static size_t character_columns(uint32_t character)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (character < 0x80)
        return 1;
    (void)pthread_once(&once, open_utf8_locale);
    const locale_t before = uselocale(utf8_locale);
    const int columns = wcwidth((wchar_t)character);
    (void)uselocale(before);
    return columns < 0 ? 1 : (size_t)columns;
}

// Consumes one character, and returns its columns.
static size_t take_character(Text *rest)
{
    uint32_t character;
    const size_t length = utf8_decode(*rest, &character);
    *rest = text_from(*rest, MAX(length, 1));
    return character_columns(character);
}

size_t text_columns(Text text)
{
    size_t columns = plain_length(text);
    for (text = text_from(text, columns); text.length > 0;)
        columns += take_character(&text);
    return columns;
}

Text text_head(Text text, size_t columns)
{
    Text rest = text;
    for (size_t used = 0; rest.length > 0;) {
        const char *before = rest.bytes;
        if ((used += take_character(&rest)) > columns)
            return text_between(text.bytes, before);
    }
    return text;
}

Text text_tail(Text text, size_t columns)
{
    for (size_t left = text_columns(text); left > columns;)
        left -= take_character(&text);
    return text;
}

// The escapes of <, > and & keep a string harmless inside HTML and SVG.
static bool stands_in_json(unsigned char byte)
{
    static const bool IS_SPECIAL[128] = {
        ['"'] = true, ['\\'] = true, ['<'] = true, ['>'] = true, ['&'] = true};
    return byte >= 0x20 && byte < 0x7f && !IS_SPECIAL[byte];
}

void write_json_string(Writer *writer, Text text)
{
    write_char(writer, '"');
    while (text.length > 0) {
        size_t plain = 0;
        while (plain < text.length && stands_in_json((unsigned char)text.bytes[plain]))
            plain++;
        write_text(writer, (Text){text.bytes, plain});
        if ((text = text_from(text, plain)).length == 0)
            break;
        uint32_t character;
        const size_t length = utf8_decode(text, &character);
        if (length == 0)
            write_string(writer, "\\ufffd");
        else if (character == '"' || character == '\\')
            write_text(writer, (Text){(const char[]){'\\', (char)character}, 2});
        else if (length == 1 || is_control(character))
            write_text(writer, (Text){(const char[]){'\\', 'u', HEX[character >> 12],
                                                     HEX[character >> 8 & 15],
                                                     HEX[character >> 4 & 15], HEX[character & 15]},
                                      6});
        else
            write_text(writer, (Text){text.bytes, length});
        text = text_from(text, MAX(length, 1));
    }
    write_char(writer, '"');
}

void write_replacing(Writer *writer, Text text, const char *special,
                     const char *const *replacements)
{
    uint8_t replaced[128] = {0}; // by byte: its place in `special`, from 1
    for (uint8_t i = 0; special[i] != '\0'; i++)
        replaced[special[i] & 0x7f] = i + 1;
    text = text_printable(writer->buffer.arena, text);
    size_t written = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.bytes[i];
        if (byte < 0x80 && replaced[byte] != 0) {
            write_text(writer, (Text){text.bytes + written, i - written});
            write_string(writer, replacements[replaced[byte] - 1]);
            written = i + 1;
        }
    }
    write_text(writer, text_from(text, written));
}

static bool has_any(Text text, const char *bytes)
{
    for (; *bytes != '\0'; bytes++)
        if (memchr(text.bytes, *bytes, text.length))
            return true;
    return false;
}

void write_csv_text(Writer *writer, Text text)
{
    const Text trimmed = text_trim(text);
    const bool quoted = has_any(text, ",\";");
    if (quoted)
        write_char(writer, '"');
    if (has_any((Text){trimmed.bytes, MIN(trimmed.length, 1)}, "=+-@"))
        write_char(writer, '\'');
    write_replacing(writer, text, "\"", (const char *const[]){"\"\""});
    if (quoted)
        write_char(writer, '"');
}

static void write_markdown_escaped(Writer *writer, Text text)
{
    static const char *const REPLACEMENTS[] = {"&amp;", "&lt;", "&gt;", "\\|", "\\\\", "\\`",
                                               "\\*",   "\\_",  "\\[",  "\\]", "\\~",  "\\$"};
    write_replacing(writer, text, "&<>|\\`*_[]~$", REPLACEMENTS);
}

void write_markdown_code(Writer *writer, Text text)
{
    text = text_printable(writer->buffer.arena, text);
    if (text.length == 0)
        return;
    // Renderers disagree on these inside backticks.
    if (has_any(text, "`|\\<")) {
        write_string(writer, "<code>");
        write_markdown_escaped(writer, text);
        write_string(writer, "</code>");
    } else {
        write_char(writer, '`');
        write_text(writer, text);
        write_char(writer, '`');
    }
}

// Outside code, GitHub makes a link of #1, GH-1 or an address, and tells @team of the comment.
static bool may_link(Text word)
{
    return has_any(word, "#@") || text_find(word, "://") || text_find(word, "www.") ||
           text_find(word, "GH-");
}

void write_markdown_text(Writer *writer, Text text)
{
    while (text.length > 0) {
        const char *blank = memchr(text.bytes, ' ', text.length);
        const Text word = text_between(text.bytes, blank ? blank : text_end(text));
        (may_link(word) ? write_markdown_code : write_markdown_escaped)(writer, word);
        write_string(writer, blank ? " " : "");
        text = text_from(text, word.length + (blank != NULL));
    }
}
