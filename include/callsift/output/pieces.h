// Lets several threads write a long report. It comes out the same as from one. That pays where
// writing is most of the work, as in the classic report's trees and sources, but not in a Table.
#ifndef CALLSIFT_OUTPUT_PIECES_H
#define CALLSIFT_OUTPUT_PIECES_H

#include "callsift/output/writer.h"

// Writes one piece, and may run on any thread: `scratch` is its own, and is emptied afterwards.
// Returns false to end the report after this piece.
typedef bool PieceWriter(void *context, uint32_t piece, Writer *out, Arena *scratch);

// Writes the pieces from 0 to count - 1. Returns how many came out; some later ones may have run.
uint32_t write_pieces(Writer *out, uint32_t count, PieceWriter *write, void *context);

#endif
