// Lets several threads write a long report. It comes out the same as from one.
#ifndef CALLSIFT_OUTPUT_PIECES_H
#define CALLSIFT_OUTPUT_PIECES_H

#include "callsift/output/writer.h"

// Writes one piece, and may run on any thread: `scratch` is its own, and is emptied afterwards.
// Returns false to end the report after this piece.
typedef bool PieceWriter(void *context, uint32_t piece, Writer *out, Arena *scratch);

// Writes the pieces from 0 to count - 1. Returns how many came out; some later ones may have run.
uint32_t write_pieces(Writer *out, uint32_t count, PieceWriter *write, void *context);

// The same for many short rows, which are written from `first` up to `end`.
typedef void RowsWriter(const void *context, uint32_t first, uint32_t end, Writer *out);
void write_rows_in_pieces(Writer *out, uint32_t count, RowsWriter *write, const void *context);

#endif
