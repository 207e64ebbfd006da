#include "callsift/base/suggest.h"

enum { LONGEST_WORD = 80 };

static bool same_letter(char a, char b)
{
    return a == b || (is_letter(a) && (a ^ 0x20) == b);
}

// Edits that turn one word into the other, ignoring case; swapping two letters is one edit.
static size_t edit_distance(Text a, Text b)
{
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            const size_t replace = above[j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]);
            const size_t skip = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(replace, skip);
            if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] &&
                a.bytes[i - 2] == b.bytes[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

void suggester_offer(Suggester *suggester, Text candidate)
{
    const Text typed = suggester->typed;
    const size_t allowed = 1 + typed.length / 4;
    if (typed.length > LONGEST_WORD || candidate.length > LONGEST_WORD)
        return;
    const bool begun = typed.length >= 3 && typed.length < candidate.length &&
                       memcmp(typed.bytes, candidate.bytes, typed.length) == 0;
    const size_t distance = begun ? allowed : edit_distance(typed, candidate);
    if (distance > allowed)
        return;

    unsigned at = 0;
    for (; at < suggester->count && suggester->nearest[at].distance <= distance; at++) {
        const int order = text_compare(suggester->nearest[at].word, candidate);
        if (order == 0)
            return;
        if (order > 0 && suggester->nearest[at].distance == distance)
            break;
    }
    if (at == SUGGESTIONS)
        return;
    suggester->count = MIN(suggester->count + 1, (unsigned)SUGGESTIONS);
    for (unsigned i = suggester->count - 1; i > at; i--)
        suggester->nearest[i] = suggester->nearest[i - 1];
    suggester->nearest[at].word = candidate;
    suggester->nearest[at].distance = distance;
}

const char *suggester_advice(const Suggester *suggester, Arena *arena, const char *prefix,
                             const char *otherwise)
{
    if (suggester->count == 0)
        return otherwise;
    Buffer words = {.arena = arena};
    for (unsigned i = 0; i < suggester->count; i++) {
        const Text word = suggester->nearest[i].word;
        buffer_add_item(&words, " or ",
                        arena_printf(arena, "'%s%.*s'", prefix, (int)word.length, word.bytes));
    }
    return arena_printf(arena, "; did you mean %s?", buffer_text(&words).bytes);
}
