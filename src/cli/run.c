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

bool run_annotate(Session *session)
{
    Settings *settings = &session->settings;
    StringList *sources = &settings->classic.sources;
    const StringList operands = settings->operands;
    settings->operands = (StringList){0};
    for (Id i = 0; i < operands.count; i++) {
        bool is_code = false;
        if (i > 0 && !file_is_code(operands.items[i], &is_code, &session->error))
            return false;
        StringList *list = is_code ? sources : &settings->operands;
        VECTOR_PUSH(&session->arena, list, operands.items[i]);
    }
    settings->load.shows_allocators = true;
    // Either of these lets a file be found under another name than the profile's.
    if (sources->count == 0 && settings->common.search.path_maps.count == 0) {
        settings->load.lines.in_file = is_at_hand;
        settings->load.lines.context = &session->report;
    }
    return session_check_output(session, sources) &&
           session_load(session, classic_needs(&settings->classic)) &&
           classic_report(&session->report, &settings->classic, &session->profiles[NEW]);
}

static bool take_pattern(Session *session, const char **pattern)
{
    StringList *operands = &session->settings.operands;
    if (operands->count == 0)
        return FAIL(&session->error, "name a function: callsift %s %s", session->command->name,
                    session->command->operands);
    *pattern = operands->items[0];
    operands->count--;
    memmove(operands->items, operands->items + 1, operands->count * sizeof(const char *));
    return true;
}

static const Profile *base_of(const Session *session)
{
    return session->settings.base.count > 0 ? &session->profiles[OLD] : NULL;
}

bool run_top(Session *session)
{
    const TopOptions *options = &session->settings.top;
    return session_load(session, top_needs(options, &session->settings.common.filter)) &&
           top_report(&session->report, options, &session->profiles[NEW]);
}

bool run_calls(Session *session)
{
    CallsOptions *options = &session->settings.calls;
    return take_pattern(session, &options->pattern) &&
           session_load_against(session, CALLS_NEEDS, &session->settings.base) &&
           calls_report(&session->report, options, base_of(session), &session->profiles[NEW]);
}

bool run_list(Session *session)
{
    ListOptions *options = &session->settings.list;
    if (!take_pattern(session, &options->pattern))
        return false;
    // The old side's function may have another name.
    if (!base_of(session) && session->least_keep == 0)
        session->settings.load.lines.function_word =
            nodes_find_clue(&session->arena, options->pattern);
    return session_load_against(session,
                                list_needs(options, &session->report.style, base_of(session)),
                                &session->settings.base) &&
           list_report(&session->report, options, base_of(session), &session->profiles[NEW]);
}

bool run_tree(Session *session)
{
    const Settings *settings = &session->settings;
    return session_load_against(session, TREE_NEEDS, &settings->base) &&
           tree_report(&session->report, &settings->tree, base_of(session),
                       &session->profiles[NEW]);
}

bool run_total(Session *session)
{
    return session_load(session, total_needs(&session->settings.common.filter)) &&
           total_report(&session->report, &session->profiles[NEW]);
}

bool run_merge(Session *session)
{
    return session_load(session, merge_needs(session->settings.compact)) &&
           merge_report(&session->report, &session->profiles[NEW]);
}

bool run_flame(Session *session)
{
    const Settings *settings = &session->settings;
    return session_load_against(session, PICTURE_NEEDS, &settings->base) &&
           flame_report(&session->report, &settings->flame, base_of(session),
                        &session->profiles[NEW]);
}

bool run_graph(Session *session)
{
    return session_load(session, PICTURE_NEEDS) &&
           graph_report(&session->report, &session->settings.graph, &session->profiles[NEW]);
}
