#include "results.h"

typedef struct {
    bool is_ready;
    Profile profiles[SIDES];
    Warnings warnings;
} Loaded;

struct Reading {
    Arena arena; // holds the reading itself
    Slice slice;
    unsigned keep;
    Loaded raw;
    Loaded refined[2]; // without and with --mine
};

static bool optional_equal(Optional a, Optional b)
{
    return a.given == b.given && a.number == b.number;
}

static bool slice_equal(Slice a, Slice b)
{
    return optional_equal(a.part, b.part) && optional_equal(a.thread, b.thread);
}

bool view_key_equal(const ViewKey *a, const ViewKey *b)
{
    return slice_equal(a->slice, b->slice) && a->filter == b->filter && a->mine == b->mine &&
           string_equal(a->event ? a->event : "", b->event ? b->event : "");
}

static void loaded_free(Loaded *loaded)
{
    for (int s = 0; s < SIDES; s++)
        profile_free(&loaded->profiles[s]);
    arena_free(&loaded->warnings.arena);
    memset(loaded, 0, sizeof *loaded);
}

static void cached_free(Cached *cached)
{
    arena_free(&cached->arena);
    arena_free(&cached->warnings.arena);
    memset(cached, 0, sizeof *cached);
}

static void reading_free(ResultCache *cache, Reading *reading)
{
    if (!reading)
        return;
    for (size_t i = 0; i < COUNT_OF(cache->results); i++)
        if (cache->results[i].reading == reading)
            cached_free(&cache->results[i]);
    loaded_free(&reading->refined[false]);
    loaded_free(&reading->refined[true]);
    loaded_free(&reading->raw);
    Arena arena = reading->arena;
    arena_free(&arena);
}

void cache_free(ResultCache *cache)
{
    reading_free(cache, cache->whole);
    reading_free(cache, cache->sliced);
    arena_free(&cache->warnings.arena);
    Arena arena = cache->arena;
    arena_free(&arena);
}

// Instructions take many times the memory of all else, and so may the lines of a large profile.
// Those are read only when they are asked for.
static unsigned least_keep(const ResultCache *cache)
{
    const bool is_large = cache->files.size >= cache->options->large_bytes;
    return KEEP_FRAGMENTS | KEEP_CALLS | KEEP_CALL_LINES | KEEP_PARTS | KEEP_CALLERS |
           (is_large ? 0U : KEEP_LINES);
}

static const Loaded *get_refined(const ResultCache *cache, Reading *reading, bool mine,
                                 Error *error)
{
    Loaded *refined = &reading->refined[mine];
    if (refined->is_ready)
        return refined;
    for (int s = cache->files.sources[OLD].paths.count > 0 ? OLD : NEW; s < SIDES; s++)
        profile_share(&refined->profiles[s], &reading->raw.profiles[s]);
    if (mine)
        cache->host->announce(cache->host->context, "finding your own code");
    const Source sources[] = {files_source(&cache->files, OLD, mine),
                              files_source(&cache->files, NEW, mine)};
    refined->is_ready = sources_refine(sources, refined->profiles, &refined->warnings, error);
    if (refined->is_ready)
        return refined;
    loaded_free(refined);
    return NULL;
}

// The reading that is there stays until a better one has succeeded. For the whole run that includes
// refining it as at the start, which may need a file of symbols that has gone since.
static Reading *get_reading(ResultCache *cache, Slice slice, unsigned keep, Error *error)
{
    const bool is_whole = slice_equal(slice, (Slice){{0}});
    Reading **place = is_whole ? &cache->whole : &cache->sliced;
    const unsigned kept = *place && slice_equal((*place)->slice, slice) ? (*place)->keep : 0;
    keep |= least_keep(cache) | kept;
    if (keep == kept)
        return *place;
    Arena arena = {0};
    Reading *reading = ARENA_NEW(&arena, Reading, 1);
    *reading = (Reading){arena, slice, keep};
    Loaded *raw = &reading->raw;
    cache->host->announce(cache->host->context, "reading");
    warnings_append(&raw->warnings, &cache->warnings);
    if (!files_read(&cache->files, slice, keep, raw->profiles, &raw->warnings, error) ||
        (is_whole && !get_refined(cache, reading, cache->options->common->filter.mine, error))) {
        reading_free(cache, reading);
        return NULL;
    }
    if (!raw->profiles[NEW].contents.has_addresses)
        reading->keep |= KEEP_INSTRUCTIONS; // there are none to read
    reading_free(cache, *place);
    return *place = reading;
}

static bool cached_open(Cached *cached, const ResultCache *cache, const Profile profiles[SIDES])
{
    const ViewKey *key = &cached->key;
    CommonOptions *common = &cached->common;
    cached->host = cache->host;
    *common = *cache->options->common;
    common->filter = *key->filter;
    common->filter.mine = key->mine;
    if (key->event)
        common->sort = key->event;
    if (key->event && !common->show)
        common->show = key->event;
    cached->report =
        (Report){&cached->arena, common, .warnings = &cached->warnings, &cached->error};
    cached->sources =
        (SourceCache){&cached->arena, &common->search, &profiles[NEW], &cached->warnings};
    const bool has_base = cache->files.sources[OLD].paths.count > 0;
    cached->result = report_open(&cached->report, has_base ? &profiles[OLD] : NULL, &profiles[NEW],
                                 (Needs){.stacks = true});
    return cached->result != NULL;
}

Cached *cache_get(ResultCache *cache, const ViewKey *key, unsigned keep, Error *error)
{
    const Source source = files_source(&cache->files, NEW, key->mine);
    Reading *reading =
        get_reading(cache, key->slice, keep | refine_needs(&source.refinement), error);
    const Loaded *refined = reading ? get_refined(cache, reading, key->mine, error) : NULL;
    if (!refined)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(cache->results); i++)
        if (cache->results[i].reading == reading && view_key_equal(&cache->results[i].key, key))
            return cache->latest = &cache->results[i];
    Cached *cached = &cache->results[cache->latest == &cache->results[0]];
    cached_free(cached);
    cached->key = *key;
    if (!cached_open(cached, cache, refined->profiles)) {
        *error = cached->error;
        cached_free(cached);
        return NULL;
    }
    cached->reading = reading;
    cached->serial = ++cache->serials;
    return cache->latest = cached;
}

ResultCache *cache_open(const Host *host, const BrowseOptions *options, const Warnings *warnings,
                        unsigned keep, Error *error)
{
    Arena arena = {0};
    ResultCache *cache = ARENA_NEW(&arena, ResultCache, 1);
    *cache = (ResultCache){arena, host, options};
    warnings_append(&cache->warnings, warnings);
    const Filter *filter = &options->common->filter;
    if (files_open(&cache->arena, &cache->files, options->sources, &cache->warnings, error) &&
        cache_get(cache, &(ViewKey){.filter = filter, filter->mine}, keep, error))
        return cache;
    cache_free(cache);
    return NULL;
}

const SortedRows *cached_order(Cached *cached, GroupBy by, bool inclusive)
{
    const Result *result = cached->result;
    if (!cached->rows[by]) {
        Rows *rows = ARENA_NEW(&cached->arena, Rows, 1);
        if (!view_rows(&cached->arena, result, by, rows, &cached->error))
            return NULL;
        cached->rows[by] = rows;
    }
    if (cached->orders[by][inclusive])
        return cached->orders[by][inclusive];
    // What did not change follows the changes, so that a search can find it. In a heap profile,
    // most stacks have no cost in any one event.
    const RowSequence changes = by == BY_LINE ? CHANGES_ONLY : CHANGES_FIRST;
    const RowOrder order = {result->has_old ? changes : COSTLIEST_FIRST, inclusive, UINT32_MAX,
                            by != BY_LINE && profile_has_stacks(result->profiles[NEW])};
    SortedRows *sorted = ARENA_NEW(&cached->arena, SortedRows, 1);
    *sorted = rows_sort(&cached->arena, cached->rows[by], order);
    return cached->orders[by][inclusive] = sorted;
}

const PositionIndex *cached_indexes(Cached *cached)
{
    if (!cached->indexes)
        cached->indexes = view_position_indexes(&cached->arena, cached->result);
    return cached->indexes;
}

bool cached_source(Cached *cached, const char *file, SourceText *source)
{
    return source_cache_get(&cached->sources, file, source, &cached->error);
}

StringList cached_warnings(Arena *arena, const Cached *cached)
{
    const Warnings *const sources[] = {&cached->reading->raw.warnings,
                                       &cached->reading->refined[cached->key.mine].warnings,
                                       &cached->warnings};
    StringList all = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const StringList own = warnings_spell(arena, sources[i]);
        for (Id k = 0; k < own.count; k++)
            VECTOR_PUSH(arena, &all, own.items[k]);
    }
    return all;
}
