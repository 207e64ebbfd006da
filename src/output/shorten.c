#include "callsift/output/shorten.h"

#include "callsift/base/brackets.h"
#include "callsift/base/names.h"
#include "callsift/base/order.h"
#include "callsift/base/path.h"

enum { MOST_MARKS = 6, MOST_DEPTH = 32, SHORT_GROUP = 12, SHORT_NAME = 32, MOST_COMPONENTS = 8 };

// A distinct full name.
typedef struct {
    const char *full, *shown;
    size_t marks[MOST_MARKS]; // offsets at which it differs from names that looked like it
    unsigned mark_count;
    const char *parameters, *copies; // where its own begin; and name_copy_parameters of it
} Entry;

typedef struct {
    Arena *arena, scratch;
    VECTOR(Entry) entries;
    Id *entry_of; // for each string of the list
    Buffer buffer;
} Shortener;

static void collect(Shortener *shortener, const char **strings, uint32_t count)
{
    Names distinct;
    names_init(&distinct, &shortener->scratch);
    IdList entry_of_name = {0};
    shortener->buffer.arena = &shortener->scratch;
    shortener->entry_of = arena_ids(&shortener->scratch, count);
    for (Id i = 0; i < count; i++) {
        // The rows of a long table have the same few files and objects, and often one after
        // another.
        if (i > 0 && strings[i] == strings[i - 1]) {
            shortener->entry_of[i] = shortener->entry_of[i - 1];
            continue;
        }
        Id *entry = id_list_slot(&shortener->scratch, &entry_of_name,
                                 names_add(&distinct, text_of(strings[i])));
        if (*entry == ID_NONE) {
            *entry = shortener->entries.count;
            VECTOR_PUSH(&shortener->scratch, &shortener->entries, (Entry){.full = strings[i]});
        }
        shortener->entry_of[i] = *entry;
    }
}

static void deliver(Shortener *shortener, const char **strings, uint32_t count)
{
    for (Id i = 0; i < count; i++)
        strings[i] = shortener->entries.items[shortener->entry_of[i]].shown;
    arena_free(&shortener->scratch);
}

static int by_shown_then_full(const void *context, Id a, Id b)
{
    const Entry *entries = context;
    const int order = strcmp(entries[a].shown, entries[b].shown);
    return order != 0 ? order : strcmp(entries[a].full, entries[b].full);
}

static void add_mark(Entry *entry, size_t offset)
{
    if (entry->mark_count < MOST_MARKS)
        entry->marks[entry->mark_count++] = offset;
}

// Narrows `ids` down to the entries that look like another, and marks where those differ.
static uint32_t keep_clashes(Shortener *shortener, Id *ids, uint32_t count)
{
    Entry *entries = shortener->entries.items;
    ids_sort(&shortener->scratch, ids, count, by_shown_then_full, entries);
    uint32_t kept = 0;
    bool like_previous = false;
    for (uint32_t i = 0; i < count; i++) {
        Entry *entry = &entries[ids[i]];
        const bool like_next =
            i + 1 < count && string_equal(entry->shown, entries[ids[i + 1]].shown);
        if (like_next) {
            const size_t offset = string_common_prefix(entry->full, entries[ids[i + 1]].full);
            add_mark(entry, offset);
            add_mark(&entries[ids[i + 1]], offset);
        }
        if (like_previous || like_next)
            ids[kept++] = ids[i];
        like_previous = like_next;
    }
    return kept;
}

// Shows each entry in ever more detail until it looks like no other, or else in full.
static void refine(Shortener *shortener, unsigned rounds,
                   const char *(*show)(Shortener *, Entry *, unsigned))
{
    uint32_t count = shortener->entries.count;
    Id *ids = ARENA_NEW(&shortener->scratch, Id, count);
    for (Id i = 0; i < count; i++)
        ids[i] = i;
    for (unsigned round = 0; round <= rounds && count > 0; round++) {
        for (Id i = 0; i < count; i++) {
            Entry *entry = &shortener->entries.items[ids[i]];
            entry->shown = round < rounds ? show(shortener, entry, round) : entry->full;
        }
        count = keep_clashes(shortener, ids, count);
    }
}

static bool has_mark(const Entry *entry, size_t start, size_t end)
{
    for (unsigned i = 0; i < entry->mark_count; i++)
        if (entry->marks[i] >= start && entry->marks[i] <= end)
            return true;
    return false;
}

// Where the argument that starts at `at` ends: at a comma or at the bracket that closes its group.
static size_t argument_end(Text name, size_t at, size_t end, bool stop_at_comma)
{
    for (int depth = 0; (at += strcspn(name.bytes + at, "<>()[]{},o-")) < end;) {
        int nesting;
        const size_t step = brackets_step(name, at, &nesting);
        if (depth == 0 && (nesting < 0 || (stop_at_comma && name.bytes[at] == ',')))
            return at;
        depth += nesting;
        at += step;
    }
    return end;
}

static void add_span(Buffer *buffer, const Entry *entry, Text name, size_t at, size_t end,
                     unsigned depth);

// The inside of a bracket: only the arguments that hold a mark.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH
static void add_arguments(Buffer *buffer, const Entry *entry, Text name, size_t at, size_t end,
                          unsigned depth)
{
    bool elided = false;
    for (size_t start = at; at < end; at++) {
        const size_t stop = argument_end(name, at, end, true);
        const bool shown = depth < MOST_DEPTH && has_mark(entry, at, stop);
        if (at > start && (shown || !elided))
            buffer_add_string(buffer, ",");
        if (shown)
            add_span(buffer, entry, name, at + (name.bytes[at] == ' '), stop, depth + 1);
        else if (!elided)
            buffer_add_string(buffer, ELLIPSIS);
        elided = !shown;
        at = stop;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH
static void add_span(Buffer *buffer, const Entry *entry, Text name, size_t at, size_t end,
                     unsigned depth)
{
    for (const size_t start = at; at < end;) {
        // Only these bytes can start a bracket, an operator's name or noise.
        const size_t plain = strcspn(name.bytes + at, "<([{o_");
        buffer_add(buffer, (Text){name.bytes + at, MIN(plain, end - at)});
        if ((at += plain) >= end)
            break;
        const size_t noise = qualified_noise_length(text_from(name, at));
        if (noise > 0 && !has_mark(entry, at, at + noise - 1)) {
            at += noise;
            continue;
        }
        int nesting;
        const size_t step = brackets_step(name, at, &nesting);
        buffer_add(buffer, (Text){name.bytes + at, step});
        at += step;
        if (nesting <= 0)
            continue;
        // A bracket that starts a name, as in "<T as Trait>::f" or "{lambda()#2}", is that name.
        const bool is_name = at == start + 1 || text_starts_with(text_from(name, at), "impl ") ||
                             !strchr("<(", name.bytes[at - 1]) || noise > 0;
        const size_t close = argument_end(name, at, end, false);
        if (!is_name && close - at > SHORT_GROUP) {
            const bool is_copy = depth == 0 && entry->copies &&
                                 name.bytes + at - 1 == entry->parameters &&
                                 !has_mark(entry, at, close);
            if (is_copy)
                buffer_add(buffer, (Text){entry->copies + 1, strlen(entry->copies) - 2});
            else
                add_arguments(buffer, entry, name, at, close, depth);
            at = close;
        }
    }
}

static const char *show_name(Shortener *shortener, Entry *entry, unsigned round)
{
    (void)round; // the marks of earlier rounds say what to show
    const Text name = text_of(entry->full);
    if (text_starts_with(name, "0x00") && strspn(name.bytes + 2, "0") + 2 < name.length)
        return arena_printf(shortener->arena, "0x%s", name.bytes + 2 + strspn(name.bytes + 2, "0"));
    const char *with_module = name_with_module(shortener->arena, entry->full);
    if (name.length <= SHORT_NAME || with_module != entry->full)
        return with_module;
    const size_t start = (size_t)(brackets_stem(name).bytes - name.bytes);
    // Names that differ in the return type mostly differ in the arguments too, but not always.
    const bool needs_start = start > 0 && has_mark(entry, 0, start - 1);
    const QualifiedName parsed = qualified_parse(name);
    entry->parameters = parsed.scopes[parsed.count - 1].parameters.bytes;
    entry->copies = name_copy_parameters(&parsed);
    const Text suffix = parsed.suffix;
    const size_t clone_start = name.length - suffix.length;
    const bool drops_clone = text_starts_with(suffix, " [clone ") &&
                             !text_find(suffix, INLINED_SUFFIX) &&
                             !has_mark(entry, clone_start, name.length);
    Buffer *buffer = &shortener->buffer;
    buffer->length = 0;
    add_span(buffer, entry, name, needs_start ? 0 : start, drops_clone ? clone_start : name.length,
             0);
    // Otherwise it would be the very name of the function that it is a clone of.
    if (drops_clone && !text_find(buffer_text(buffer), ELLIPSIS))
        buffer_add_string(buffer, ELLIPSIS);
    return text_copy(shortener->arena, buffer_text(buffer));
}

void shorten_names(Arena *arena, const char **names, uint32_t count)
{
    Shortener shortener = {.arena = arena};
    collect(&shortener, names, count);
    refine(&shortener, 1 + MOST_MARKS / 2, show_name);
    deliver(&shortener, names, count);
}

static const char *show_path(Shortener *shortener, Entry *entry, unsigned round)
{
    (void)shortener;
    return path_tail(text_of(entry->full), round + 1).bytes;
}

void shorten_paths(Arena *arena, const char **paths, uint32_t count)
{
    Shortener shortener = {.arena = arena};
    collect(&shortener, paths, count);
    refine(&shortener, MOST_COMPONENTS, show_path);
    deliver(&shortener, paths, count);
}
