// Texts of source files by their hashes: in a private cache of bounded size, or in git. Nothing
// here fails, since all else works without it.
#ifndef CALLSIFT_SYMBOLS_SOURCE_STORE_H
#define CALLSIFT_SYMBOLS_SOURCE_STORE_H

#include "callsift/base/sha1.h"
#include "callsift/base/vector.h"

// Puts a copy of the text into the cache.
void source_store_keep(Text text, const Sha1 *hash);

// Removes the texts that have gone unused for longest, if the cache has outgrown its bound.
void source_store_trim(void);

// Replaces the buffer's contents by the text with that hash. git is asked in each of the folders.
bool source_store_find(const Sha1 *hash, const StringList *folders, Buffer *text);

#endif
