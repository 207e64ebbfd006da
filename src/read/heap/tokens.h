// What the readers of JSON and XML share: the loader's input a byte at a time, the text of one
// token, and the first problem. After that problem the input seems to have ended.
#ifndef CALLSIFT_READ_HEAP_TOKENS_H
#define CALLSIFT_READ_HEAP_TOKENS_H

#include "../loader.h"

enum { TOKENS_END = -1, MAX_TOKEN_BYTES = MAX_LINE_BYTES };

typedef struct {
    Loader *loader;
    Text *unread;
    const char *cut_off; // the problem, if the input ends too soon
    Buffer text;
    const char *problem; // or NULL
    bool over_limit;     // the problem is no damage: the input may be whole
} Tokens;

Tokens tokens_start(Loader *loader, const char *cut_off);

// Both record a problem, unless there is one.
void tokens_reject(Tokens *in, const char *problem);
void tokens_reject_over_limit(Tokens *in, const char *what, int limit, const char *unit);

// The next byte, or TOKENS_END.
static inline int tokens_peek(Tokens *in)
{
    const bool has_more =
        !in->problem && (in->unread->length > 0 || loader_refill(in->loader, input_read_bytes));
    return has_more ? (unsigned char)in->unread->bytes[0] : TOKENS_END;
}

// Only after a peek that found a byte.
static inline void tokens_advance(Tokens *in)
{
    in->loader->line += in->unread->bytes[0] == '\n';
    *in->unread = text_from(*in->unread, 1);
}

// The next byte, which must be there and be text.
char tokens_take(Tokens *in);

// Both add to the token's text, with a space for a control character.
void tokens_add_byte(Tokens *in, uint32_t byte);
void tokens_add_character(Tokens *in, uint32_t code);

#endif
