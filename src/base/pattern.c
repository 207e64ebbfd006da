#include "callsift/base/pattern.h"

#include "callsift/base/qualified.h"

enum { GROUPS = 10 };

// Without this flag glibc measures the rest of the text anew for each match.
#ifndef REG_STARTEND
#define REG_STARTEND 0
#endif

static bool compile(Arena *arena, Patterns *patterns, Pattern pattern, int flags, const char *what,
                    Error *error)
{
    pattern.regex = ARENA_NEW(arena, regex_t, 1);
    const int problem = regcomp(pattern.regex, pattern.typed, REG_EXTENDED | flags);
    if (problem == 0) {
        VECTOR_PUSH(arena, patterns, pattern);
        return true;
    }
    char reason[128];
    (void)regerror(problem, pattern.regex, reason, sizeof reason);
    return FAIL(error, "%s: '%s' is not a regular expression: %s", what, pattern.typed, reason);
}

bool patterns_add(Arena *arena, Patterns *patterns, const char *typed, const char *what,
                  Error *error)
{
    return compile(arena, patterns, (Pattern){.typed = typed}, REG_NOSUB, what, error);
}

// Up to the next delimiter that has no backslash before it. False if there is none.
static bool take_field(Arena *arena, const char **rest, char delimiter, Text *field)
{
    Buffer text = {.arena = arena};
    const char *at = *rest;
    for (; *at != delimiter; at++) {
        if (*at == '\0')
            return false;
        if (at[0] == '\\' && at[1] != '\0' && *++at != delimiter)
            buffer_add_string(&text, "\\");
        buffer_add(&text, (Text){at, 1});
    }
    *rest = at + 1;
    *field = buffer_text(&text);
    return true;
}

bool patterns_add_rule(Arena *arena, Patterns *patterns, const char *rule, const char *what,
                       Error *error)
{
    const bool has_delimiter = rule[0] == 's' && rule[1] != '\0' && !is_word_byte(rule[1]);
    const char *rest = has_delimiter ? rule + 2 : "";
    Text expression, replacement;
    if (!has_delimiter || !take_field(arena, &rest, rule[1], &expression) ||
        !take_field(arena, &rest, rule[1], &replacement) ||
        (*rest != '\0' && !string_equal(rest, "g")))
        return FAIL(error, "%s takes s/RE/TEXT/ or s/RE/TEXT/g, not '%s'", what, rule);
    return compile(arena, patterns, (Pattern){expression.bytes, NULL, replacement, *rest == 'g'}, 0,
                   what, error);
}

void patterns_free(Patterns *patterns)
{
    while (patterns->count > 0)
        regfree(patterns->items[--patterns->count].regex);
}

static bool succeeded(int result)
{
    if (result != 0 && result != REG_NOMATCH)
        memory_exhausted();
    return result == 0;
}

bool pattern_matches(const Pattern *pattern, const char *string)
{
    if (succeeded(regexec(pattern->regex, string, 0, NULL, 0)))
        return true;
    Arena arena = {0};
    const char *shown = name_with_module(&arena, string);
    const bool matches = shown != string && succeeded(regexec(pattern->regex, shown, 0, NULL, 0));
    arena_free(&arena);
    return matches;
}

// As in sed, "&" is the match and "\1" a group.
static void add_replacement(Buffer *buffer, Text replacement, const char *subject,
                            const regmatch_t *groups)
{
    for (const char *at = replacement.bytes; at < text_end(replacement); at++) {
        const bool escaped = *at == '\\' && at + 1 < text_end(replacement);
        at += escaped;
        if (escaped ? !is_digit(*at) : *at != '&') {
            buffer_add(buffer, (Text){at, 1});
            continue;
        }
        const regmatch_t group = groups[escaped ? *at - '0' : 0];
        if (group.rm_so >= 0)
            buffer_add(buffer, text_between(subject + group.rm_so, subject + group.rm_eo));
    }
}

static Text rewrite(Arena *arena, const Pattern *rule, Text text)
{
    Buffer result = {.arena = arena};
    Text rest = text;
    do {
        regmatch_t groups[GROUPS] = {{.rm_eo = (regoff_t)rest.length}};
        const int flags = REG_STARTEND | (rest.bytes > text.bytes ? REG_NOTBOL : 0);
        if (!succeeded(regexec(rule->regex, rest.bytes, GROUPS, groups, flags)))
            break;
        buffer_add(&result, (Text){rest.bytes, (size_t)groups[0].rm_so});
        add_replacement(&result, rule->replacement, rest.bytes, groups);
        rest = text_from(rest, (size_t)groups[0].rm_eo);
        if (groups[0].rm_so == groups[0].rm_eo && rest.length > 0) {
            buffer_add(&result, (Text){rest.bytes, 1});
            rest = text_from(rest, 1);
        }
    } while (rule->global && rest.length > 0);
    if (!result.bytes)
        return text;
    buffer_add(&result, rest);
    return buffer_text(&result);
}

Text patterns_rewrite(Arena *arena, const Patterns *rules, Text text)
{
    for (Id i = 0; i < rules->count; i++)
        text = rewrite(arena, &rules->items[i], text);
    return text;
}

bool patterns_match(const Patterns *patterns, const char *string)
{
    for (Id i = 0; i < patterns->count; i++)
        if (pattern_matches(&patterns->items[i], string))
            return true;
    return false;
}
