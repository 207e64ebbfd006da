#include "mend.h"

#include "callsift/analysis/libraries.h"
#include "callsift/base/path.h"

typedef struct {
    Arena *arena;
    Names *names;
    const Sighting *seen;
    SourceChains *chains;
    uint32_t count; // of the addresses
} Mending;

static NameId name_after_file(const Mending *mending, NameId file)
{
    const char *base = path_base(names_string(mending->names, file));
    return names_add(mending->names, text_of(arena_printf(mending->arena, "(code of %s)", base)));
}

// ---- Names

// Where an inlined function with no linkage name begins at its host's first instruction, GNU
// addr2line gives it the host's name. Other answers have the right name for that line, or for that
// call.
typedef struct {
    KEY_TABLE(SourceFrame) keys; // a place; or, with the callee's file as its function, a call
    IdList names;
} NameMemory;

static bool has_hosts_name(const Mending *mending, Id address)
{
    const Id *starts = mending->chains->starts.items;
    const SourceFrame *frames = mending->chains->frames.items;
    const NameId name = frames[starts[address]].function;
    return starts[address + 1] - starts[address] > 1 &&
           (name == frames[starts[address + 1] - 1].function ||
            name == mending->seen[address].host.name);
}

static Id *recall(Arena *arena, NameMemory *memory, const SourceFrame *frame, bool by_call)
{
    const SourceFrame key = by_call ? (SourceFrame){frame->file, frame[1].file, frame[1].line}
                                    : (SourceFrame){ID_NONE, frame->file, frame->line};
    return id_list_slot(arena, &memory->names, KEY_TABLE_ADD(arena, &memory->keys, &key));
}

static void mend_names(const Mending *mending)
{
    Arena *arena = mending->arena;
    const Id *starts = mending->chains->starts.items;
    SourceFrame *frames = mending->chains->frames.items;
    NameMemory memory = {.names = {0}};
    for (Id i = 0; i < mending->count; i++)
        for (Id at = starts[i] + has_hosts_name(mending, i); at < starts[i + 1]; at++)
            for (int by_call = 0; by_call <= (at + 1 < starts[i + 1]); by_call++)
                *recall(arena, &memory, &frames[at], by_call) = frames[at].function;
    for (Id i = 0; i < mending->count; i++) {
        if (!has_hosts_name(mending, i))
            continue;
        SourceFrame *frame = &frames[starts[i]];
        NameId name = *recall(arena, &memory, frame, false);
        if (name == ID_NONE)
            name = *recall(arena, &memory, frame, true);
        frame->function = name != ID_NONE ? name : name_after_file(mending, frame->file);
    }
}

// ---- Missing frames

static bool is_users(const Mending *mending, IdList *known, NameId file)
{
    Id *owner = id_list_slot(mending->arena, known, file);
    if (*owner == ID_NONE)
        *owner =
            file > NAME_UNKNOWN && source_owner(names_text(mending->names, file)) == SOURCE_OF_USER;
    return *owner;
}

// An inlined template may lack its namespace, but then most have a name that C++ reserves.
static bool has_librarys_name(const Mending *mending, const SourceFrame *frame)
{
    const char *name = names_string(mending->names, frame->function);
    return (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'))) ||
           function_has_standard_name(mending->names,
                                      &(Function){frame->function, frame->file, NAME_EMPTY});
}

// A line of the user's in std::sort came there by a call that addr2line has not told of. It gets a
// frame of its own, or std::sort would pass for the user's.
static void add_missing_frames(const Mending *mending)
{
    Arena *arena = mending->arena;
    SourceChains *chains = mending->chains;
    const SourceChains old = *chains;
    IdList users = {0}, library_files = {0}; // by file, and by function
    for (Id i = 0; i < old.frames.count; i++) {
        const SourceFrame frame = old.frames.items[i];
        if (frame.file > NAME_UNKNOWN && !is_users(mending, &users, frame.file))
            *id_list_slot(arena, &library_files, frame.function) = frame.file;
    }
    *chains = (SourceChains){.is_from_gnu = old.is_from_gnu, old.lacks_frames};
    for (Id i = 0; i < mending->count; i++) {
        SourceFrame *last = &old.frames.items[old.starts.items[i]];
        const NameId library_file = *id_list_slot(arena, &library_files, last->function);
        VECTOR_PUSH(arena, &chains->starts, chains->frames.count);
        if (library_file != ID_NONE && is_users(mending, &users, last->file) &&
            has_librarys_name(mending, last)) {
            VECTOR_PUSH(
                arena, &chains->frames,
                (SourceFrame){name_after_file(mending, last->file), last->file, last->line});
            *last = (SourceFrame){last->function, library_file, 0};
        }
        for (Id at = old.starts.items[i]; at < old.starts.items[i + 1]; at++)
            VECTOR_PUSH(arena, &chains->frames, old.frames.items[at]);
    }
    VECTOR_PUSH(arena, &chains->starts, chains->frames.count);
}

void chains_mend(Arena *arena, Names *names, const Sighting *seen, SourceChains *chains)
{
    const Mending mending = {arena, names, seen, chains, chains->starts.count - 1};
    // Under DWARF 5, GNU's takes the first file of the line table for the one that was compiled.
    // Valgrind keeps the last file where the next instruction has the same line in another.
    for (Id i = 0; i < mending.count; i++) {
        NameId *file = &chains->frames.items[chains->starts.items[i]].file;
        if (chains->is_from_gnu || *file <= NAME_UNKNOWN ||
            string_equal(path_base(names_string(names, *file)),
                         path_base(names_string(names, seen[i].file))))
            *file = seen[i].file;
    }
    if (chains->is_from_gnu)
        mend_names(&mending);
    add_missing_frames(&mending);
}
