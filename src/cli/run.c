// From operands to a loaded profile to a report.
#include "commands.h"
#include "terminal.h"

bool session_load(Session *session, Profile *profile, unsigned keep, const StringList *paths)
{
    LoadOptions options = session->settings.load;
    Progress progress;
    if (progress_start(&progress)) {
        options.progress = progress_update;
        options.progress_context = &progress;
    }
    profile_init(profile, keep);
    const bool ok = profile_load(profile, paths->items, paths->count, &options, &session->warnings,
                                 &session->error);
    progress_end(&progress);
    return ok;
}

bool session_default_profile(Session *session)
{
    StringList *operands = &session->settings.operands;
    const char *newest;
    if (operands->count > 0)
        return true;
    if (!profile_find_newest(&session->arena, &newest, &session->error))
        return false;
    VECTOR_PUSH(&session->arena, operands, newest);
    // The classic report names it in its header.
    if (session->command->bit != FOR_ANNOTATE)
        warnings_add(&session->warnings, "no profile was named, so the newest was read: %s",
                     newest);
    return true;
}

bool run_on_profiles(Session *session)
{
    const Command *command = session->command;
    if (!session_default_profile(session))
        return false;
    Profile profile;
    const bool ok = session_load(session, &profile, command->needs(&session->settings.request),
                                 &session->settings.operands) &&
                    command->report(&session->report, &profile);
    profile_free(&profile);
    return ok;
}

bool run_annotate(Session *session)
{
    Settings *settings = &session->settings;
    const StringList operands = settings->operands;
    settings->operands = (StringList){0};
    settings->load.wants_lines = classic_wants_lines;
    settings->load.wants_lines_context = &session->report;
    for (Id i = 0; i < operands.count; i++) {
        bool is_profile = true;
        if (i > 0 && !path_holds_profile(operands.items[i], &is_profile, &session->error))
            return false;
        StringList *list = is_profile ? &settings->operands : &settings->request.sources;
        VECTOR_PUSH(&session->arena, list, operands.items[i]);
    }
    return run_on_profiles(session);
}

bool run_with_pattern(Session *session)
{
    StringList *operands = &session->settings.operands;
    if (operands->count == 0)
        return FAIL(&session->error, "name a function: callsift %s %s", session->command->name,
                    session->command->operands);
    session->settings.request.pattern = operands->items[0];
    operands->count--;
    memmove(operands->items, operands->items + 1, operands->count * sizeof(const char *));
    return run_on_profiles(session);
}
