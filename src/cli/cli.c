// One run, from arguments to exit status.
#include "cli.h"

#include "callsift/output/save.h"
#include "commands.h"
#include "terminal.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_JOBS = 64 };

static bool writes_to_file(const Settings *settings)
{
    return settings->output && !string_equal(settings->output, "-") && !settings->help &&
           !settings->version;
}

static Style choose_style(const Session *session)
{
    const Settings *settings = &session->settings;
    Style style = {.format = (TableFormat)settings->format};
    style.columns =
        writes_to_file(settings) || style.format != FORMAT_TEXT ? 0 : terminal_columns();
    style.colour =
        settings->colour == COLOUR_ALWAYS ||
        (settings->colour == COLOUR_AUTO && style.columns > 0 && terminal_wants_colour());
    const bool is_comment = session->command->bit == FOR_DIFF && style.format == FORMAT_MARKDOWN;
    const bool is_picture =
        session->command->bit & (FOR_FLAME | FOR_GRAPH) && settings->flame.format != FLAME_FOLDED;
    style.short_names = settings->names == NAMES_SHORT ||
                        (settings->names == NAMES_AUTO &&
                         (is_picture || is_comment ||
                          (style.columns > 0 && settings->flame.format != FLAME_FOLDED)));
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
    if (settings->jobs.given && settings->jobs.number == 0)
        return FAIL(&session->error, "--jobs takes a number from 1 up");
    settings->load.jobs =
        settings->jobs.given ? (unsigned)MIN(settings->jobs.number, MOST_JOBS) : processor_count();
    settings->common.search.output = writes_to_file(settings) ? settings->output : NULL;
    Optional *number = &settings->load.part;
    number->given = settings->part && text_to_decimal(text_of(settings->part), &number->number);
    settings->load.label = number->given ? NULL : settings->part;
    settings->diff.accepts_unsound = settings->load.partial;
    settings->diff.chose_portion =
        settings->part || settings->load.thread.given || settings->diff.by == BY_PART;
    return session->command->run(session);
}

static bool deliver(Session *session, Writer *out)
{
    if (writes_to_file(&session->settings))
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
    Writer out =
        writer_new(&session->arena, writes_to_file(settings) ? WRITER_IN_MEMORY : STDOUT_FILENO);
    session->report = (Report){&session->arena,    &settings->common, &out, choose_style(session),
                               &session->warnings, &session->error,   false};
    bool ok = run_command(session);
    if (ok && deliver(session, &out))
        print_diagnostics(session);
    else if (ok)
        ok = out.problem == EPIPE; // the reader has seen enough
    session->report.out = NULL;
    return ok;
}

int cli_run(int argc, char **argv, unsigned least_keep)
{
    Session session = {.least_keep = least_keep};
    memory_set_exhaustion_hook(exit_out_of_memory);
    const bool ok = arguments_parse(&session, argc, argv) && run_session(&session);
    if (!ok)
        diagnostic_print("", session.error.message);
    for (int s = 0; s < SIDES; s++)
        profile_free(&session.profiles[s]);
    settings_free(&session.settings);
    arena_free(&session.warnings.arena);
    arena_free(&session.arena);
    if (!ok || session.report.problems.count > 0)
        return EXIT_TROUBLE;
    return session.report.over_limit ? EXIT_OVER_LIMIT : 0;
}
