// Markdown that fits into a comment on GitHub.
#ifndef CALLSIFT_OUTPUT_COMMENT_H
#define CALLSIFT_OUTPUT_COMMENT_H

#include "callsift/output/writer.h"

// Writes as much of a document as fits, from its start, and then says how much did not.
void comment_write(Writer *out, Text markdown);

#endif
