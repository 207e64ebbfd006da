#include "picture.h"

#include "callsift/base/path.h"
#include "callsift/output/shorten.h"

bool picture_choose_event(View *view, Report *report, const Profile *base, const Profile *profile)
{
    if (!(base ? view_open_with(view, report, profile,
                                comparison_default_event(base, profile, report->warnings))
               : view_open(view, report, profile)))
        return false;
    if (!view_refuse_ratios(view))
        return false;
    if (view->telling > 1)
        return FAIL(report->error, "a picture or a tree shows one event; give --show one name");
    return view_check_drawable(view);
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

void buffer_add_percent(Buffer *buffer, Cost part, Cost whole)
{
    buffer_add_string(buffer, number_fixed(percent_of(part, whole), 2).text);
    buffer_add_string(buffer, "%");
}

const char *picture_place(const Profile *profile, NameId name)
{
    return name == NAME_EMPTY || name == NAME_UNKNOWN ? NULL : profile_string(profile, name);
}
