// The browser keeps its last two results, and the profiles that they are of.
#ifndef CALLSIFT_BROWSE_RESULTS_H
#define CALLSIFT_BROWSE_RESULTS_H

#include "callsift/browse/browse.h"
#include "callsift/report/cells.h"
#include "callsift/view/stacks.h"
#include "files.h"

// How the user has chosen to see the profile.
typedef struct {
    Slice slice;
    const Filter *filter; // but for its `mine`
    bool mine;
    const char *event; // NULL for the one that the options give
} ViewKey;

bool view_key_equal(const ViewKey *a, const ViewKey *b);

typedef struct Reading Reading;

// A result, and the views of it that several pages share. It must not be copied.
typedef struct {
    ViewKey key;
    uint64_t serial; // no other has had it; 0 for one that is not in use
    const Reading *reading;
    const Host *host;
    Arena arena;
    CommonOptions common;
    Warnings warnings;
    Error error;
    Report report;
    const Result *result;
    SourceCache sources;

    // Each is worked out when it is first needed.
    const Rows *rows[BY_LINE + 1];
    const SortedRows *orders[BY_LINE + 1][2]; // by self and by inclusive cost
    const SiteIndex *sites;
    const PositionIndex *indexes; // by side
    const CallTree *trees[2];     // upright and reversed
} Cached;

typedef struct {
    Arena arena; // holds the cache itself
    const Host *host;
    const BrowseOptions *options;
    Warnings warnings; // from before any file was read
    ProfileFiles files;
    Reading *whole, *sliced;
    Cached results[2];
    Cached *latest;
    uint64_t serials;
} ResultCache;

// Reads the files, and opens the result of the options, with `keep`. That one can then always be
// had again, whatever becomes of the files. NULL on failure.
ResultCache *cache_open(const Host *host, const BrowseOptions *options, const Warnings *warnings,
                        unsigned keep, Error *error);
void cache_free(ResultCache *cache);

// `keep` is what the caller needs of the profile. NULL on failure. Any other result may be gone
// afterwards, even then.
Cached *cache_get(ResultCache *cache, const ViewKey *key, unsigned keep, Error *error);

// Those of the reading too.
StringList cached_warnings(Arena *arena, const Cached *cached);

// The rows of `top`; with a base, those of `diff` and then the others. NULL on failure.
const SortedRows *cached_order(Cached *cached, GroupBy by, bool inclusive);

const PositionIndex *cached_indexes(Cached *cached);

// On failure, cached->error says why.
bool cached_source(Cached *cached, const char *file, SourceText *source);

#endif
