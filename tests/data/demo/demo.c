// A tiny spelling checker: it sorts a dictionary, and suggests a word for each that is not in it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 6, WORDS = 2000, QUERIES = 4000 };

typedef char Word[LENGTH + 1];

static Word dictionary[WORDS];

static void invent(Word word)
{
    for (int i = 0; i < LENGTH; i++)
        word[i] = "etaoins"[rand() % 7];
    word[LENGTH] = '\0';
}

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void load_dictionary(void)
{
    for (int i = 0; i < WORDS; i++)
        invent(dictionary[i]);
    qsort(dictionary, WORDS, sizeof(Word), compare);
}

static int search(const Word word, int low, int high)
{
    if (high - low == 1)
        return low;
    const int middle = (low + high) / 2;
    return compare(word, dictionary[middle]) < 0 ? search(word, low, middle)
                                                 : search(word, middle, high);
}

static int distance(const Word a, const Word b)
{
    int differences = 0;
    for (int i = 0; i < LENGTH; i++)
        differences += a[i] != b[i];
    return differences;
}

static const char *suggest(const Word word, int near)
{
    const char *best = dictionary[near];
    for (int i = near; i < near + 8 && i < WORDS; i++)
        if (distance(word, dictionary[i]) < distance(word, best))
            best = dictionary[i];
    return best;
}

static void check(const Word word)
{
    const int near = search(word, 0, WORDS);
    if (strcmp(word, dictionary[near]) != 0)
        printf("%s: did you mean %s?\n", word, suggest(word, near));
}

int main(void)
{
    load_dictionary();
    for (int i = 0; i < QUERIES; i++) {
        Word word;
        invent(word);
        check(word);
    }
    return 0;
}
