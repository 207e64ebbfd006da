// Two runs of one stripped program may each run some functions that the other does not. But an edit
// moves all that comes after it, so from there on hardly any address is on both sides:
//
//     one program    old  10 20    40 50 60        built anew    old  10 20 40 50 60
//                    new  10    30 40 50 60                      new  10 20 44 54 64
#include "nameless.h"

#include "callsift/base/path.h"

typedef struct {
    NameId object; // its file's name
    NameId address;
} Code;

typedef struct {
    Names names;
    KEY_TABLE(Code) codes;
    VECTOR(uint8_t) sides; // by code: a bit for each that has it
} Nameless;

// The addresses in one object all have as many digits.
static int by_address(const void *context, Id a, Id b)
{
    const Nameless *nameless = context;
    const Code left = nameless->codes.items[a], right = nameless->codes.items[b];
    return left.object != right.object
               ? COMPARE(left.object, right.object)
               : names_compare(&nameless->names, left.address, right.address);
}

// `codes` are those of one object, in their order.
static bool is_unmoved(const Nameless *nameless, const Id *codes, uint32_t count)
{
    enum { BOTH = 1U << OLD | 1U << NEW };
    uint32_t shared = 0, shared_after = 0, alone[SIDES] = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const unsigned sides = nameless->sides.items[codes[i]];
        shared += sides == BOTH;
        shared_after += sides == BOTH && alone[OLD] > 0 && alone[NEW] > 0;
        alone[sides == 1U << NEW] += sides != BOTH;
    }
    return shared > 0 && shared_after >= MIN(alone[OLD], alone[NEW]);
}

void nameless_find_unmoved(Arena *arena, const CallGraph *const graphs[SIDES], bool *marks[SIDES])
{
    Arena scratch = {0};
    Nameless nameless = {.sides = {0}};
    Id *code_of[SIDES];
    names_init(&nameless.names, &scratch);
    for (int s = 0; s < SIDES; s++) {
        const Names *names = graphs[s]->grouping.names;
        code_of[s] = arena_ids(&scratch, graphs[s]->count);
        for (NodeId node = 0; node < graphs[s]->count; node++) {
            const Function *function = call_graph_identity(graphs[s], node);
            // A baseline numbers its nameless functions, as in "0x0 #3", and one more shifts those.
            const Text name = names_text(names, function->name);
            if (!symbol_is_address(name) || text_find(name, " #"))
                continue;
            const Code code = {
                names_add(&nameless.names, path_tail(names_text(names, function->object), 1)),
                names_add(&nameless.names, name)};
            code_of[s][node] = KEY_TABLE_ADD(&scratch, &nameless.codes, &code);
            *VECTOR_REACH(&scratch, &nameless.sides, code_of[s][node], 0) |= (uint8_t)(1U << s);
        }
    }
    const Code *codes = nameless.codes.items;
    const Id *order = ids_sorted(&scratch, nameless.codes.count, by_address, &nameless);
    bool *stays = ARENA_NEW(&scratch, bool, names_count(&nameless.names));
    for (Id first = 0, end = 0; first < nameless.codes.count; first = end) {
        const NameId object = codes[order[first]].object;
        while (end < nameless.codes.count && codes[order[end]].object == object)
            end++;
        // Code without an object was made at run time, and may be anything.
        stays[object] = object != NAME_UNKNOWN && is_unmoved(&nameless, order + first, end - first);
    }
    for (int s = 0; s < SIDES; s++) {
        marks[s] = ARENA_NEW(arena, bool, graphs[s]->count);
        for (NodeId node = 0; node < graphs[s]->count; node++)
            marks[s][node] =
                code_of[s][node] < nameless.codes.count && stays[codes[code_of[s][node]].object];
    }
    arena_free(&scratch);
}
