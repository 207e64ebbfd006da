// One run, from arguments to exit status.
#include "cli.h"

#include "callsift/output/save.h"
#include "commands.h"

#include <errno.h>
#include <unistd.h>

// The output of `record` is the profile, which it writes itself.
static bool writes_to_file(const Session *session)
{
    return settings_name_output(&session->settings) && session->command->bit != FOR_RECORD;
}

static Style choose_style(const Session *session)
{
    const Settings *settings = &session->settings;
    const bool is_chart = settings->format == FORMAT_CHART;
    Style style = {.format = is_chart ? FORMAT_TEXT : (TableFormat)settings->format};
    style.columns = writes_to_file(session) || style.format != FORMAT_TEXT
                        ? 0
                        : terminal_columns(STDOUT_FILENO);
    style.colour =
        settings->colour == COLOUR_ALWAYS ||
        (settings->colour == COLOUR_AUTO && style.columns > 0 && terminal_wants_colour());
    const bool is_comment =
        session->command->bit & (FOR_DIFF | FOR_CHECK) && style.format == FORMAT_MARKDOWN;
    const bool is_picture = is_chart || (session->command->bit & (FOR_FLAME | FOR_GRAPH) &&
                                         settings->show.flame_format != FLAME_FOLDED);
    style.short_names = settings->names == NAMES_SHORT ||
                        (settings->names == NAMES_AUTO &&
                         (is_picture || is_comment ||
                          (style.columns > 0 && settings->show.flame_format != FLAME_FOLDED)));
    return style;
}

static bool run_command(Session *session)
{
    Settings *settings = &session->settings;
    if (settings->help) {
        help_write(session);
        return true;
    }
    if (settings->version) {
        write_string(session->report.out, "callsift " CALLSIFT_VERSION "\n");
        return true;
    }
    if (!settings_complete(settings, &session->error))
        return false;
    session->report.out->jobs = settings_jobs(settings);
    return session->command->run(session);
}

static bool deliver(Session *session, Writer *out)
{
    if (writes_to_file(session))
        return writer_save(out, session->settings.output, &session->error);
    writer_flush(out);
    return out->problem == 0 ||
           FAIL(&session->error, "cannot write the output: %s", error_reason(out->problem).text);
}

static void print_diagnostics(Session *session)
{
    const StringList warnings = warnings_spell(&session->arena, &session->warnings);
    for (Id i = 0; i < warnings.count; i++)
        diagnostic_print("warning: ", warnings.items[i]);
    for (Id i = 0; i < session->report.problems.count; i++)
        diagnostic_print("", session->report.problems.items[i]);
}

static bool run_session(Session *session)
{
    const Settings *settings = &session->settings;
    Writer out = writes_to_file(session) ? writer_for_file(&session->arena, settings->output)
                                         : writer_new(&session->arena, STDOUT_FILENO);
    session->report = (Report){&session->arena,    &settings->common, &out, choose_style(session),
                               &session->warnings, &session->error,   false};
    bool ok = run_command(session);
    if (ok && deliver(session, &out))
        print_diagnostics(session);
    else if (ok)
        ok = out.problem == EPIPE; // the reader has seen enough
    save_abandon();
    session->report.out = NULL;
    return ok;
}

int cli_run(int argc, char **argv, unsigned least_keep)
{
    Session session = {.commands = COMMANDS, .least_keep = least_keep};
    memory_set_exhaustion_hook(exit_out_of_memory);
    const bool ok = arguments_parse(&session, argc, argv) && run_session(&session);
    if (!ok)
        diagnostic_print("", session.error.message);
    for (int s = 0; s < SIDES; s++)
        profile_free(&session.profiles[s]);
    settings_free(&session.settings);
    for (LineSettings *planned = session.planned; planned; planned = planned->next)
        settings_free(&planned->settings);
    arena_free(&session.warnings.arena);
    arena_free(&session.arena);
    if (!ok || session.report.problems.count > 0)
        return EXIT_TROUBLE;
    return session.report.over_limit ? EXIT_OVER_LIMIT : 0;
}
