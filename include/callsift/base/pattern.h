// POSIX extended regular expressions, to match with and to rewrite with.
#ifndef CALLSIFT_BASE_PATTERN_H
#define CALLSIFT_BASE_PATTERN_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

#include <regex.h>

typedef struct {
    const char *typed;
    regex_t *regex;
    Text replacement; // these two only for a rule that rewrites
    bool global;
} Pattern;

typedef VECTOR(Pattern) Patterns;

// Each appends to a list, which patterns_free must get before the arena goes. `what` names the
// source of the text in an error. A rule is s/RE/TEXT/ or s/RE/TEXT/g.
bool patterns_add(Arena *arena, Patterns *patterns, const char *typed, const char *what,
                  Error *error);
bool patterns_add_rule(Arena *arena, Patterns *patterns, const char *rule, const char *what,
                       Error *error);
void patterns_free(Patterns *patterns);

bool pattern_matches(const Pattern *pattern, const char *string);
bool patterns_match(const Patterns *patterns, const char *string); // any of them

// Applies each rule in turn. The text ends in a NUL, and so does the result, which may be the text.
Text patterns_rewrite(Arena *arena, const Patterns *rules, Text text);

#endif
