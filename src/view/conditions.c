// Counts also move when the runs' conditions differ. These are the ones that a profile shows.
#include "callsift/base/path.h"
#include "callsift/model/build.h"
#include "callsift/model/symbol.h"
#include "callsift/view/comparison.h"

enum { QUOTED_BEFORE = 30 };

#define ENDS_EARLY "the old run reached exit and this one did not; it may have crashed"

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
    const Selection *sides = comparison->functions.sides;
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

static bool arguments_differ(const Profile *old, const Profile *new)
{
    // A baseline has the command of the whole run, also for a label of one of its children.
    return old->origin.command && new->origin.command &&
           !(old->origin.suite && new->coverage.subset.what) &&
           !text_equal(arguments_of(old), arguments_of(new));
}

static void compare_arguments(const Profile *old, const Profile *new, Warnings *warnings)
{
    if (!arguments_differ(old, new))
        return;
    const Text before = arguments_of(old), after = arguments_of(new);
    // Long ones are quoted from just before where they part.
    const size_t common =
        MIN(string_common_prefix(before.bytes, after.bytes), MIN(before.length, after.length));
    const size_t skipped = common > QUOTED_BEFORE ? common - QUOTED_BEFORE : 0;
    const char *dots = skipped > 0 ? "..." : "";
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
static bool ends_early(const Profile *old, const Profile *new)
{
    return profile_counts_calls(new) && !new->coverage.subset.what &&reaches_exit(old) &&
           !reaches_exit(new);
}

static const char *compare_profilers(Arena *arena, const Profile *old, const Profile *new)
{
    const char *before = old->origin.recorder, *after = new->origin.recorder;
    return before && after && !string_equal(before, after)
               ? arena_printf(arena,
                              "the runs come from different versions of the profiler (%s, then %s)",
                              before, after)
               : NULL;
}

static const char *compare_caches(Arena *arena, const Profile *old, const Profile *new)
{
    const char *before = cache_settings(arena, old), *after = cache_settings(arena, new);
    return string_equal(before, after)
               ? NULL
               : arena_printf(arena, "the runs had different cache settings (%s, then %s)",
                              before[0] ? before : "none", after[0] ? after : "none");
}

// A compiler, with its flags, that only this side has; or NULL.
static const char *find_own_compiler(const Profile *own, const Profile *other)
{
    for (Id i = 0; own->build && other->build && i < own->build->compilers.count; i++) {
        const Text compiler = names_text(&own->names, own->build->compilers.items[i]);
        const NameId name = names_find(&other->names, compiler);
        if (KEY_TABLE_FIND(&other->build->compilers, &name) == ID_NONE)
            return compiler.bytes;
    }
    return NULL;
}

// One more alone is a new file's.
static const char *compare_compilers(Arena *arena, const Profile *old, const Profile *new)
{
    const char *before = find_own_compiler(old, new), *after = find_own_compiler(new, old);
    return before && after ? arena_printf(arena,
                                          "the programs were built with different compilers or "
                                          "flags (%s, then %s)",
                                          before, after)
                           : NULL;
}

// The system's libraries that ran.
typedef struct {
    Names stems;           // such as "libz.so"
    VECTOR(Library) first; // of each stem after NAME_UNKNOWN; a size is 0 if it was not recorded
} Libraries;

static void add_library(Libraries *libraries, const Profile *profile, Library library)
{
    const Text path = names_text(&profile->names, (NameId)library.object);
    const NameId stem =
        object_is_system(path) ? names_add(&libraries->stems, path_library_name(path)) : NAME_EMPTY;
    if (stem == libraries->first.count + NAME_UNKNOWN + 1)
        VECTOR_PUSH(libraries->stems.arena, &libraries->first, library);
}

static Libraries list_libraries(Arena *arena, const Profile *profile)
{
    Libraries libraries = {.first = {0}};
    bool *is_seen = ARENA_NEW(arena, bool, names_count(&profile->names));
    names_init(&libraries.stems, arena);
    for (Id i = 0; profile->build && i < profile->build->libraries.count; i++)
        add_library(&libraries, profile, profile->build->libraries.items[i]);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NameId object = profile->functions.items[id].object;
        if (!is_seen[object])
            add_library(&libraries, profile, (Library){object, 0});
        is_seen[object] = true;
    }
    return libraries;
}

// One that both have, with another version in its name or of another size; or NULL.
static const char *find_changed_library(Arena *arena, const Profile *old, const Profile *new)
{
    const Libraries before = list_libraries(arena, old), after = list_libraries(arena, new);
    for (Id i = 0; i < after.first.count; i++) {
        const Text stem = names_text(&after.stems, i + NAME_UNKNOWN + 1);
        const Id partner = names_find(&before.stems, stem) - (NAME_UNKNOWN + 1);
        if (partner >= before.first.count)
            continue;
        const Library was = before.first.items[partner], is = after.first.items[i];
        if ((was.size != is.size && was.size > 0 && is.size > 0) ||
            !string_equal(path_base(profile_string(old, (NameId)was.object)),
                          path_base(profile_string(new, (NameId)is.object))))
            return stem.bytes;
    }
    return NULL;
}

void comparison_check_conditions(Arena *arena, const Comparison *comparison, Warnings *warnings)
{
    const Profile *old = comparison->sides[OLD].graph.profile,
                  *new = comparison->sides[NEW].graph.profile;
    const char *profilers = compare_profilers(arena, old, new),
               *caches = compare_caches(arena, old, new);
    if (profilers)
        warnings_add(warnings, "%s, so their counts may differ", profilers);
    if (caches)
        warnings_add(warnings, "%s", caches);
    const char *compilers = compare_compilers(arena, old, new),
               *library = find_changed_library(arena, old, new);
    if (compilers)
        warnings_add(warnings, "%s", compilers);
    if (library)
        warnings_add(warnings, "the runs had different versions of %s", library);
    compare_variants(comparison, warnings);
    compare_arguments(old, new, warnings);
    if (ends_early(old, new))
        warnings_add(warnings, "%s: " ENDS_EARLY, new->origin.path);
}

StringList comparison_list_differences(Arena *arena, const Comparison *comparison)
{
    const Profile *old = comparison->sides[OLD].graph.profile,
                  *new = comparison->sides[NEW].graph.profile;
    const char *library = find_changed_library(arena, old, new);
    StringList differences = {0};
    if (compare_compilers(arena, old, new))
        VECTOR_PUSH(arena, &differences, "the compiler or its flags");
    if (library)
        VECTOR_PUSH(arena, &differences, library);
    if (arguments_differ(old, new))
        VECTOR_PUSH(arena, &differences, "the arguments");
    if (compare_profilers(arena, old, new))
        VECTOR_PUSH(arena, &differences, "the profiler's version");
    return differences;
}

static bool is_in_samples(const Profile *profile, const char *event)
{
    const NameId name = names_find(&profile->names, text_of(event));
    return string_equal(profile_string(profile, event_definition(profile, name).long_name),
                        EVENT_IN_SAMPLES);
}

const char *comparison_find_mismatch(Arena *arena, const Comparison *comparison, const char *event)
{
    const Profile *old = comparison->sides[OLD].graph.profile,
                  *new = comparison->sides[NEW].graph.profile;
    const char *caches = compare_caches(arena, old, new);
    if (caches && !text_is_one_of(text_of(event), "Ir Dr Dw Bc Bcm Bi Bim Ge calls"))
        return caches;
    if ((string_equal(event, EVENT_SAMPLES) && samples_differ(old, new)) ||
        is_in_samples(old, event) != is_in_samples(new, event))
        return "the samples of the two runs do not weigh the same";
    return ends_early(old, new) ? ENDS_EARLY : compare_profilers(arena, old, new);
}

bool commands_differ(const Profile *old, const Profile *new)
{
    return old->origin.command && new->origin.command &&
           !(text_equal(path_program_name(old->origin.command),
                        path_program_name(new->origin.command)) &&
             text_equal(arguments_of(old), arguments_of(new)));
}

Cost comparison_saving_by_variants(const Comparison *comparison, MetricPair metric)
{
    const Pairs whole = pairs_unfocused(&comparison->functions), *functions = &whole;
    Cost saving = 0;
    for (Id i = 0; i < functions->pairs.count; i++) {
        const Pair pair = functions->pairs.items[i];
        if (pair.node[NEW] != ID_NONE && functions->how[pair.node[NEW]] == PAIRED_AS_VARIANTS)
            cost_add(&saving,
                     MAX(-change_delta(pair_change(functions, pair, MEASURE_SELF, metric)), 0));
    }
    return saving;
}
