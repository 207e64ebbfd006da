#include "tokens.h"

Tokens tokens_start(Loader *loader, const char *cut_off)
{
    loader->line++;
    return (Tokens){loader, &loader->input->unread, cut_off, {.arena = &loader->arena}};
}

void tokens_reject(Tokens *in, const char *problem)
{
    if (!in->problem)
        in->problem = problem;
}

void tokens_reject_over_limit(Tokens *in, const char *what, int limit, const char *unit)
{
    if (in->problem)
        return;
    in->over_limit = true;
    in->problem = arena_printf(&in->loader->arena, "%s than %d %s", what, limit, unit);
}

char tokens_take(Tokens *in)
{
    const int c = tokens_peek(in);
    if (c == TOKENS_END || c == '\0') {
        tokens_reject(in, c == '\0' ? "binary data in the middle of the text" : in->cut_off);
        return '\0';
    }
    tokens_advance(in);
    return (char)c;
}

void tokens_add_byte(Tokens *in, uint32_t byte)
{
    const char c = (char)(byte < ' ' ? ' ' : byte);
    buffer_add(&in->text, (Text){&c, 1});
    if (in->text.length > MAX_TOKEN_BYTES)
        tokens_reject_over_limit(in, "a string is longer", MAX_TOKEN_BYTES >> 20, "MiB");
}

void tokens_add_character(Tokens *in, uint32_t code)
{
    static const uint32_t LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    tokens_add_byte(in, LEADS[tail] | code >> 6 * tail);
    while (tail-- > 0)
        tokens_add_byte(in, 0x80 | (code >> 6 * tail & 0x3f));
}
