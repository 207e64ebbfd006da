// What the parts of the scanner share. scan.c understands every line; scan_quick.c takes the lines
// that are written as Valgrind writes them, and declines all others; scan_vector.c takes the
// plainest of those.
#ifndef CALLSIFT_READ_CALLGRIND_SCANNER_H
#define CALLSIFT_READ_CALLGRIND_SCANNER_H

#include "scan.h"

typedef struct {
    Position position;
    uint8_t flags;
} Location;

// Self costs that are being summed into one token.
struct Run {
    uint32_t first_line; // 0 if there is no run
    uint32_t width;
    Location location; // relative to what held before the run
    bool folds;        // see ScanOptions
    Cost sums[MAX_EVENTS];
};

typedef struct {
    Chunk *chunk;
    const ScanOptions *options;
    Layout layout;
    const char *at, *end; // every line ends in '\n', so no loop within one checks for the end
    uint32_t line;        // the last one scanned
    bool awaits_costs;    // the next cost line may be a call's, and must stand alone
    Run run;              // for scan_quickly, which leaves it empty
} Scanner;

// Goes on to the end of the chunk, or to the first line that it declines.
void scan_quickly(Scanner *scanner);

static ALWAYS_INLINE bool starts_cost_line(char first)
{
    return first >= '*' && first <= '9';
}

static ALWAYS_INLINE void location_set(Location *location, Layout layout, unsigned column,
                                       uint64_t value, bool relative)
{
    if (column == layout.line_column) {
        location->position.line = value;
        location->flags |= relative ? RELATIVE_LINE : 0;
    } else if (column == layout.address_column) {
        location->position.address = value;
        location->flags |= relative ? RELATIVE_ADDRESS : 0;
    }
}

static ALWAYS_INLINE void token_set_text(Token *token, const Chunk *chunk, Text text)
{
    token->text.offset = (uint32_t)(text.bytes - chunk->text.bytes);
    token->text.length = (uint32_t)text.length;
}

#endif
