// What the two halves of the scanner share. scan.c understands every line; scan_quick.c takes the
// lines that are written as Valgrind writes them, and declines all others.
#ifndef CALLSIFT_READ_CALLGRIND_SCANNER_H
#define CALLSIFT_READ_CALLGRIND_SCANNER_H

#include "scan.h"

typedef struct {
    Chunk *chunk;
    const ScanOptions *options;
    Layout layout;
    const char *at, *end;  // every line ends in '\n', so no loop within one checks for the end
    uint32_t line;         // the last one scanned
    bool awaits_costs;     // the next cost line may be a call's, and must stand alone
    Cost sums[MAX_EVENTS]; // for scan_quickly, which leaves them zero
} Scanner;

// Goes on to the end of the chunk, or to the first line that it declines.
void scan_quickly(Scanner *scanner);

typedef struct {
    Position position;
    uint8_t flags;
} Location;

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
