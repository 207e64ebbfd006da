// Names for nameless functions that stay the same while the program is edited elsewhere.
#include "callsift/analysis/ownership.h"
#include "callsift/base/order.h"
#include "callsift/model/symbol.h"
#include "callsift/refine/refine.h"
#include "rewrite.h"

typedef struct {
    Arena arena;
    Profile *profile;
    KEY_TABLE(Function) nameless; // without a level, callers or a file
    IdList numbers;               // beside those
    IdList any_named;             // by name: one of those, whichever its object
} Numbering;

static int by_object_and_address(const void *context, Id a, Id b)
{
    const Numbering *numbering = context;
    const Names *names = &numbering->profile->names;
    const Function *left = &numbering->nameless.items[a], *right = &numbering->nameless.items[b];
    const int order = names_compare(names, left->object, right->object);
    // The addresses all have as many digits.
    return order != 0 ? order : names_compare(names, left->name, right->name);
}

static void number_functions(Numbering *numbering)
{
    Arena *arena = &numbering->arena;
    Profile *profile = numbering->profile;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.items[id];
        const Text base = symbol_split(names_text(&profile->names, function->name)).base;
        if (symbol_is_address(base) && !function_is_library(&profile->names, function))
            KEY_TABLE_ADD(
                arena, &numbering->nameless,
                (&(Function){names_add(&profile->names, base), ID_NONE, function->object}));
    }
    const Function *nameless = numbering->nameless.items;
    const Id *order =
        ids_sorted(arena, numbering->nameless.count, by_object_and_address, numbering);
    for (Id i = 0, number = 0; i < numbering->nameless.count; i++) {
        const bool is_first = i == 0 || nameless[order[i]].object != nameless[order[i - 1]].object;
        number = is_first ? 1 : number + 1;
        *id_list_slot(arena, &numbering->numbers, order[i]) = number;
        *id_list_slot(arena, &numbering->any_named, nameless[order[i]].name) = order[i];
    }
}

// A name may go on with its callers, whose objects it does not give.
static NameId rename_function(Numbering *numbering, Buffer *spare, const Function *function)
{
    Names *names = &numbering->profile->names;
    const Text whole = names_text(names, function->name);
    spare->length = 0;
    for (Text rest = whole; rest.length > 0;) {
        const Text piece = text_take_until(&rest, '\'');
        const Function key = {names_find(names, piece), ID_NONE, function->object};
        Id id = KEY_TABLE_FIND(&numbering->nameless, &key);
        if (id == ID_NONE && key.name != ID_NONE && piece.bytes != whole.bytes)
            id = *id_list_slot(&numbering->arena, &numbering->any_named, key.name);
        if (id == ID_NONE) {
            buffer_add(spare, piece);
        } else {
            buffer_add_string(spare, "0x0 #");
            buffer_add_string(spare, number_unsigned(numbering->numbers.items[id]).text);
        }
        buffer_add(spare, text_between(text_end(piece), rest.bytes));
    }
    return names_add(names, buffer_text(spare));
}

bool profile_number_nameless(Profile *profile, Error *error)
{
    Numbering numbering = {.profile = profile};
    Buffer spare = {.arena = &numbering.arena};
    number_functions(&numbering);
    Function *identities = ARENA_NEW(&numbering.arena, Function, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        identities[id] = profile->functions.items[id];
        identities[id].name = rename_function(&numbering, &spare, &identities[id]);
    }
    const bool fits = profile_rewrite(profile, identities, NULL, NULL, NULL);
    arena_free(&numbering.arena);
    return fits ||
           FAIL(error, "%s: the costs of calls do not fit in signed 64 bits", profile->origin.path);
}
