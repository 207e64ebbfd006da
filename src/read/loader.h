// What all readers share: diagnostics, the matching of events by name, parts, and stacks.
#ifndef CALLSIFT_READ_LOADER_H
#define CALLSIFT_READ_LOADER_H

#include "callsift/model/events.h"
#include "callsift/read/load.h"
#include "formats.h"
#include "processes.h"
#include "queue.h"

typedef struct {
    FunctionId function;
    NameId file;
    uint64_t line;
} StackEntry;

// The self costs in one column of the part being read. Gains and losses go on from the profile's,
// to catch overflow.
typedef struct {
    Cost gains, losses;
    Cost before; // their sum when the part began
} ColumnSum;

// What loader_wants_lines has answered, by NameId.
typedef struct {
    IdList files, functions;
} WantedCache;

struct Loader {
    Profile *profile;
    const LoadOptions *options;
    Warnings *warnings;
    Error *error;
    Arena arena;
    FileQueue queue;
    Processes processes;
    WantedCache wanted;

    // Only for the reader of Callgrind's format
    struct CallgrindTools *callgrind; // what it keeps from file to file, or NULL
    bool saw_stale_object;
    bool lacks_names; // an excerpt uses an id that another part of its file defines
    bool has_own_parts, has_other_parts; // written by callsift, or not
    bool lacks_annex;                    // some file has none, and may be of another build
    char *time_range; // the description that spans all parts, rewritten as they come
    Cost all_calls;   // checked, so that no sum of call counts can overflow later

    // The file being read
    Input *input;
    const char *path; // what messages call it; input->path is where it is
    uint64_t line;    // the last one read, counted from 1
    uint64_t bytes_read;
    bool damaged;

    // The part being read, by its own columns
    Part part;
    Id part_id;    // under KEEP_PARTS
    bool selected; // if not, it is checked but not summed
    uint32_t width;
    NameId column_names[MAX_EVENTS];
    EventId events[MAX_EVENTS];
    ColumnSum sums[MAX_EVENTS];

    VECTOR(StackEntry) stack; // outermost first
};

// These name the file and line. loader_fail always returns false. loader_damage returns true,
// after a warning, if the user asked to go past damage.
PRINTF_LIKE(2, 3) bool loader_fail(Loader *loader, const char *format, ...);
PRINTF_LIKE(2, 3) bool loader_damage(Loader *loader, const char *format, ...);
bool loader_overflow(Loader *loader);

// Keeps gates from taking the profile as a whole run's. `what` ends a sentence that begins "the
// profile is", and must outlive the profile.
void loader_doubt(const Loader *loader, const char *what);

// Notes that the run was not over when it was written.
void loader_unfinished(Loader *loader, const char *path, const char *evidence);

// The name that one of the options' renamers makes of the text. It may be NULL.
NameId loader_rename(Loader *loader, Renamer *rename, Text text);

// Whether the options ask for the lines that a function has in a file.
bool loader_wants_lines(Loader *loader, NameId file, NameId function);

size_t loader_chunk_size(const Loader *loader);
void loader_advance(Loader *loader, size_t bytes);

// Fills input->unread, with input_read or input_read_bytes.
bool loader_refill(Loader *loader, bool (*read)(Input *, Buffer *, size_t));

// For readers that go line by line. When it returns false, call loader_end_input.
bool loader_next_line(Loader *loader, Text *line);

// Reports why the input ended, unless it simply did.
bool loader_end_input(Loader *loader);

// Takes the names of the next part's columns from a blank-separated list.
bool loader_set_columns(Loader *loader, Text names);

// Starts a part, and sets loader->selected. The profile then has a column for each event.
bool loader_begin_part(Loader *loader, FileFormat format, Part part);

// Gives the profile the traits of a format. loader_begin_part does this.
void loader_adopt_format(Loader *loader, FileFormat format);

// The self cost of the part so far.
Cost loader_part_sum(const Loader *loader, uint32_t column);

// `stated` is the part's own account of its total, COST_ABSENT where it gives none, or NULL.
bool loader_end_part(Loader *loader, const Cost *stated);

// Accounts for self cost. Call it before adding the same counts to any row.
static inline bool loader_count(Loader *loader, const Cost *counts, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        if (UNLIKELY(!cost_add(counts[i] >= 0 ? &loader->sums[i].gains : &loader->sums[i].losses,
                               counts[i])))
            return loader_overflow(loader);
    return true;
}

// Adds counts in the file's order to a row in the profile's; false on overflow.
static inline bool loader_add(const Loader *loader, Cost *row, const Cost *counts, uint32_t width)
{
    bool fits = true;
    for (uint32_t i = 0; i < width; i++)
        fits &= cost_add(&row[loader->events[i]], counts[i]);
    return fits;
}

// Under KEEP_LINES or KEEP_FILE_LINES, call this for all self cost whose lines are wanted.
static ALWAYS_INLINE void loader_add_place(Loader *loader, Place place, const Cost *counts,
                                           uint32_t width)
{
    Profile *profile = loader->profile;
    if (!(profile->keep & KEEP_LINES))
        place.fragment = ID_NONE;
    const Id id = profile_add_place(profile, &place);
    loader_add(loader, cost_row(&profile->place_costs, id), counts, width);
}

// Under KEEP_PARTS, call this for all self cost that is summed.
void loader_add_share(Loader *loader, FunctionId function, const Cost *counts, uint32_t width);

// Takes the weight of a sample, or PERIODS_VARY.
void loader_note_period(Loader *loader, Cost period);

void loader_push_frame(Loader *loader, Function function, uint64_t line);

// Charges counts to loader->stack, which must not be empty: as self cost, as calls and as a stack.
bool loader_add_stack(Loader *loader, const Cost *counts, uint32_t width);

#endif
