// Pieces that profilers put at the end of a frame. Each function removes its piece from the text,
// or returns false and leaves the text as it was.
#ifndef CALLSIFT_READ_SAMPLES_FRAME_TEXT_H
#define CALLSIFT_READ_SAMPLES_FRAME_TEXT_H

#include "callsift/base/text.h"

// " (INSIDE)", which may hold more brackets. A list of parameters has no blank before it.
bool frame_take_bracket(Text *text, Text *inside);

// ":LINE"
bool frame_take_line(Text *text, uint64_t *line);

#endif
