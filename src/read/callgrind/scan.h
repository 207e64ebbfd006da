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
    // Callgrind itself wrote them. So calls are not the frames of a stack, and only a self cost
    // with a count moves the position that the next line is relative to.
    bool by_callgrind;
} Layout;

typedef struct Run Run;

typedef struct {
    const char *end;
    uint32_t lines;
} Taken;

// The scanner can do without vector instructions, and makes the same tokens with any.
typedef struct {
    const char *name;
    // Adds the lines that it can to a run that has counts. Unless that folds, its line must be 0.
    Taken (*extend_run)(Run *run, const Layout *layout, const char *at); // NULL for plain C
} ScanMethod;

enum { MAX_SCAN_METHODS = 3 };

// Those that this CPU has, from the plain one to the fastest. Returns how many.
uint32_t scan_list_methods(ScanMethod methods[MAX_SCAN_METHODS]);

// The one of that name, or else the fastest. The name may be NULL.
ScanMethod scan_choose_method(const char *name);

typedef struct {
    uint64_t name_seed;
    bool keeps_calls, keeps_lines, keeps_instructions;
    // Self costs may be summed across positions, into a token that has the last of them. Calls keep
    // their own positions, but their targets and all jumps may be left out.
    bool folds;
    ScanMethod method;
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
    TOKEN_ANNEX,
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
    HAS_CALLEE = 1 << 3,    // a whole call also stands for the line "cfn=(ID)" before it
    FOLLOWS_JUMPS = 1 << 4, // a header: there was a jump since the one before, or the chunk's start
};

typedef struct {
    uint8_t kind, flags;
    uint16_t width; // how many of the chunk's values are this token's
    uint32_t line;  // within the chunk, from 1
    union {
        struct {
            Position position; // costs, calls and jumps
            uint64_t callee;
        };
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
    bool has_jumps; // after its last header
} Chunk;

Layout layout_default(const ScanOptions *options);
static inline bool layout_equal(Layout a, Layout b)
{
    return a.events == b.events && a.positions == b.positions && a.line_column == b.line_column &&
           a.address_column == b.address_column && a.addresses == b.addresses &&
           a.by_callgrind == b.by_callgrind;
}

static inline bool layout_keeps_positions(Layout layout)
{
    return layout.line_column != NO_COLUMN || layout.address_column != NO_COLUMN;
}

// Applies a "positions:" line; false if it is not valid.
bool layout_set_positions(Layout *layout, const ScanOptions *options, Text names);

// Fills the chunk's tokens from its text and layout_before. Self costs may come after the calls
// that follow them in the text, but not after a change of function or file.
void scan_chunk(Chunk *chunk, const ScanOptions *options);

// Parses blank-separated counts; "." is COST_ABSENT. Returns TOKEN_COSTS, or what is wrong.
TokenKind scan_counts(Text text, Cost *counts, uint32_t most, uint32_t *width);

static inline Text token_text(const Chunk *chunk, const Token *token)
{
    return (Text){chunk->text.bytes + token->text.offset, token->text.length};
}

#endif
