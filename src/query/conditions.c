// Counts also move when the runs' conditions differ. These are the ones that a profile shows.
#include "callsift/model/symbol.h"
#include "callsift/query/comparison.h"

enum { QUOTED_BEFORE = 30 };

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

static void compare_variants(const Comparison *comparison, Warnings *warnings)
{
    const Groups *sides = comparison->functions.sides;
    const PairedSide *new = &comparison->paired[NEW];
    for (NodeId node = 0; node < sides[NEW].graph.count; node++) {
        if (new->how[node] == PAIRED_AS_VARIANTS) {
            warnings_add(warnings,
                         "the runs chose different CPU variants of libc's routines (%s, then "
                         "%s), so their counts differ",
                         call_graph_name(&sides[OLD].graph, new->partner[node]),
                         call_graph_name(&sides[NEW].graph, node));
            return;
        }
    }
}

// The program's own path may differ from build to build.
static Text arguments_of(const Profile *profile)
{
    Text command = text_of(profile->origin.command);
    text_take_word(&command);
    return text_trim(command);
}

static void compare_arguments(const Profile *old, const Profile *new, Warnings *warnings)
{
    if (!old->origin.command || !new->origin.command)
        return;
    const Text before = arguments_of(old), after = arguments_of(new);
    // Long ones are quoted from just before where they part.
    const size_t common =
        MIN(string_common_prefix(before.bytes, after.bytes), MIN(before.length, after.length));
    const size_t skipped = common > QUOTED_BEFORE ? common - QUOTED_BEFORE : 0;
    const char *dots = skipped > 0 ? "..." : "";
    if (!text_equal(before, after))
        warnings_add(warnings, "%s: the runs had different arguments ('%s%.*s', then '%s%.*s')",
                     new->origin.path, dots, TEXT_QUOTED(text_from(before, skipped)), dots,
                     TEXT_QUOTED(text_from(after, skipped)));
}

static bool reaches_exit(const Profile *profile)
{
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Text name = names_text(&profile->names, profile->functions.items[id].name);
        if ((text_starts_with(name, "exit") || text_starts_with(name, "_exit") ||
             text_starts_with(name, "_Exit")) &&
            profile->bodies.items[id].own != ID_NONE &&
            text_is_one_of(symbol_split(name).base, "exit _exit _Exit"))
            return true;
    }
    return false;
}

// Callgrind writes a whole profile for a program that crashed.
static void compare_endings(const Profile *old, const Profile *new, Warnings *warnings)
{
    if (profile_counts_calls(new) && !new->origin.portion.what && reaches_exit(old) &&
        !reaches_exit(new))
        warnings_add(warnings,
                     "%s: the old run reached exit and this one did not; it may have crashed",
                     new->origin.path);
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
    compare_variants(comparison, warnings);
    compare_arguments(old, new, warnings);
    compare_endings(old, new, warnings);
}
