// From the options to what each side is loaded from.
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "commands.h"

#include <stdlib.h>
#include <unistd.h>

Source session_source(Session *session, const Settings *settings, int side)
{
    const CommonOptions *common = &settings->common;
    const Settings *chooser = side == NEW && settings->new_side ? settings->new_side : settings;
    DumpChoice choice = {.thread = chooser->thread};
    choice.part.given =
        chooser->part && text_to_decimal(text_of(chooser->part), &choice.part.number);
    choice.label = choice.part.given ? NULL : chooser->part;
    const ReadMethod method = {settings_jobs(settings), 0, getenv("CALLSIFT_SCANNER"),
                               status_can_show() ? progress_update : NULL, &session->progress};
    const unsigned command = session->command->bit;
    const bool compares = settings->base.count > 0 || command & (FOR_DIFF | FOR_CHECK | FOR_TREND);
    // A verdict must not depend on which programs happen to be on the disk, unless it is
    // asked to judge inlined calls.
    const bool shows_lines = settings->show.by == BY_LINE || command & (FOR_LIST | FOR_BROWSE) ||
                             (settings->diff.by == BY_LINE && !diff_has_limits(&settings->diff));
    const bool sums_lines = (settings->show.by == BY_LINE && settings->show.inclusive) ||
                            (settings->diff.by == BY_LINE && settings->diff.inclusive);
    const StringList *symbols = &settings->symbols;
    const Refinement refinement = {.context = {&common->search, filter_ownership(&common->filter),
                                               !compares || shows_lines || common->inlines},
                                   .symbols = symbols->count == 0 ? NULL
                                              : side == OLD       ? symbols->items[0]
                                                                  : VECTOR_LAST(symbols),
                                   .demangle = common->demangle,
                                   .inlines = common->inlines,
                                   .sums_lines = sums_lines,
                                   .mine = common->filter.mine,
                                   .compares = compares,
                                   .finds_defining_files = filter_hides(&common->filter)};
    return (Source){.options = {choice, method, .partial = settings->partial},
                    .part = chooser->part,
                    .refinement = refinement,
                    .output = settings->output,
                    .adds_to_output = session->command->bit == FOR_MERGE,
                    .least_keep =
                        session->least_keep | (filter_needs(&common->filter) & KEEP_CALLERS)};
}

// GitHub Actions says which commit it has checked out, and where.
static EditOptions choose_edit_options(Session *session)
{
    Arena *arena = &session->arena;
    const char *server = getenv("GITHUB_SERVER_URL"), *repository = getenv("GITHUB_REPOSITORY"),
               *commit = getenv("GITHUB_SHA"), *here = path_real(arena, ".");
    EditOptions options = {session->patch, session->patch != NULL};
    if (!server || !repository || !commit || !here || !text_starts_with(text_of(server), "http"))
        return options;
    options.address = arena_printf(arena, "%s/%s/blob/%s/", server, repository, commit);
    options.project = options.start = path_project(arena, here);
    return options;
}

BenchmarkOptions session_benchmark(Session *session, const Settings *settings)
{
    DiffOptions diff = settings->diff;
    diff.edits = choose_edit_options(session);
    return (BenchmarkOptions){
        {session_source(session, settings, OLD), session_source(session, settings, NEW)},
        &settings->common,
        diff,
        settings->record,
        settings->build};
}

bool session_sources(Session *session, StringList paths, Source sources[SIDES])
{
    const Settings *settings = &session->settings;
    sources[OLD] = source_of_paths(session_source(session, settings, OLD), settings->base);
    sources[NEW] = source_of_paths(session_source(session, settings, NEW), paths);
    if (paths.count > 0)
        return true;
    Run run;
    if (!run_find_newest(&session->arena, &run, &session->warnings, &session->error))
        return false;
    sources[NEW].paths = run.paths;
    sources[NEW].options.has_whole_runs = true;
    const char *others = run.paths.count > 1
                             ? arena_printf(&session->arena, ", with the %u other files of its run",
                                            run.paths.count - 1)
                             : "";
    // The classic report names it in its header.
    if (session->command->bit != FOR_ANNOTATE)
        warnings_add(&session->warnings, "no profile was named, so the newest was read: %s%s",
                     run.paths.items[0],
                     run.paths.count == 2 ? ", with the other file of its run" : others);
    return true;
}
