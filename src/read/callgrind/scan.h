// The first stage of reading Callgrind's format: lines become tokens, and runs of cost lines
// become sums. It needs no knowledge of earlier chunks but their Layout, so it can run on any
// thread.
#ifndef CALLSIFT_READ_CALLGRIND_SCAN_H
#define CALLSIFT_READ_CALLGRIND_SCAN_H

#include "callsift/base/text.h"
#include "callsift/model/profile.h"

enum { MAX_POSITIONS = 3, NO_COLUMN = MAX_POSITIONS };

// What the header says about cost lines.
typedef struct {
    uint16_t events;
    uint8_t positions;
    uint8_t line_column, address_column; // NO_COLUMN if absent, or not kept
    bool addresses;                      // present, whether kept or not
    bool skips_calls;                    // they are checked, but need make no token
    bool keeps_targets;                  // where each call goes
} Layout;

typedef struct {
    uint64_t name_seed;
    bool keeps_calls, keeps_lines, keeps_instructions;
} ScanOptions;

typedef enum {
    TOKEN_COSTS,
    TOKEN_WHOLE_CALL, // a call with its cost line; values: the count, then the costs
    TOKEN_CALL,       // values: the count
    TOKEN_JUMP,       // values: the count
    TOKEN_BRANCH,     // values: executed, taken
    TOKEN_OBJECT,
    TOKEN_FILE,
    TOKEN_INLINED_FILE,
    TOKEN_FUNCTION,
    TOKEN_CALLEE_OBJECT,
    TOKEN_CALLEE_FILE,
    TOKEN_CALLEE,
    TOKEN_OTHER_FILE, // these two only define ids
    TOKEN_OTHER_FUNCTION,
    TOKEN_HEADER, // any other line
    TOKEN_MALFORMED,
    TOKEN_TOO_MANY_COUNTS,
    TOKEN_TOO_LARGE,
    TOKEN_WRAPPED, // a count of 2^63 or more that fits in 64 bits: an unsigned one went below zero
} TokenKind;

enum {
    RELATIVE_LINE = 1 << 0, // the position is an offset, modulo 2^64
    RELATIVE_ADDRESS = 1 << 1,
    HAS_ID = 1 << 2,
};

typedef struct {
    uint8_t kind, flags;
    uint16_t width; // how many of the chunk's values are this token's
    uint32_t line;  // within the chunk, from 1
    union {
        Position position; // costs, calls and jumps
        struct {
            uint64_t id;
            uint32_t offset, length; // in the chunk's text
            uint32_t hash;
        } text; // all others
    };
} Token;

typedef struct {
    Arena arena;
    Buffer text;
    Layout layout_before, layout_after;
    VECTOR(Token) tokens;
    VECTOR(Cost) values;
    uint32_t line_count;
} Chunk;

Layout layout_default(const ScanOptions *options);
static inline bool layout_equal(Layout a, Layout b)
{
    return a.events == b.events && a.positions == b.positions && a.line_column == b.line_column &&
           a.address_column == b.address_column && a.addresses == b.addresses &&
           a.skips_calls == b.skips_calls && a.keeps_targets == b.keeps_targets;
}

// Applies a "positions:" line; false if it is not valid.
bool layout_set_positions(Layout *layout, const ScanOptions *options, Text names);

// Fills the chunk's tokens from its text and layout_before. Where no positions are kept, a
// function's self costs may come after its calls, whatever their order in the text.
void scan_chunk(Chunk *chunk, const ScanOptions *options);

// Parses blank-separated counts; "." is COST_ABSENT. Returns TOKEN_COSTS, or what is wrong.
TokenKind scan_counts(Text text, Cost *counts, uint32_t most, uint32_t *width);

static inline Text token_text(const Chunk *chunk, const Token *token)
{
    return (Text){chunk->text.bytes + token->text.offset, token->text.length};
}

#endif
