// What `record` found out about the programs while they were at hand: which inlined calls each
// instruction came from, which text each source file had, and what they were built and linked with.
// A profile keeps it in its annex.
#ifndef CALLSIFT_MODEL_BUILD_H
#define CALLSIFT_MODEL_BUILD_H

#include "callsift/base/sha1.h"
#include "callsift/model/profile.h"

// The lines of an annex are comments to other readers. callsift.5 describes them.
#define ANNEX_MARK "#: "
#define ANNEX_OF_ANY_VERSION "callsift annex "
#define ANNEX_START ANNEX_OF_ANY_VERSION "1"

enum { DEEPEST_SCOPE = 256 };

// One step on the way from a function of the object to an instruction. A caller's id is always
// below those of its callees.
typedef struct {
    Id caller; // the scope that this function was inlined at, or ID_NONE
    NameId function, file, object;
    uint32_t line; // of the call that was inlined; 0 in the last step, whose line the profile has
} InlineScope;

typedef struct {
    uint64_t object, address;
} CodeAddress;

typedef struct {
    Id scope, host;
} CodeOrigin;

// Each is worse than the one before.
typedef enum {
    OBJECT_RESOLVED,
    OBJECT_LACKS_FRAMES, // addr2line could not see all of its inlined calls
    OBJECT_UNRESOLVED,
} ObjectState;

extern const char *const OBJECT_STATE_NAMES[OBJECT_UNRESOLVED + 1];

// All zeros is an empty one.
typedef struct {
    KEY_TABLE(InlineScope) scopes;
    KEY_TABLE(Function) hosts; // as the profile names them, without level or callers
    KEY_TABLE(CodeAddress) addresses;
    VECTOR(CodeOrigin) origins; // by address
    IdList states;              // an ObjectState by the object's name; ID_NONE if it was not tried
} InlinedCalls;

// An object of the system's that ran.
typedef struct {
    uint64_t object, size;
} Library;

typedef struct Build {
    InlinedCalls inlined; // only under KEEP_INSTRUCTIONS
    KEY_TABLE(NameId) sources;
    VECTOR(Sha1) hashes;         // by source, as git names a file's text; empty if that is in doubt
    KEY_TABLE(NameId) compilers; // each with its flags
    KEY_TABLE(Library) libraries;
    bool has_only_own_frames; // as a baseline has, unless it was made for inlined calls
    uint32_t annex_count;
} Build;

static inline Id inlined_calls_state(const InlinedCalls *calls, NameId object)
{
    return object < calls->states.count ? calls->states.items[object] : ID_NONE;
}

// The worst state that an object is given stays.
void inlined_calls_set_state(Arena *arena, InlinedCalls *calls, NameId object, ObjectState state);

// An address that has another scope already shows that two builds were summed, and leaves the
// object unresolved.
void inlined_calls_add(Arena *arena, InlinedCalls *calls, uint64_t address, CodeOrigin origin);

// The scope of an address, or ID_NONE.
Id inlined_calls_find(const InlinedCalls *calls, NameId object, uint64_t address);

// A function's entry among the hosts. The name may be new to `names`, which extend the profile's.
Function function_as_host(Names *names, const Profile *profile, FunctionId id);

void build_add_source(Arena *arena, Build *build, NameId file, Sha1 hash);

// Those of a baseline only tell its chains of inlined calls apart.
static inline bool profile_has_real_addresses(const Profile *profile)
{
    return profile->contents.has_addresses && !profile->origin.suite &&
           !(profile->build && profile->build->has_only_own_frames);
}

// NULL if the profile does not say.
const Sha1 *profile_source_hash(const Profile *profile, Text file);

// Whether the file was edited after it was built, or the summed runs had different texts.
bool profile_doubts_source(const Profile *profile, Text file);

#endif
