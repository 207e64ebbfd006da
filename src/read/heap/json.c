#include "json.h"

enum { LONGEST_WORD = 64, REPLACEMENT = 0xfffd };

Json json_start(Loader *loader)
{
    return (Json){tokens_start(loader, "cut off in the middle of its JSON")};
}

void json_reject(Json *json, const char *problem)
{
    tokens_reject(&json->in, problem);
}

static int peek_token(Json *json)
{
    int c;
    while ((c = tokens_peek(&json->in)) == ' ' || c == '\n' || c == '\t')
        tokens_advance(&json->in);
    return c;
}

static void expect(Json *json, char wanted)
{
    peek_token(json);
    if (tokens_take(&json->in) != wanted && !json->in.problem)
        json_reject(json, arena_printf(&json->in.loader->arena, "its JSON lacks a '%c'", wanted));
}

void json_finish(Json *json)
{
    if (peek_token(json) != TOKENS_END)
        json_reject(json, "more follows the end of its JSON");
}

// ---- Strings

// What follows a backslash, as a unit of UTF-16.
static uint32_t take_escape(Json *json)
{
    const char c = tokens_take(&json->in);
    if (c == '"' || c == '\\' || c == '/')
        return (uint32_t)c;
    if (c != '\0' && strchr("bfnrt", c))
        return ' ';
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++) {
        const int digit = c == 'u' ? hex_digit_value(tokens_take(&json->in)) : -1;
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
    while (is_surrogate(code) && code < 0xdc00 && tokens_peek(&json->in) == '\\') {
        tokens_advance(&json->in);
        const uint32_t next = take_escape(json);
        if (is_surrogate(next) && next >= 0xdc00) {
            code = 0x10000 + ((code - 0xd800) << 10) + (next - 0xdc00);
        } else {
            tokens_add_character(&json->in, REPLACEMENT);
            code = next;
        }
    }
    tokens_add_character(&json->in, is_surrogate(code) ? REPLACEMENT : code);
}

Text json_string(Json *json)
{
    json->in.text.length = 0;
    expect(json, '"');
    for (char c; (c = tokens_take(&json->in)) != '"' && !json->in.problem;) {
        if (c == '\\')
            add_escape(json);
        else
            tokens_add_byte(&json->in, (unsigned char)c);
    }
    return buffer_text(&json->in.text);
}

// ---- Other values

// A number, true, false or null. None can be the last thing in a file that is whole.
static Text take_word(Json *json)
{
    json->in.text.length = 0;
    for (int c = peek_token(json);
         c == TOKENS_END || is_word_byte((char)c) || c == '-' || c == '+' || c == '.';
         c = tokens_peek(&json->in)) {
        tokens_add_byte(&json->in, (unsigned char)tokens_take(&json->in));
        if (json->in.text.length > LONGEST_WORD)
            tokens_reject_over_limit(&json->in, "a number is longer", LONGEST_WORD, "characters");
        if (json->in.problem)
            break;
    }
    if (json->in.text.length == 0)
        json_reject(json, "its JSON has a value that is missing or of the wrong kind");
    return buffer_text(&json->in.text);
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
        tokens_advance(&json->in);
    else if (!json->just_opened)
        expect(json, ',');
    json->just_opened = false;
    return !ends && !json->in.problem;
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
    return !json->in.problem;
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
            tokens_reject_over_limit(&json->in, "a value nests deeper", MAX_JSON_NESTING, "levels");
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
