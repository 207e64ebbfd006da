#include "aliases.h"

// The array may take this much memory at once, and this much more for each definition.
enum { FREE_IDS = 1 << 20, IDS_PER_DEFINITION = 16, MOST_DIRECT_IDS = 1 << 28 };

void aliases_define(Aliases *aliases, uint64_t id, NameId name)
{
    const uint64_t allowed = FREE_IDS + (uint64_t)IDS_PER_DEFINITION * aliases->defined.count;
    if (id < aliases->direct.count || id < MIN(allowed, (uint64_t)MOST_DIRECT_IDS)) {
        NameId *slot = id_list_slot(&aliases->arena, &aliases->direct, (Id)id);
        if (*slot == ID_NONE)
            VECTOR_PUSH(&aliases->arena, &aliases->defined, (Id)id);
        *slot = name;
    } else {
        const Id entry = KEY_TABLE_ADD(&aliases->arena, &aliases->large_ids, &id);
        *id_list_slot(&aliases->arena, &aliases->large_names, entry) = name;
    }
}

NameId aliases_find_large(const Aliases *aliases, uint64_t id)
{
    const Id entry = KEY_TABLE_FIND(&aliases->large_ids, &id);
    return entry == ID_NONE ? ID_NONE : aliases->large_names.items[entry];
}

void aliases_clear(Aliases *aliases)
{
    // The next file mostly needs as large an array, and filling that anew would take longer.
    for (Id i = 0; i < aliases->defined.count; i++)
        aliases->direct.items[aliases->defined.items[i]] = ID_NONE;
    aliases->defined.count = 0;
    if (aliases->large_ids.count > 0) {
        arena_free(&aliases->arena);
        *aliases = (Aliases){0};
    }
}

static NameId referenced_name(const Aliases *aliases, Text piece)
{
    uint64_t id;
    const bool is_reference =
        text_take_prefix(&piece, "(") && text_take_decimal(&piece, &id) && text_is(piece, ")");
    return is_reference ? aliases_find(aliases, id) : ID_NONE;
}

bool aliases_expand(const Aliases *aliases, const Names *names, Text name, Buffer *buffer,
                    size_t most)
{
    buffer->length = 0;
    for (bool first = true; name.length > 0 && buffer->length <= most; first = false) {
        const Text piece = text_take_until(&name, '\'');
        const NameId referenced = referenced_name(aliases, piece);
        if (first && referenced == ID_NONE)
            return false;
        if (!first)
            buffer_add_string(buffer, "'");
        buffer_add(buffer, referenced == ID_NONE ? piece : names_text(names, referenced));
    }
    return true;
}
