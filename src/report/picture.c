#include "picture.h"

#include "callsift/base/path.h"
#include "callsift/output/shorten.h"

unsigned picture_needs(const Report *report, const ShowOptions *options)
{
    (void)report, (void)options;
    return KEEP_CALLS | KEEP_CALLERS;
}

const Result *picture_open(const Report *report, const Profile *base, const Profile *profile,
                           bool with_stacks)
{
    const Result *result = report_open(report, base, profile, (Needs){.stacks = with_stacks});
    if (!result || !report_refuse_ratios(report, result))
        return NULL;
    if (result->shown.count > 1) {
        error_set(report->error, "a picture or a tree shows one event; give --show one name");
        return NULL;
    }
    return report_check_drawable(report, result) ? result : NULL;
}

const char *picture_title(const Profile *profile)
{
    const char *command = profile->origin.command;
    return command && command[0] != '\0' ? command : path_base(profile->origin.path);
}

const char **picture_names(const Report *report, const CallGraph *graph, const IdList *nodes)
{
    const char **names = ARENA_NEW(report->arena, const char *, nodes->count);
    for (Id i = 0; i < nodes->count; i++)
        names[i] = call_graph_name(graph, nodes->items[i]);
    if (!report->style.short_names)
        return names;
    shorten_names(report->arena, names, nodes->count);
    return names;
}

const char *picture_place(const Profile *profile, NameId name)
{
    return name == NAME_EMPTY || name == NAME_UNKNOWN ? NULL : profile_string(profile, name);
}
