// Reads JSON from the loader's input, a value at a time and in constant memory but for one string.
// After the first problem every call does nothing, and the loops over members and items end.
#ifndef CALLSIFT_READ_HEAP_JSON_H
#define CALLSIFT_READ_HEAP_JSON_H

#include "tokens.h"

enum { MAX_JSON_NESTING = 32 };

typedef struct {
    Tokens in;
    bool just_opened; // no comma comes before the next member or item
} Json;

Json json_start(Loader *loader);

// Checks that nothing but white space is left.
void json_finish(Json *json);

// Records a problem, unless there is one.
void json_reject(Json *json, const char *problem);

// for (json_open(json, '{'); json_next_member(json, &key);) must take each member's value.
void json_open(Json *json, char bracket);
bool json_next_member(Json *json, Text *key);
bool json_next_item(Json *json);

// Text is valid until the next call, and has a space for each control character.
Text json_string(Json *json);
Cost json_count(Json *json);
bool json_flag(Json *json);
void json_skip(Json *json);

#endif
