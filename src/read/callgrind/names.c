// From the names and ids in tokens to the profile's names.
#include "callsift/model/symbol.h"
#include "reader.h"

#include <inttypes.h>

// Names may expand to this many times the bytes read, so that no small file can fill the memory.
enum { MOST_EXPANSION = 256 };

NameId name_undefined(Reader *reader, Aliases *aliases, uint64_t id)
{
    Loader *loader = reader->loader;
    loader->lacks_names |= loader->input->source.ranges.count > 0;
    if (loader->lacks_names)
        return NAME_UNKNOWN;
    warnings_add(loader->warnings,
                 "%s:%" PRIu64 ": id (%" PRIu64 ") is used but never given a name", loader->path,
                 loader->line, id);
    const char *stand_in = arena_printf(&aliases->arena, "(unnamed %" PRIu64 ")", id);
    const NameId name = names_add(&reader->profile->names, text_of(stand_in));
    aliases_define(aliases, id, name);
    return name;
}

// Most reports have no use for callers, and with them a profile has ten times the functions.
static bool drops_callers(const Reader *reader)
{
    const unsigned keep = reader->profile->keep;
    return reader->parts.producer == CREATOR_CALLGRIND && !(keep & KEEP_CALLERS) &&
           (!(keep & KEEP_ASKED_CALLERS) || reader->parts.recorded_callers > 0);
}

static NameId name_expanded(Reader *reader)
{
    const Text text = buffer_text(&reader->expansion);
    reader->expanded_bytes += text.length;
    if (text.length > MAX_LINE_BYTES ||
        reader->expanded_bytes > MAX_LINE_BYTES + MOST_EXPANSION * reader->loader->bytes_read) {
        loader_fail(reader->loader, "compressed names expand beyond all bounds");
        return ID_NONE;
    }
    return names_add(&reader->profile->names,
                     drops_callers(reader) ? symbol_without_callers(text) : text);
}

static bool is_fork(Text name)
{
    static const Text SPELLINGS[] = {
        {"fork", 4}, {"vfork", 5}, {"__fork", 6}, {"__vfork", 7}, {"__libc_fork", 11}};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const size_t length = SPELLINGS[i].length;
        // Every name comes this way, and the last letter rules nearly all out.
        if (name.length >= length && name.bytes[length - 1] == SPELLINGS[i].bytes[length - 1] &&
            memcmp(name.bytes, SPELLINGS[i].bytes, length) == 0)
            return name.length == length || name.bytes[length] == '@' || name.bytes[length] == '\'';
    }
    return false;
}

NameId name_spelled(Reader *reader, Aliases *aliases, const Token *token)
{
    Names *names = &reader->profile->names;
    const Text spelled = token_text(reader->chunk, token);
    const Text text = aliases == reader->functions && drops_callers(reader)
                          ? symbol_without_callers(spelled)
                          : spelled;
    reader->parts.forks |= aliases == reader->functions && is_fork(text);
    // Callgrind spells its names again in each part, under the same ids.
    const NameId known = token->flags & HAS_ID ? aliases_find(aliases, token->text.id) : ID_NONE;
    if (known != ID_NONE && text_equal(names_text(names, known), text))
        return known;
    const bool compound =
        aliases == reader->functions && token->flags & HAS_ID && text.bytes[0] == '(' &&
        reader->parts.producer != CREATOR_CALLSIFT &&
        aliases_expand(aliases, names, spelled, &reader->expansion, MAX_LINE_BYTES);
    NameId name;
    if (compound)
        name = name_expanded(reader);
    else if (reader->loader->options->renaming.path && aliases != reader->functions &&
             text_starts_with(text, "/"))
        name = loader_rename(reader->loader, reader->loader->options->renaming.path, text);
    else if (text.length < spelled.length)
        name = names_add(names, text);
    else
        name = names_add_hashed(names, text, token->text.hash);
    if (token->flags & HAS_ID && name != ID_NONE)
        aliases_define(aliases, token->text.id, name);
    return name;
}
