// The state of the second stage of reading Callgrind's format, in which tokens go into the model.
#ifndef CALLSIFT_READ_CALLGRIND_READER_H
#define CALLSIFT_READ_CALLGRIND_READER_H

#include "aliases.h"
#include "annex.h"
#include "dumps.h"
#include "pipeline.h"

typedef struct {
    Loader *loader;
    Profile *profile;
    Parts parts;
    Annex annex;
    DumpFinder dumps; // under KEEP_LABELS
    Aliases *objects, *files, *functions;
    Buffer expansion;
    uint64_t expanded_bytes;
    const Chunk *chunk;

    // Where costs go. The ids are looked up when the first cost needs them.
    NameId object, file, inlined_file;
    bool has_file; // some producers write only fi=
    Function function;
    FunctionId function_id;
    FragmentId fragment;
    unsigned keep; // the profile's Keep flags, less the lines if these are not wanted
    bool ready;    // the part has begun, and `fragment` is valid if the part is selected
    Position position;

    // What holds for the next cost line only. ID_NONE stands for the default.
    Function callee;
    TokenKind transfer; // TOKEN_COSTS if there is none
    Cost transfer_counts[2];
    Position target;

    FunctionId awaited; // in a stack: the callee of the frame before
} Reader;

// ---- body.c

void body_begin(Reader *reader);
bool body_read_chunk(Reader *reader, Pipeline *pipeline, const Chunk *chunk);
bool body_end(Reader *reader);

// ---- names.c, for name_of

NameId name_spelled(Reader *reader, Aliases *aliases, const Token *token);
NameId name_undefined(Reader *reader, Aliases *aliases, uint64_t id);

static ALWAYS_INLINE NameId name_of_id(Reader *reader, Aliases *aliases, uint64_t id)
{
    const NameId name = aliases_find(aliases, id);
    return name != ID_NONE ? name : name_undefined(reader, aliases, id);
}

// The name that a token spells or refers to; ID_NONE after an error.
static ALWAYS_INLINE NameId name_of(Reader *reader, Aliases *aliases, const Token *token)
{
    if (token->text.length > 0 || !(token->flags & HAS_ID))
        return name_spelled(reader, aliases, token);
    return name_of_id(reader, aliases, token->text.id);
}

#endif
