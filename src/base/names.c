#include "callsift/base/names.h"

void names_init(Names *names, Arena *arena)
{
    *names = (Names){.arena = arena};
    hash_index_grow(arena, &names->index, 1);
    names_add(names, text_of(""));
    names_add(names, text_of("???"));
}

Names *names_extend(Arena *arena, const Names *base)
{
    Names *names = ARENA_NEW(arena, Names, 1);
    *names = (Names){arena, base, names_count(base), .index.seed = base->index.seed};
    hash_index_grow(arena, &names->index, 1);
    return names;
}

static HashSlot *slot_of(const Names *names, Text text, uint32_t hash)
{
    for (uint32_t position = hash;;) {
        HashSlot *slot = hash_index_probe(&names->index, hash, &position);
        if (slot->entry == 0 || text_equal(names_text(names, slot->entry - 1), text))
            return slot;
    }
}

// `names` may be NULL.
static NameId find_hashed(const Names *names, Text text, uint32_t hash)
{
    NameId id = ID_NONE;
    for (; names && id == ID_NONE; names = names->base)
        id = slot_of(names, text, hash)->entry - 1;
    return id;
}

NameId names_add_hashed(Names *names, Text text, uint32_t hash)
{
    const NameId inherited = find_hashed(names->base, text, hash);
    if (inherited != ID_NONE)
        return inherited;
    if (UNLIKELY(names->index.room == 0))
        hash_index_grow(names->arena, &names->index, 1);
    HashSlot *slot = slot_of(names, text, hash);
    if (slot->entry == 0) {
        const Text copy = {text_copy(names->arena, text), text.length};
        VECTOR_PUSH(names->arena, &names->texts, copy);
        *slot = (HashSlot){hash, names_count(names)};
        names->index.room--;
    }
    return slot->entry - 1;
}

NameId names_add(Names *names, Text text)
{
    return names_add_hashed(names, text, hash_bytes(names->index.seed, text.bytes, text.length));
}

NameId names_find(const Names *names, Text text)
{
    return find_hashed(names, text, hash_bytes(names->index.seed, text.bytes, text.length));
}
