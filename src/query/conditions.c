// Counts also move when the runs' conditions differ. These are the ones that a profile shows.
#include "callsift/query/comparison.h"

// The sizes of the simulated caches, without the blanks in which the tools differ.
static const char *cache_settings(Arena *arena, const Profile *profile)
{
    Buffer settings = {.arena = arena};
    for (Id i = 0; i < profile->origin.descriptions.count; i++) {
        Text value = text_of(profile->origin.descriptions.items[i]);
        const Text type = text_take_until(&value, ':');
        value = text_trim(value);
        if (text_ends_with(type, " cache") && value.length > 0)
            buffer_add_item(
                &settings, "; ",
                arena_printf(arena, "%.*s %.*s", TEXT_QUOTED(type), TEXT_QUOTED(value)));
    }
    return buffer_text(&settings).bytes;
}

// "__memcpy" of "__memcpy_avx_unaligned"; empty if the name is no CPU variant.
static Text routine_of(const char *name)
{
    static const char *const VARIANTS[] = {"_sse",     "_ssse",  "_avx",   "_evex",  "_erms",
                                           "_fma",     "_simd",  "_asimd", "_sve",   "_neon",
                                           "_generic", "_power", "_xsave", "_fxsave"};
    for (const char *at = name[0] == '_' ? name + strspn(name, "_") : ""; (at = strchr(at, '_'));
         at++)
        for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
            if (strncmp(at, VARIANTS[i], strlen(VARIANTS[i])) == 0)
                return text_between(name, at);
    return text_of("");
}

static bool has_name(const Selection *side, const char *name)
{
    return names_find(side->graph.grouping.names, text_of(name)) != ID_NONE;
}

static void compare_variants(Arena *arena, const Comparison *comparison, Warnings *warnings)
{
    Names routines;
    names_init(&routines, arena);
    IdList old_variant = {0};
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &comparison->sides[s].graph;
        for (NodeId node = 0; node < graph->count; node++) {
            const char *name = call_graph_name(graph, node);
            const Text routine = routine_of(name);
            if (routine.length == 0 || has_name(&comparison->sides[!s], name))
                continue;
            NodeId *old = id_list_slot(arena, &old_variant, names_add(&routines, routine));
            if (s == OLD) {
                *old = node;
            } else if (*old != ID_NONE) {
                warnings_add(warnings,
                             "the runs chose different CPU variants of libc's routines (%s, then "
                             "%s), so their counts differ",
                             call_graph_name(&comparison->sides[OLD].graph, *old), name);
                return;
            }
        }
    }
}

void comparison_check_conditions(Arena *arena, const Comparison *comparison, Warnings *warnings)
{
    const Profile *old = comparison->sides[OLD].graph.profile,
                  *new = comparison->sides[NEW].graph.profile;
    if (old->origin.recorder && new->origin.recorder &&
        !string_equal(old->origin.recorder, new->origin.recorder))
        warnings_add(warnings,
                     "the runs come from different versions of the profiler (%s, then %s), so "
                     "their counts may differ",
                     old->origin.recorder, new->origin.recorder);
    const char *old_caches = cache_settings(arena, old), *new_caches = cache_settings(arena, new);
    if (!string_equal(old_caches, new_caches))
        warnings_add(warnings, "the runs had different cache settings (%s, then %s)",
                     old_caches[0] ? old_caches : "none", new_caches[0] ? new_caches : "none");
    compare_variants(arena, comparison, warnings);
}
