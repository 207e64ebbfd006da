// Which definition a line of source belongs to. As in the headings of git's hunks, a definition is
// taken to start in the first column, so no language needs to be parsed.
#ifndef CALLSIFT_SYMBOLS_DEFINITIONS_H
#define CALLSIFT_SYMBOLS_DEFINITIONS_H

#include "callsift/base/text.h"

typedef enum {
    DEFINES_NOTHING,
    DEFINES_FUNCTION,
    DEFINES_MACRO,
    DEFINES_DATA, // a constant or a table
    DEFINES_TYPE,
} DefinitionKind;

typedef struct {
    DefinitionKind kind;
    Text name;
} Definition;

// Takes the lines of a file in their order. All zeros is the state before the first.
typedef struct {
    Definition outer; // the last that began, other than a macro
    Definition macro; // that the next line belongs to
    bool is_in_comment;
} DefinitionScan;

// Returns the definition that the line lies in. `code` is set to the line without its comments, or
// at least without those at its ends.
Definition definitions_next(DefinitionScan *scan, Text line, Text *code);

// What a line inside a type declares: "size" for "size_t size;". May be empty.
Text definitions_member(Text code);

// Takes the next name, or gives an empty one at the end.
Text text_take_name(Text *rest);

#endif
