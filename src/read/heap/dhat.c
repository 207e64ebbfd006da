// DHAT's JSON, from Valgrind or from Rust's dhat crate: "program points", each a stack with its
// counts, and then the table of the frames that their stacks refer to. Members may be in any order.
#include "json.h"
#include "stacks.h"

enum { FILE_VERSION = 2 };

// The members of a program point. Those of the heap's lifetimes and accesses are not in every file.
// A point's own maximum is left out: those of different points are of different times.
static const char *const POINT_KEYS[] = {"tb", "tbk", "gb", "gbk", "eb", "ebk", "rb", "wb", "fs"};
enum { WITH_TOTALS = 2, WITH_LIFETIMES = 6, WITH_ACCESSES = 8, POINT_FRAMES = 8 };

static const char *const HEAP_EVENTS[] = {"totB", "totBk", "peakB", "peakBk",
                                          "curB", "curBk", "readB", "writeB"};

typedef struct {
    const char *name;
    const char *events; // NULL for those of a heap
    bool has_allocators;
} Mode;

static const Mode MODES[] = {
    {"heap", NULL, true},
    {"rust-heap", NULL, true},
    {"copy", "copyB copyBk", true},
    {"ad-hoc", "Units Events", false},
    {"rust-ad-hoc", "Units Events", true}, // its stacks end in dhat::ad_hoc_event
};

typedef enum {
    KEY_VERSION,
    KEY_MODE,
    KEY_LIFETIMES,
    KEY_ACCESSES,
    KEY_POINTS,
    KEY_FRAMES,
    KEY_COMMAND, // this and the next may be missing
    KEY_PROCESS,
    KEY_OTHER,
} Key;

static const char *const KEYS[] = {
    "dhatFileVersion", "mode", "bklt", "bkacc", "pps", "ftbl", "cmd", "pid"};

typedef struct {
    Loader *loader;
    Json json;
    unsigned keys;       // a bit for each that the file has
    unsigned point_keys; // and for each that all its points have
    Cost version;
    const char *mode;
    bool has_lifetimes, has_accesses;
    Part part;
    HeapStacks stacks;
    HeapStackList points;
} DhatReader;

// The index of the key, or `count`. Sets its bit in *seen.
static unsigned find_key(Json *json, Text key, const char *const *keys, unsigned count,
                         unsigned *seen)
{
    for (unsigned i = 0; i < count; i++) {
        if (!text_is(key, keys[i]))
            continue;
        if (*seen & 1U << i)
            json_reject(json, "an object of its JSON has a member twice");
        *seen |= 1U << i;
        return i;
    }
    return count;
}

static bool has_first(unsigned keys, unsigned count)
{
    return (~keys & ((1U << count) - 1)) == 0;
}

static Id read_stack(DhatReader *reader)
{
    Json *json = &reader->json;
    Id link = ID_NONE;
    for (json_open(json, '['); json_next_item(json);) {
        const Cost frame = json_count(json);
        link = stacks_link(reader->loader, &reader->stacks, (Id)MIN(frame, ID_NONE), link);
    }
    return link;
}

static void read_point(DhatReader *reader)
{
    Json *json = &reader->json;
    HeapStack point = {ID_NONE};
    unsigned seen = 0;
    Text key;
    for (json_open(json, '{'); json_next_member(json, &key);) {
        const unsigned index = find_key(json, key, POINT_KEYS, COUNT_OF(POINT_KEYS), &seen);
        if (index < POINT_FRAMES)
            point.counts[index] = json_count(json);
        else if (index == POINT_FRAMES)
            point.outermost = read_stack(reader);
        else
            json_skip(json);
    }
    if (json->in.problem)
        return;
    reader->point_keys &= seen;
    VECTOR_PUSH(&reader->loader->arena, &reader->points, point);
}

static NameId rename_path(Loader *loader, NameId name)
{
    const Text path = names_text(&loader->profile->names, name);
    Renamer *rename = loader->options->renaming.path;
    return rename && text_starts_with(path, "/") ? loader_rename(loader, rename, path) : name;
}

static void read_frames(DhatReader *reader)
{
    Loader *loader = reader->loader;
    Json *json = &reader->json;
    for (json_open(json, '['); json_next_item(json);) {
        const Text text = json_string(json);
        if (json->in.problem)
            continue;
        HeapFrame frame = frame_parse(&loader->profile->names, text);
        frame.function.file = rename_path(loader, frame.function.file);
        frame.function.object = rename_path(loader, frame.function.object);
        VECTOR_PUSH(&loader->arena, &reader->stacks.frames, frame);
    }
}

static void read_member(DhatReader *reader, Key key)
{
    Loader *loader = reader->loader;
    Json *json = &reader->json;
    switch (key) {
    case KEY_VERSION:
        reader->version = json_count(json);
        break;
    case KEY_MODE:
        reader->mode = text_copy(&loader->arena, json_string(json));
        break;
    case KEY_LIFETIMES:
        reader->has_lifetimes = json_flag(json);
        break;
    case KEY_ACCESSES:
        reader->has_accesses = json_flag(json);
        break;
    case KEY_POINTS:
        for (json_open(json, '['); json_next_item(json);)
            read_point(reader);
        break;
    case KEY_FRAMES:
        read_frames(reader);
        break;
    case KEY_COMMAND:
        reader->part.command =
            loader_rename(loader, loader->options->renaming.command, text_trim(json_string(json)));
        break;
    case KEY_PROCESS:
        reader->part.key.process = (uint64_t)json_count(json);
        break;
    case KEY_OTHER:
        json_skip(json);
        break;
    }
}

// How many of the points' counts the file promises.
static unsigned promised_counts(const DhatReader *reader)
{
    if (!reader->has_lifetimes)
        return WITH_TOTALS;
    return reader->has_accesses ? WITH_ACCESSES : WITH_LIFETIMES;
}

// Frames that the table lacks become unknown, for the user who asks to go past damage.
static void check_members(DhatReader *reader)
{
    Json *json = &reader->json;
    HeapStacks *stacks = &reader->stacks;
    if (!has_first(reader->keys, KEY_COMMAND))
        json_reject(json, "one of \"mode\", \"bklt\", \"bkacc\", \"pps\" and \"ftbl\" is missing");
    if (!has_first(reader->point_keys, promised_counts(reader)) ||
        !(reader->point_keys & 1U << POINT_FRAMES))
        json_reject(json, "a program point lacks a count or its stack");
    const Id unknown = stacks->frames.count;
    VECTOR_PUSH(&reader->loader->arena, &stacks->frames,
                (HeapFrame){{NAME_UNKNOWN, NAME_UNKNOWN, NAME_EMPTY}});
    for (Id i = 0; i < stacks->links.count; i++) {
        if (stacks->links.items[i].frame >= unknown) {
            stacks->links.items[i].frame = unknown;
            json_reject(json, "a stack has a frame that is not in the table");
        }
    }
}

static bool check_whole(DhatReader *reader)
{
    Loader *loader = reader->loader;
    const Json *json = &reader->json;
    if (json->in.over_limit)
        return loader_fail(loader, "%s", json->in.problem);
    if (reader->version != 0 && reader->version != FILE_VERSION)
        return FAIL(loader->error,
                    "%s: not version %d of DHAT's format, which Valgrind writes since 3.17",
                    loader->path, FILE_VERSION);
    if (!loader_end_input(loader))
        return false;
    check_members(reader);
    return !json->in.problem || loader->damaged || loader_damage(loader, "%s", json->in.problem);
}

static bool add_part(DhatReader *reader, const Mode *mode)
{
    Loader *loader = reader->loader;
    Buffer heap_events = {.arena = &loader->arena};
    for (unsigned i = 0; i < promised_counts(reader); i++)
        buffer_add_item(&heap_events, " ", HEAP_EVENTS[i]);
    stacks_find_functions(loader, &reader->stacks, mode->has_allocators);
    return heap_set_columns(loader,
                            mode->events ? mode->events : buffer_text(&heap_events).bytes) &&
           stacks_add_part(loader, &reader->stacks, &reader->points, FILE_DHAT, reader->part, NULL);
}

bool dhat_read(Loader *loader)
{
    DhatReader reader = {loader, json_start(loader), .point_keys = ~0U, .mode = "",
                         .part = part_numbered(1)};
    Json *json = &reader.json;
    Text key;
    for (json_open(json, '{'); json_next_member(json, &key);)
        read_member(&reader, (Key)find_key(json, key, KEYS, KEY_OTHER, &reader.keys));
    json_finish(json);
    if (!check_whole(&reader))
        return false;
    for (size_t i = 0; i < COUNT_OF(MODES); i++)
        if (string_equal(reader.mode, MODES[i].name))
            return add_part(&reader, &MODES[i]);
    return FAIL(loader->error, "%s: an unknown mode of DHAT: '%.*s'", loader->path,
                TEXT_QUOTED(text_of(reader.mode)));
}
