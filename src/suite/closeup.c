#include "closeup.h"

#include "callsift/base/path.h"

bool closeup_can_read(const StringList paths[SIDES])
{
    for (int s = 0; s < SIDES; s++)
        for (Id i = 0; i < paths[s].count; i++)
            if (!path_is_regular(paths[s].items[i], &(struct stat){0}) &&
                !path_is_directory(paths[s].items[i]))
                return false;
    return true;
}

static bool read_again(SecondReading *reading, bool with_inlines, Profile profiles[SIDES])
{
    const bool has_annexes = reading->loaded[OLD].build && reading->loaded[NEW].build;
    if ((!has_annexes && (with_inlines || !reading->options->diff.edits.patch)) ||
        !closeup_can_read(reading->paths))
        return false;
    Source sources[SIDES];
    for (int s = 0; s < SIDES; s++) {
        sources[s] = source_of_paths(reading->options->sources[s], reading->paths[s]);
        Refinement *refinement = &sources[s].refinement;
        if (!with_inlines || refinement->inlines)
            continue;
        refinement->sums_lines = refinement->mine = refinement->is_for_causes = true;
        refinement->context.asks_objects = false;
    }
    Warnings repeated = {0};
    const bool ok =
        sources_load(&reading->arena, sources, (const unsigned[]){KEEP_SOURCE, KEEP_SOURCE},
                     profiles, &repeated, &(Error){""});
    arena_free(&repeated.arena);
    return ok;
}

static const Profile *load(void *context, bool with_inlines)
{
    SecondReading *second = context;
    Reading *reading = with_inlines ? &second->with_inlines : &second->plain;
    if (!reading->was_tried)
        reading->is_ready = read_again(second, with_inlines, reading->profiles);
    reading->was_tried = true;
    return reading->is_ready ? reading->profiles : NULL;
}

Closeup closeup_of(SecondReading *reading)
{
    return (Closeup){load, reading};
}

void closeup_free(SecondReading *reading)
{
    for (int s = 0; s < SIDES; s++) {
        profile_free(&reading->plain.profiles[s]);
        profile_free(&reading->with_inlines.profiles[s]);
    }
    arena_free(&reading->arena);
}
