// The one model that every reader fills and every command reads: the sum of some profiles.
//
// Functions here are as the profile names them, so f, f'2 and f'main may be three. Each cost table
// has a row for each entry of the table before it, and a column for each event.
//
// Only the readers and symbols/ change a profile. Once it is loaded, everything else takes it as
// const.
#ifndef CALLSIFT_MODEL_PROFILE_H
#define CALLSIFT_MODEL_PROFILE_H

#include "callsift/base/error.h"
#include "callsift/base/names.h"
#include "callsift/base/number.h"
#include "callsift/base/owned_table.h"
#include "callsift/model/stacks.h"

typedef Id EventId;
typedef Id FunctionId;
typedef Id FragmentId;

// The two profiles of a comparison. One that stands alone is the new one.
enum { OLD, NEW, SIDES };

// What to store beyond the self cost of each function. To keep less saves time and memory, and
// to keep more than a question needs never changes its answer.
typedef enum {
    KEEP_FRAGMENTS = 1 << 0, // inlined code stays apart from its function's own
    KEEP_CALLS = 1 << 1,
    KEEP_CALL_LINES = 1 << 2,   // calls from different lines stay apart
    KEEP_LINES = 1 << 3,        // self costs by line
    KEEP_INSTRUCTIONS = 1 << 4, // addresses beside the lines, jumps, and where calls go
    KEEP_PARTS = 1 << 5,
    KEEP_LABELS = 1 << 6, // which files have dumps of which label
    // Self costs by line, whichever function they are in. KEEP_LINES has more, and takes
    // precedence.
    KEEP_FILE_LINES = 1 << 7,
    // Callgrind's f'main stays apart from f; or only if the user asked Valgrind for such names.
    KEEP_CALLERS = 1 << 8,
    KEEP_ASKED_CALLERS = 1 << 9,

    KEEP_ANY_LINES = KEEP_CALL_LINES | KEEP_LINES | KEEP_FILE_LINES,
    KEEP_SOURCE = KEEP_FRAGMENTS | KEEP_CALLS | KEEP_CALL_LINES | KEEP_LINES,
    KEEP_EVERYTHING = KEEP_SOURCE | KEEP_INSTRUCTIONS | KEEP_PARTS | KEEP_LABELS | KEEP_CALLERS,
} Keep;

typedef struct {
    NameId name;
    // The sums of the positive and of the negative self costs. Readers check that both fit, so
    // no sum of self costs can overflow later.
    Cost gains, losses;
    Cost stated;      // the total by the files' own account, never below gains + losses
    uint64_t parts;   // how many of the summed parts recorded it
    bool partial;     // not all of them did
    bool self_only;   // the costs of calls do not include it
    Cost in_programs; // the part of the total that other programs than the first spent
} Event;

// "event: NAME = FORMULA : LONG NAME"
typedef struct {
    NameId formula, long_name;
    NameId other_unit; // the long name in a later file that counts in another unit
} EventDefinition;

typedef struct {
    NameId name, file, object;
} Function;

typedef struct {
    FragmentId own;     // the fragment of its own file; ID_NONE for a function that is only called
    uint32_t last_seen; // of two functions, the one whose costs came last has the higher
} FunctionBody;

// What symbols/ has found out about a function.
typedef enum {
    MARK_INLINED = 1 << 0,    // it is one copy of a function that was inlined; several may be equal
    MARK_NESTED = 1 << 1,     // and lies in another copy of itself
    MARK_UNLEVELLED = 1 << 2, // it may run inside itself although its name has no level
    MARK_OWN = 1 << 3,        // the debug information says that it is the user's
    MARK_FOREIGN = 1 << 4,    // or that it is not
} Mark;

// The part of a function that comes from one source file.
typedef struct {
    FunctionId function;
    NameId file;
} Fragment;

// Either is 0 where unknown or not kept.
typedef struct {
    uint64_t line, address;
} Position;

typedef struct {
    FragmentId caller;
    FunctionId callee;
    Position position;
} Call;

typedef struct {
    FragmentId fragment; // ID_NONE under KEEP_FILE_LINES
    NameId file;         // the fragment's
    Position position;
} Place;

typedef struct {
    FragmentId fragment;
    uint32_t conditional;
    Position from, to;
} Jump;

typedef struct {
    Cost executed, taken;
} JumpCounts;

#define NOT_RECORDED UINT64_MAX

typedef struct {
    uint64_t number;
    uint64_t process, thread; // or NOT_RECORDED
} PartKey;

// One dump of one thread. A name that the file does not give is NAME_EMPTY.
typedef struct {
    PartKey key;
    NameId label, thread_name, command;
} Part;

static inline Part part_numbered(uint64_t number)
{
    return (Part){{number, NOT_RECORDED, NOT_RECORDED}, NAME_EMPTY, NAME_EMPTY, NAME_EMPTY};
}

typedef struct {
    uint64_t number;
    NameId label, path;
} LabelFile;

typedef struct {
    uint64_t start, end;
} ByteRange;

// What it takes to read one dump of a file that has several.
typedef struct {
    uint64_t number;
    NameId label, path;
    ByteRange head, annex,
        body; // the head is that of its run; the annex is empty if the body has it
} DumpBytes;

// What one function spends in one part.
typedef struct {
    Id part;
    FunctionId function;
} PartShare;

// One moment of a heap profile.
typedef struct {
    uint64_t number;
    Cost time, heap, extra, stacks;
    const char *kind; // "empty", "detailed" or "peak"
} Snapshot;

// What follows from the format that a profile came in.
typedef struct {
    bool has_stacks;        // whole stacks are recorded, and calls are not counted
    bool lacks_calls;       // neither is recorded, so inclusive costs are unknown
    bool calls_are_samples; // so their numbers are unknown, though their costs are not
    bool is_heap;           // it measures memory, so a total of zero is a result and not a slip
    bool plain_names;       // apostrophes in names mean nothing
    bool files_of_lines; // a function is named under the file of each line, even of an inlined one
} FormatTraits;

// How much of a Callgrind run a profile holds.
typedef struct {
    const char *what; // such as "dump 2" or "threads 1, 3"; NULL for all of it
    bool is_chosen;   // by number or label. Whoever names only the last dump's file means the run.
} RunSubset;

// In a sum, a subset that nobody chose must not be forgotten.
static inline void run_subset_add(RunSubset *sum, RunSubset subset)
{
    if (!sum->what || (sum->is_chosen && !subset.is_chosen))
        *sum = subset;
}

enum { PERIODS_VARY = -1 };

// What `record` did about the programs that the first one started.
typedef enum { CHILDREN_UNKNOWN, CHILDREN_FOLLOWED, CHILDREN_LEFT_OUT } Children;

// Where the numbers come from, as the files' headers say. Strings are the first that any part gave,
// or NULL.
typedef struct {
    const char *path, *creator, *command, *time_unit;
    const char *recorder;    // the creator before any merge
    const char *suite;       // the name of the suite file that this is a baseline of
    const char *snapshot;    // which moment of a heap this is
    StringList descriptions; // "Type: value"
    uint32_t file_count;
    uint64_t merged_parts; // how many of the parts merge wrote
    uint64_t part_count;
    const char *pid, *part, *thread; // NULL also where parts differ
} Origin;

// What the producer's options put into the files.
typedef struct {
    bool has_addresses, has_jumps;
    bool lacks_lines_of_contexts; // of g'f, since only those of f were asked for
    uint32_t recorded_callers;    // how many names list, if that was `record`'s doing; or else 0
    bool levels_marked;           // nested activations are named f'2
    bool total_is_calculated;     // a part stated none
    Cost sample_period;           // what every sample weighs; 0 if there are none, or PERIODS_VARY
} Contents;

// How the costs relate to those of the whole run.
typedef struct {
    const char *incomplete; // why they may be less, or NULL
    const char *overcount;  // why they may be more, as when a forked child repeats some; or NULL
    RunSubset subset;
    Children children;
    bool is_unbroken; // it is known that nothing zeroed the counts or switched instrumentation off
    bool labels_lack_threads; // some dump has only one of the threads that were running
} Coverage;

typedef struct {
    Arena arena;
    unsigned keep;
    Names names;
    FormatTraits traits;
    Origin origin;
    Contents contents;
    Coverage coverage;
    struct Build *build; // NULL unless every file has an annex

    VECTOR(Event) events;
    EventId default_event; // the one that people want when they name none
    KEY_TABLE(NameId) defined_events;
    VECTOR(EventDefinition) definitions;

    KEY_TABLE(Function) functions;
    VECTOR(FunctionBody) bodies;
    IdList first_function; // by name: most names have one function, which then needs no hashing
    uint32_t bodies_seen;
    VECTOR(uint8_t) marks; // by function; or empty
    bool has_inlined;      // some function is marked so

    OWNED_TABLE(Fragment) fragments;
    CostTable self;

    OWNED_TABLE(Call) calls;
    CostTable call_costs;
    VECTOR(Cost) call_counts; // their sum fits in a Cost
    VECTOR(Position) call_targets;
    KEY_TABLE(NameId) lossy_callers; // the functions that make a call whose cost was lost

    OWNED_TABLE(Place) places;
    CostTable place_costs;

    OWNED_TABLE(Jump) jumps;
    VECTOR(JumpCounts) jump_counts;

    KEY_TABLE(PartKey) part_keys;
    VECTOR(Part) parts;
    CostTable part_costs;
    KEY_TABLE(PartShare) part_shares;
    CostTable part_share_costs;
    KEY_TABLE(LabelFile) label_files;
    VECTOR(DumpBytes) dump_bytes; // of the files that can be read in pieces
    VECTOR(Snapshot) snapshots;

    StackTree stacks; // empty unless the format has stacks
} Profile;

// A profile points into itself, so it must not be copied afterwards.
void profile_init(Profile *profile, unsigned keep);
void profile_free(Profile *profile);

// Makes a profile that has the tables of another, which must outlive it, and can be refined.
void profile_share(Profile *profile, const Profile *original);

// Gives back the memory that only adding takes. To add more, the tables must first be emptied.
void profile_seal(Profile *profile);

// Adds blank columns to every cost table, up to the number of events.
void profile_widen(Profile *profile);

// These return the id of what they are given, adding it if it is new. Those that are inline run for
// nearly every line of a profile.
FragmentId profile_add_fragment(Profile *profile, FunctionId function, NameId file);
Id profile_add_jump(Profile *profile, const Jump *jump);
FunctionId profile_add_rare_function(Profile *profile, Function function);

static ALWAYS_INLINE FunctionId profile_add_function(Profile *profile, Function function)
{
    const IdList *firsts = &profile->first_function;
    const FunctionId id = function.name < firsts->count ? firsts->items[function.name] : ID_NONE;
    return id != ID_NONE && profile->functions.items[id].file == function.file &&
                   profile->functions.items[id].object == function.object
               ? id
               : profile_add_rare_function(profile, function);
}

static ALWAYS_INLINE Id profile_add_call(Profile *profile, const Call *call)
{
    Arena *arena = &profile->arena;
    const Id id = OWNED_TABLE_ADD(arena, &profile->calls,
                                  profile->fragments.items[call->caller].function, call);
    if (id == profile->call_counts.count) {
        VECTOR_PUSH(arena, &profile->call_counts, 0);
        cost_table_reach(arena, &profile->call_costs, id);
        if (profile->keep & KEEP_INSTRUCTIONS)
            VECTOR_PUSH(arena, &profile->call_targets, (Position){0, 0});
    }
    return id;
}

static ALWAYS_INLINE Id profile_add_place(Profile *profile, const Place *place)
{
    const Id owner = place->fragment == ID_NONE
                         ? place->file
                         : profile->fragments.items[place->fragment].function;
    const Id id = OWNED_TABLE_ADD(&profile->arena, &profile->places, owner, place);
    cost_table_reach(&profile->arena, &profile->place_costs, id);
    return id;
}

// Adds a function even if there is an equal one.
FunctionId profile_add_twin(Profile *profile, Function function);

// ID_NONE if there is no such function.
FunctionId profile_find_function(const Profile *profile, Function function);

static inline const char *profile_string(const Profile *profile, NameId name)
{
    return names_string(&profile->names, name);
}

static inline unsigned profile_marks(const Profile *profile, FunctionId function)
{
    return function < profile->marks.count ? profile->marks.items[function] : 0;
}

static inline FunctionId profile_owner(const Profile *profile, FragmentId fragment)
{
    return profile->fragments.items[fragment].function;
}

static inline FunctionId profile_caller(const Profile *profile, const Call *call)
{
    return profile_owner(profile, call->caller);
}

static inline bool profile_has_stacks(const Profile *profile)
{
    return profile->traits.has_stacks;
}

static inline bool profile_counts_calls(const Profile *profile)
{
    return !profile->traits.has_stacks && !profile->traits.lacks_calls &&
           !profile->traits.calls_are_samples;
}

// What holds for every cost in it.
static inline Bound profile_bound(const Profile *profile)
{
    return profile->coverage.overcount ? UPPER_BOUND : EXACT;
}

// Notes why the costs may be more than the run's, and warns of it.
void profile_note_overcount(Profile *profile, const char *reason, Warnings *warnings);

// Orders by name, then file, then object.
int function_compare(const Names *names, const Function *a, const Function *b);
int position_compare(Position a, Position b);

#endif
