// What `record --heap` keeps of a run that DHAT's own format cannot hold.
#include "callsift/suite/suite.h"

bool heaps_merge(Arena *arena, const StringList *files, RunFlaws flaws, Text *text, Error *error)
{
    Profile profile;
    Warnings unheard = {0};
    Writer out = writer_new(arena, WRITER_IN_MEMORY);
    profile_init(&profile, merge_needs(false));
    const bool ok = profile_load(&profile, files->items, files->count,
                                 &(LoadOptions){.has_whole_runs = true}, &unheard, error);
    profile.coverage.incomplete = flaws.incomplete;
    profile.coverage.overcount = flaws.overcount;
    if (ok)
        merge_write(&out, &profile, &(MergeHeading){0});
    *text = buffer_text(&out.buffer);
    arena_free(&unheard.arena);
    profile_free(&profile);
    return ok;
}
