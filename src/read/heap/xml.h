// Reads as much of XML as Valgrind writes: elements, text, the five named entities, CDATA, comments
// and the declaration. After the first problem every call does nothing, and the loops end.
#ifndef CALLSIFT_READ_HEAP_XML_H
#define CALLSIFT_READ_HEAP_XML_H

#include "tokens.h"

enum { MAX_XML_NESTING = 32, MAX_XML_NAME = 64 };

typedef struct {
    Tokens in;
    char open[MAX_XML_NESTING][MAX_XML_NAME + 1]; // the names of the elements, outermost first
    unsigned depth;
    bool is_empty; // the innermost was written <name/>
} Xml;

// Opens the next element inside the innermost, or closes that and returns false. The caller takes
// each element that it gets, with xml_text, xml_skip or a loop of its own over xml_next_child. The
// name is valid until then.
bool xml_next_child(Xml *xml, Text *name);

// The text of the innermost element, which must hold no other. It is valid until the next call.
Text xml_text(Xml *xml);

void xml_skip(Xml *xml);

#endif
