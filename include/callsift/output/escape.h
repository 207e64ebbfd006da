// A name from a profile is text, wherever it goes.
#ifndef CALLSIFT_OUTPUT_ESCAPE_H
#define CALLSIFT_OUTPUT_ESCAPE_H

#include "callsift/output/writer.h"

// The length of the valid UTF-8 character that starts the text, which is stored, or 0.
size_t utf8_decode(Text text, uint32_t *character);

// For the classic report: control characters become \xNN, and all other bytes stay.
void write_visible(Writer *writer, Text text);

// The same for a line of source, which keeps its tabs, form feeds and final CR.
void write_source_line(Writer *writer, Text line);

// Valid UTF-8 without control characters: other bytes become \xNN. May return the text itself.
Text text_printable(Arena *arena, Text text);

// The terminal columns of printable text, and its longest start and end that fit in some.
size_t text_columns(Text text);
Text text_head(Text text, size_t columns);
Text text_tail(Text text, size_t columns);

// With its quotes. Safe inside an HTML or SVG script too.
void write_json_string(Writer *writer, Text text);

// One cell, which cannot start a formula.
void write_csv_text(Writer *writer, Text text);

// Within a paragraph or a table's cell; as code, it also makes no mentions or links.
void write_markdown_text(Writer *writer, Text text);
void write_markdown_code(Writer *writer, Text text);

// Writes printable text with the bytes in `special` replaced by the strings beside them.
void write_replacing(Writer *writer, Text text, const char *special,
                     const char *const *replacements);

#endif
