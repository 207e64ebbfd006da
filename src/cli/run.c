// From operands to a loaded profile to a report.
#include "callsift/read/files.h"
#include "callsift/view/find.h"
#include "commands.h"

// Most files that a profile names are not at hand, and their lines need not be kept.
static bool is_at_hand(const void *context, const char *file)
{
    const Report *report = context;
    SourceFile source;
    return source_find(report->arena, &report->common->search, file, &source);
}

static bool load(Session *session, const Source sources[SIDES], unsigned keep)
{
    return sources_load(&session->arena, sources, (const unsigned[]){keep, keep}, session->profiles,
                        &session->warnings, &session->error);
}

static bool load_operands(Session *session, unsigned keep)
{
    Source sources[SIDES];
    return session_sources(session, session->settings.operands, sources) &&
           load(session, sources, keep);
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
        sources[NEW].options.lines = (WantedLines){is_at_hand, &session->report};
    return source_check_output(&sources[NEW], &options.sources, &session->error) &&
           load(session, sources, classic_needs(&options)) &&
           classic_report(&session->report, &options, &session->profiles[NEW]);
}

static bool take_pattern(Session *session, const char **pattern, Source sources[SIDES])
{
    const StringList *operands = &session->settings.operands;
    if (operands->count == 0)
        return FAIL(&session->error, "name a function: callsift %s %s", session->command->name,
                    session->command->operands);
    *pattern = operands->items[0];
    return session_sources(session, (StringList){operands->items + 1, operands->count - 1, 0},
                           sources);
}

static const Profile *base_of(const Session *session)
{
    return session->settings.base.count > 0 ? &session->profiles[OLD] : NULL;
}

bool run_top(Session *session)
{
    const TopOptions *options = &session->settings.top;
    return load_operands(session, top_needs(options, &session->settings.common.filter)) &&
           top_report(&session->report, options, &session->profiles[NEW]);
}

bool run_calls(Session *session)
{
    CallsOptions options = session->settings.calls;
    Source sources[SIDES];
    return take_pattern(session, &options.pattern, sources) &&
           load(session, sources, CALLS_NEEDS) &&
           calls_report(&session->report, &options, base_of(session), &session->profiles[NEW]);
}

bool run_list(Session *session)
{
    ListOptions options = session->settings.list;
    Source sources[SIDES];
    if (!take_pattern(session, &options.pattern, sources))
        return false;
    // The old side's function may have another name.
    if (!base_of(session) && session->least_keep == 0)
        sources[NEW].options.lines.function_word =
            nodes_find_clue(&session->arena, options.pattern);
    return load(session, sources, list_needs(&options, &session->report.style, base_of(session))) &&
           list_report(&session->report, &options, base_of(session), &session->profiles[NEW]);
}

bool run_tree(Session *session)
{
    return load_operands(session, TREE_NEEDS) &&
           tree_report(&session->report, &session->settings.tree, base_of(session),
                       &session->profiles[NEW]);
}

bool run_total(Session *session)
{
    return load_operands(session, total_needs(&session->settings.common.filter)) &&
           total_report(&session->report, &session->profiles[NEW]);
}

bool run_merge(Session *session)
{
    return load_operands(session, merge_needs(session->settings.compact)) &&
           merge_report(&session->report, &session->profiles[NEW]);
}

bool run_flame(Session *session)
{
    return load_operands(session, PICTURE_NEEDS) &&
           flame_report(&session->report, &session->settings.flame, base_of(session),
                        &session->profiles[NEW]);
}

bool run_graph(Session *session)
{
    return load_operands(session, PICTURE_NEEDS) &&
           graph_report(&session->report, &session->settings.graph, &session->profiles[NEW]);
}
