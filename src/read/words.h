// Pieces of a line that several readers look for. Each function removes its piece from the text, or
// leaves everything as it was.
#ifndef CALLSIFT_READ_WORDS_H
#define CALLSIFT_READ_WORDS_H

#include "callsift/base/text.h"

// The digits at its start, if any.
Text take_leading_digits(Text *text);

// " (INSIDE)" at its end, which may hold more brackets. A list of parameters has no blank before
// it.
bool take_last_bracket(Text *text, Text *inside);

// The separator and a number at its end, such as ":12".
bool take_last_number(Text *text, char separator, uint64_t *number);

#endif
