// From operands to a loaded profile to a report.
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "callsift/view/find.h"
#include "commands.h"

static bool load(Session *session, const Source sources[SIDES], unsigned keep)
{
    return sources_load(&session->arena, sources, (const unsigned[]){keep, keep}, session->profiles,
                        &session->warnings, &session->error);
}

// ---- The classic report and merge, which take the profile as it is

// Most files that a profile names are not at hand, and their lines need not be kept.
static bool is_at_hand(const void *context, const char *file)
{
    const Report *report = context;
    SourceFile source;
    return source_find(report->arena, &report->common->search, file, &source);
}

bool run_annotate(Session *session)
{
    const Settings *settings = &session->settings;
    ClassicOptions options = settings->classic;
    StringList profiles = {0};
    for (Id i = 0; i < settings->operands.count; i++) {
        bool is_code = false;
        if (i > 0 && !file_is_code(settings->operands.items[i], &is_code, &session->error))
            return false;
        StringList *list = is_code ? &options.sources : &profiles;
        VECTOR_PUSH(&session->arena, list, settings->operands.items[i]);
    }
    Source sources[SIDES];
    if (!session_sources(session, profiles, sources))
        return false;
    sources[NEW].options.shows_allocators = true;
    // Either of these lets a file be found under another name than the profile's.
    if (options.sources.count == 0 && settings->common.search.path_maps.count == 0)
        sources[NEW].options.lines =
            (WantedLines){is_at_hand, &session->report,
                          .with_their_calls = !options.inclusive && options.tree == TREE_NONE};
    return source_check_output(&sources[NEW], &options.sources, &session->error) &&
           load(session, sources, classic_needs(&options)) &&
           classic_report(&session->report, &options, &session->profiles[NEW]);
}

bool run_merge(Session *session)
{
    Source sources[SIDES];
    return session_sources(session, session->settings.operands, sources) &&
           load(session, sources, merge_needs(session->settings.compact)) &&
           merge_report(&session->report, &session->profiles[NEW]);
}

// ---- The commands that show one profile, perhaps beside a base

// How likely it is that the operand is meant as a profile. A function may have a folder's name.
static FileRole role_of(Arena *arena, const char *operand)
{
    struct stat status;
    if (string_equal(operand, "-"))
        return FILE_IS_PROFILE;
    if (stat(operand, &status) != 0)
        return FILE_IS_OTHER;
    if (!S_ISDIR(status.st_mode))
        return S_ISREG(status.st_mode) ? file_role(operand) : FILE_IS_PROFILE;
    Warnings unheard = {0};
    const bool has_profiles =
        folder_list_profiles(arena, operand, &(StringList){0}, &unheard, &(Error){""});
    arena_free(&unheard.arena);
    return has_profiles ? FILE_IS_DOUBTFUL : FILE_IS_OTHER;
}

// The function may stand before the profiles or after them.
static bool take_pattern(Session *session, StringList *operands, const char **pattern)
{
    if (operands->count == 0)
        return FAIL(&session->error, "name a function: callsift %s %s", session->command->name,
                    session->command->operands);
    const char *last = VECTOR_LAST(operands);
    const FileRole first_role = role_of(&session->arena, operands->items[0]);
    const bool is_last = first_role > FILE_IS_OTHER && first_role > role_of(&session->arena, last);
    *pattern = is_last ? last : operands->items[0];
    *operands = (StringList){operands->items + !is_last, operands->count - 1, 0};
    return true;
}

static bool show(Session *session, const Source sources[SIDES], const ShowOptions *options)
{
    const Viewer *viewer = session->command->viewer;
    return load(session, sources, viewer->needs(&session->report, options)) &&
           viewer->report(&session->report, options,
                          options->has_base ? &session->profiles[OLD] : NULL,
                          &session->profiles[NEW]);
}

static bool may_find_inlined(const Session *session, const Source sources[SIDES])
{
    const StringList *paths = &sources[NEW].paths;
    bool can_repeat = true;
    for (Id i = 0; i < paths->count; i++)
        can_repeat &= path_is_directory(paths->items[i]) ||
                      path_is_regular(paths->items[i], &(struct stat){0});
    return session->error.is_absence && can_repeat &&
           session->profiles[NEW].contents.has_addresses && !sources[NEW].refinement.inlines;
}

// A name that no function has may be that of an inlined one. If not, the first error stands.
static bool show_inlined(Session *session, Source sources[SIDES], const ShowOptions *options)
{
    const Error first = session->error;
    CommonOptions *common = ARENA_NEW(&session->arena, CommonOptions, 1);
    *common = *session->report.common;
    common->inlines = true;
    for (int s = 0; s < SIDES; s++)
        sources[s].refinement.inlines = sources[s].refinement.context.asks_objects = true;
    session->report.common = common;
    warnings_add(&session->warnings,
                 "only inlined code has that name, so this is as with --inlines");
    return show(session, sources, options) || FAIL(&session->error, "%s", first.message);
}

bool run_viewer(Session *session)
{
    const Settings *settings = &session->settings;
    ShowOptions options = settings->show;
    StringList operands = settings->operands;
    Source sources[SIDES];
    options.has_base = settings->base.count > 0;
    if ((session->command->bit & (FOR_CALLS | FOR_LIST) &&
         !take_pattern(session, &operands, &options.pattern)) ||
        !session_sources(session, operands, sources))
        return false;
    // The old side's function may have another name, and so may any that is renamed.
    if (session->command->bit == FOR_LIST && !options.has_base && session->least_keep == 0 &&
        settings->common.renames.count == 0)
        sources[NEW].options.lines.function_word =
            nodes_find_clue(&session->arena, options.pattern);
    const Warnings earlier = session->warnings;
    if (show(session, sources, &options))
        return true;
    // A second attempt gives its own warnings.
    session->warnings.list.count = earlier.list.count;
    session->warnings.left_out = earlier.left_out;
    return may_find_inlined(session, sources) && show_inlined(session, sources, &options);
}
