// `record`: runs a program under Valgrind, and says on stderr where its cost is.
#include "callsift/base/path.h"
#include "callsift/record/interrupts.h"
#include "commands.h"

#include <errno.h>
#include <unistd.h>

enum { SUMMARY_ROWS = 10 };

static void print_notice(const char *message)
{
    diagnostic_print("", message);
}

// Nobody should wait an hour to learn that the profile has nowhere to go.
static bool check_output(Session *session, const char *path, const char *program)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (string_equal(path, "-") || (exists && !S_ISREG(status.st_mode)))
        return FAIL(&session->error, "record writes its profile to a regular file, not to %s",
                    path);
    if ((exists && access(path, W_OK) != 0) ||
        access(path_join(&session->arena, path_parent(&session->arena, path), "."), W_OK) != 0)
        return FAIL(&session->error, "cannot write %s: %s", path, error_reason(errno).text);
    const Source source = session_source(session, &session->settings, NEW);
    return source_check_output(&source, &session->settings.operands, &session->error) &&
           source_check_output(&source, &(StringList){&program, 1, 1}, &session->error);
}

static void summarise(Session *session, const char *path, const char *program)
{
    Arena *arena = &session->arena;
    Writer out = writer_new(arena, STDERR_FILENO);
    const unsigned columns = terminal_columns(STDERR_FILENO);
    Report report = session->report;
    report.common = &(CommonOptions){.rows = {true, SUMMARY_ROWS}};
    report.out = &out;
    report.style = (Style){FORMAT_TEXT, columns, columns > 0 && terminal_wants_colour(), true};
    Source source = session_source(session, &session->settings, NEW);
    source.paths = (StringList){&path, 1, 1};
    source.output = NULL;
    source.options.has_whole_runs = source.options.knows_completeness = true;
    if (!source_load(arena, &source, KEEP_CALLS, &session->profiles[NEW], NULL, &session->warnings,
                     &session->error) ||
        !recorded_report(&report, &session->profiles[NEW], path_real(arena, program)))
        VECTOR_PUSH(arena, &session->report.problems,
                    text_copy(arena, text_of(session->error.message)));
    writer_flush(&out);
}

bool run_record(Session *session)
{
    Arena *arena = &session->arena;
    const Settings *settings = &session->settings;
    if (settings->operands.count == 0)
        return FAIL(&session->error, "name a program: callsift record %s",
                    session->command->operands);
    const Recording recording = {
        &settings->record,
        settings->operands,
        .output = settings->output
                      ? settings->output
                      : arena_printf(arena, "%s.out.%ld",
                                     settings->record.heap ? "dhat" : "callgrind", (long)getpid()),
        .with_addresses = true,
        .with_jumps = true,
        .with_threads = true};
    const char *program;
    Interrupts interrupts;
    RecordResult result = {0};
    if (!recording_check(arena, &recording, &program, &session->error) ||
        !check_output(session, recording.output, program))
        return false;
    interrupts_catch(&interrupts);
    recordings_run(arena, &recording, 1, 1, &(RecordWatcher){print_notice, annex_make, heaps_merge},
                   &result);
    interrupts_restore(&interrupts);
    const RecordOutcome *outcome = &result.outcome;
    if (!outcome->is_saved)
        return FAIL(&session->error, "%s",
                    result.has_ended ? outcome->failure.message : "interrupted");
    summarise(session, recording.output, program);
    if (outcome->doubt.message[0] != '\0')
        warnings_add(&session->warnings, "%s", outcome->doubt.message);
    if (outcome->remark.message[0] != '\0')
        warnings_add(&session->warnings, "%s", outcome->remark.message);
    if (outcome->failure.message[0] != '\0')
        VECTOR_PUSH(arena, &session->report.problems,
                    arena_printf(arena, "%s; its profile is kept in %s", outcome->failure.message,
                                 recording.output));
    return true;
}
