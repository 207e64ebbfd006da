#include "callsift/model/homes.h"

#include "callsift/base/path.h"

// A name in a header, or a path of Rust in any file, may be a function of another file. In two
// source files, though, one name is two static functions, unless it is main.
static bool may_be_away(const Names *names, const Function *function)
{
    const Text file = path_tail(names_text(names, function->file), 1);
    const char *dot = text_find_last(file, '.');
    if (!dot)
        return function->file > NAME_UNKNOWN; // as in <vector>
    const Text extension = text_between(dot + 1, text_end(file));
    if (text_is(extension, "rs"))
        return text_find(names_text(names, function->name), "::");
    return text_is_one_of(extension, "h hh hpp hxx H tcc inc inl ipp tpp def");
}

// The files in which one name was seen: of each kind the first by name, or ID_NONE.
typedef struct {
    NameId source, header;
    bool several_sources;
} Sightings;

static void note_sighting(const Names *names, Sightings *seen, const Function *function)
{
    if (function->file == NAME_UNKNOWN)
        return;
    NameId *first = may_be_away(names, function) ? &seen->header : &seen->source;
    seen->several_sources |=
        first == &seen->source && *first != ID_NONE && *first != function->file;
    if (*first == ID_NONE || names_compare(names, function->file, *first) < 0)
        *first = function->file;
}

static NameId home_of(const Names *names, const Function *function, const Sightings *seen)
{
    if (seen->source != ID_NONE && text_is(names_text(names, function->name), "main"))
        return seen->source;
    if (function->name == NAME_UNKNOWN || !may_be_away(names, function))
        return function->file;
    return seen->source != ID_NONE && !seen->several_sources ? seen->source : seen->header;
}

void functions_find_homes(const Names *names, Function *functions, uint32_t count,
                          const bool *is_settled)
{
    Arena scratch = {0};
    KEY_TABLE(NameId) keys = {0};
    VECTOR(Sightings) sightings = {0};
    for (Id i = 0; i < count; i++) {
        const Id id = KEY_TABLE_ADD(&scratch, &keys, &functions[i].name);
        Sightings *seen = VECTOR_REACH(&scratch, &sightings, id, (Sightings){ID_NONE, ID_NONE});
        if (!is_settled || !is_settled[i])
            note_sighting(names, seen, &functions[i]);
    }
    for (Id i = 0; i < count; i++) {
        ASSUME(sightings.items);
        if (!is_settled || !is_settled[i])
            functions[i].file = home_of(
                names, &functions[i], &sightings.items[KEY_TABLE_FIND(&keys, &functions[i].name)]);
    }
    arena_free(&scratch);
}
