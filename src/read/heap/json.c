#include "json.h"

enum { END = -1, LONGEST_WORD = 64, REPLACEMENT = 0xfffd };

Json json_start(Loader *loader)
{
    loader->line++;
    return (Json){loader, &loader->input->unread, {.arena = &loader->arena}};
}

void json_reject(Json *json, const char *problem)
{
    if (!json->problem)
        json->problem = problem;
}

static void reject_over_limit(Json *json, const char *what, int limit, const char *unit)
{
    json->over_limit |= !json->problem;
    json_reject(json, arena_printf(&json->loader->arena, "%s than %d %s", what, limit, unit));
}

// ---- Bytes

static int peek(Json *json)
{
    const bool has_more = !json->problem && (json->unread->length > 0 ||
                                             loader_refill(json->loader, input_read_bytes));
    return has_more ? (unsigned char)json->unread->bytes[0] : END;
}

// Only after a peek that found a byte.
static void advance(Json *json)
{
    *json->unread = text_from(*json->unread, 1);
}

static char take(Json *json)
{
    const int c = peek(json);
    if (c == END) {
        json_reject(json, "cut off in the middle of its JSON");
        return '\0';
    }
    advance(json);
    return (char)c;
}

static int peek_token(Json *json)
{
    int c;
    for (; (c = peek(json)) == ' ' || c == '\n' || c == '\t'; advance(json))
        json->loader->line += c == '\n';
    return c;
}

static void expect(Json *json, char wanted)
{
    peek_token(json);
    if (take(json) != wanted && !json->problem)
        json_reject(json, arena_printf(&json->loader->arena, "its JSON lacks a '%c'", wanted));
}

void json_finish(Json *json)
{
    if (peek_token(json) != END)
        json_reject(json, "more follows the end of its JSON");
}

// ---- Strings

static void add_byte(Json *json, uint32_t byte)
{
    const char c = (char)(byte < ' ' ? ' ' : byte);
    buffer_add(&json->text, (Text){&c, 1});
}

static void add_utf8(Json *json, uint32_t code)
{
    static const uint32_t LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    add_byte(json, LEADS[tail] | code >> 6 * tail);
    while (tail-- > 0)
        add_byte(json, 0x80 | (code >> 6 * tail & 0x3f));
}

// What follows a backslash, as a unit of UTF-16.
static uint32_t take_escape(Json *json)
{
    const char c = take(json);
    if (c == '"' || c == '\\' || c == '/')
        return (uint32_t)c;
    if (c != '\0' && strchr("bfnrt", c))
        return ' ';
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++) {
        const int digit = c == 'u' ? hex_digit_value(take(json)) : -1;
        if (digit < 0)
            json_reject(json, "a string of its JSON has an unknown escape");
        unit = unit << 4 | (uint32_t)MAX(digit, 0);
    }
    return unit;
}

static bool is_surrogate(uint32_t unit)
{
    return unit >= 0xd800 && unit < 0xe000;
}

static void add_escape(Json *json)
{
    uint32_t code = take_escape(json);
    while (is_surrogate(code) && code < 0xdc00 && peek(json) == '\\' &&
           json->text.length <= MAX_JSON_STRING_BYTES) {
        advance(json);
        const uint32_t next = take_escape(json);
        if (is_surrogate(next) && next >= 0xdc00) {
            code = 0x10000 + ((code - 0xd800) << 10) + (next - 0xdc00);
        } else {
            add_utf8(json, REPLACEMENT);
            code = next;
        }
    }
    add_utf8(json, is_surrogate(code) ? REPLACEMENT : code);
}

Text json_string(Json *json)
{
    json->text.length = 0;
    expect(json, '"');
    for (char c; (c = take(json)) != '"' && !json->problem;) {
        if (c == '\\')
            add_escape(json);
        else if (c == '\0')
            json_reject(json, "binary data in the middle of the text");
        else
            add_byte(json, (unsigned char)c);
        if (json->text.length > MAX_JSON_STRING_BYTES)
            reject_over_limit(json, "a string is longer", MAX_JSON_STRING_BYTES >> 20, "MiB");
    }
    return buffer_text(&json->text);
}

// ---- Other values

// A number, true, false or null. None can be the last thing in a file that is whole.
static Text take_word(Json *json)
{
    json->text.length = 0;
    for (int c = peek_token(json);
         c == END || is_word_byte((char)c) || c == '-' || c == '+' || c == '.'; c = peek(json)) {
        add_byte(json, (unsigned char)take(json));
        if (json->text.length > LONGEST_WORD)
            reject_over_limit(json, "a number is longer", LONGEST_WORD, "characters");
        if (json->problem)
            break;
    }
    if (json->text.length == 0)
        json_reject(json, "its JSON has a value that is missing or of the wrong kind");
    return buffer_text(&json->text);
}

Cost json_count(Json *json)
{
    uint64_t count;
    if (text_to_decimal(take_word(json), &count) && count <= COST_MAX)
        return (Cost)count;
    json_reject(json, "not a count within signed 64 bits");
    return 0;
}

bool json_flag(Json *json)
{
    const Text word = take_word(json);
    if (!text_is(word, "true") && !text_is(word, "false"))
        json_reject(json, "neither true nor false");
    return text_is(word, "true");
}

void json_open(Json *json, char bracket)
{
    expect(json, bracket);
    json->just_opened = true;
}

static bool next_before(Json *json, char closing)
{
    const bool ends = peek_token(json) == closing;
    if (ends)
        advance(json);
    else if (!json->just_opened)
        expect(json, ',');
    json->just_opened = false;
    return !ends && !json->problem;
}

bool json_next_item(Json *json)
{
    return next_before(json, ']');
}

bool json_next_member(Json *json, Text *key)
{
    if (!next_before(json, '}'))
        return false;
    *key = json_string(json);
    expect(json, ':');
    return !json->problem;
}

void json_skip(Json *json)
{
    bool is_object[MAX_JSON_NESTING];
    unsigned depth = 0;
    do {
        const int c = peek_token(json);
        if (c == '"') {
            json_string(json);
        } else if (c != '{' && c != '[') {
            take_word(json);
        } else if (depth == MAX_JSON_NESTING) {
            reject_over_limit(json, "a value nests deeper", MAX_JSON_NESTING, "levels");
        } else {
            is_object[depth++] = c == '{';
            json_open(json, (char)c);
        }
        Text key;
        while (depth > 0 &&
               !(is_object[depth - 1] ? json_next_member(json, &key) : json_next_item(json)))
            depth--;
    } while (depth > 0);
}
