// SHA-1, because git knows the text of a file by it.
#ifndef CALLSIFT_BASE_SHA1_H
#define CALLSIFT_BASE_SHA1_H

#include "callsift/base/text.h"

enum { SHA1_DIGITS = 40 };

// Only lower-case hex digits, so it is safe as a file's name and as an argument.
typedef struct {
    char hex[SHA1_DIGITS + 1];
} Sha1;

// What `git hash-object` prints for a file with these bytes.
Sha1 sha1_of_blob(Text bytes);

// False unless the text is such a hash.
bool sha1_parse(Text text, Sha1 *hash);

static inline bool sha1_equal(const Sha1 *a, const Sha1 *b)
{
    return string_equal(a->hex, b->hex);
}

#endif
