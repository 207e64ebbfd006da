// Names for nameless functions that stay the same while the program is edited elsewhere.
#include "callsift/analysis/libraries.h"
#include "callsift/base/order.h"
#include "callsift/model/symbol.h"
#include "callsift/symbols/refine.h"
#include "rewrite.h"

typedef struct {
    Arena arena;
    Names keys;     // "OBJECT\nADDRESS", and each address alone
    IdList numbers; // by key
} Numbering;

static Text key_of(Arena *arena, const Profile *profile, NameId object, Text address)
{
    return text_of(arena_printf(arena, "%s\n%.*s", profile_string(profile, object),
                                (int)address.length, address.bytes));
}

// The addresses in one object all have as many digits.
static int by_key(const void *context, Id a, Id b)
{
    return names_compare(context, a, b);
}

static void number_functions(Numbering *numbering, const Profile *whole)
{
    Arena *arena = &numbering->arena;
    Names *keys = &numbering->keys;
    names_init(keys, arena);
    for (FunctionId id = 0; id < whole->functions.count; id++) {
        const Function *function = &whole->functions.items[id];
        const Text base = symbol_split(names_text(&whole->names, function->name)).base;
        if (symbol_is_address(base) &&
            !object_is_system(names_text(&whole->names, function->object)))
            names_add(keys, key_of(arena, whole, function->object, base));
    }
    const uint32_t count = names_count(keys);
    const Id *order = ids_sorted(arena, count, by_key, keys);
    Text last_object = text_of("");
    for (Id i = 0, number = 0; i < count; i++) {
        Text address = names_text(keys, order[i]);
        const Text object = text_take_until(&address, '\n');
        if (order[i] <= NAME_UNKNOWN)
            continue;
        number = text_equal(object, last_object) ? number + 1 : 1;
        last_object = object;
        *id_list_slot(arena, &numbering->numbers, order[i]) = number;
        *id_list_slot(arena, &numbering->numbers, names_add(keys, address)) = number;
    }
}

// A name may go on with its callers, whose objects it does not give.
static NameId rename_function(Numbering *numbering, Profile *profile, Buffer *spare,
                              const Function *function)
{
    const Text name = names_text(&profile->names, function->name);
    spare->length = 0;
    for (Text rest = name; rest.length > 0;) {
        const Text piece = text_take_until(&rest, '\'');
        NameId key = ID_NONE;
        if (symbol_is_address(piece))
            key = names_find(&numbering->keys,
                             key_of(&numbering->arena, profile, function->object, piece));
        if (symbol_is_address(piece) && key == ID_NONE && piece.bytes != name.bytes)
            key = names_find(&numbering->keys, piece);
        if (key == ID_NONE) {
            buffer_add(spare, piece);
        } else {
            buffer_add_string(spare, "0x0 #");
            buffer_add_string(
                spare,
                number_unsigned(*id_list_slot(&numbering->arena, &numbering->numbers, key)).text);
        }
        buffer_add(spare, text_between(text_end(piece), rest.bytes));
    }
    return names_add(&profile->names, buffer_text(spare));
}

bool profile_number_nameless(Profile *profile, const Profile *whole, Error *error)
{
    Numbering numbering = {.numbers = {0}};
    Buffer spare = {.arena = &numbering.arena};
    number_functions(&numbering, whole);
    Function *identities = ARENA_NEW(&numbering.arena, Function, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        identities[id] = profile->functions.items[id];
        identities[id].name = rename_function(&numbering, profile, &spare, &identities[id]);
    }
    const bool fits = profile_rewrite(profile, identities, NULL, NULL, NULL, error);
    arena_free(&numbering.arena);
    return fits;
}
