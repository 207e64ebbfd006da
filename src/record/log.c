// A message begins with its process's id, between signs that say whom it is for:
//
//     ==7== Callgrind, a call-graph generating cache profiler     for users
//     --7--   Zeroing costs...                                    only under -v
//     --7-- Start dumping at BB 31348 (--dump-before=fork)...
//     **8** hello                                                 from VALGRIND_PRINTF
#include "log.h"

#include <signal.h>

#define ZEROING "  Zeroing costs..."
#define DUMPING "Start dumping at BB "

typedef struct {
    char sign; // '\0' for text without a process
    uint64_t pid;
    Text whole, text;
} Message;

// ---- Counting

static void set_instrumentation(RunLog *log, LoggedProcess *process, bool is_on)
{
    process->instrumentation = is_on ? INSTRUMENTATION_ON : INSTRUMENTATION_OFF;
    process->has_counted |= is_on;
    process->open_span.was_off |= !is_on;
    if (is_on)
        process->open_span.counts_from = MIN(process->open_span.counts_from, log->now);
    log->was_ever_on |= is_on;
    log->was_ever_off |= !is_on;
}

// Callgrind reports only a switch that changes something.
static void switch_instrumentation(RunLog *log, LoggedProcess *process, bool is_on)
{
    if (process->instrumentation == INSTRUMENTATION_INHERITED) {
        process->was_forked_off = is_on;
        set_instrumentation(log, process, true);
    }
    set_instrumentation(log, process, is_on);
}

static void begin_program(RunLog *log, LoggedProcess *process)
{
    process->lost_at_exec |=
        process->open_span.counts_from != NEVER && process->last_cause != DUMP_AT_EXEC;
    process->open_span = (Span){NEVER, .begins_program = true};
    process->last_cause = DUMP_OF_USER;
    process->has_counted = false;
    set_instrumentation(log, process, log->starts_instrumented);
    log->programs++;
}

// "31348 (--dump-before=fork)..."
static void note_dump(RunLog *log, LoggedProcess *process, Text rest)
{
    text_take_until(&rest, '(');
    rest.length -= text_ends_with(rest, ")...") ? strlen(")...") : 0;
    process->last_cause = triggers_find_cause(log->triggers, text_copy(log->arena, rest));
    // Only instrumented code can enter one of our triggers.
    if (!dump_is_wanted(process->last_cause)) {
        set_instrumentation(log, process, true);
        process->has_own_dump = true;
    }
    process->open_span.end = log->now;
    VECTOR_PUSH(log->arena, &process->spans, process->open_span);
    process->open_span = (Span){process->instrumentation == INSTRUMENTATION_ON ? log->now : NEVER,
                                .was_off = process->instrumentation == INSTRUMENTATION_OFF};
}

static void follow_verbose(RunLog *log, LoggedProcess *process, Text text)
{
    if (text_take_prefix(&text, DUMPING)) {
        note_dump(log, process, text);
    } else if (text_is(text, ZEROING)) {
        process->open_span.was_zeroed = log->was_ever_zeroed = true;
        process->open_span.zeroed_late |=
            process->has_counted || process->instrumentation == INSTRUMENTATION_INHERITED;
    } else if (text_ends_with(text, ": instrumentation switched ON")) {
        switch_instrumentation(log, process, true);
    } else if (text_ends_with(text, ": instrumentation switched OFF")) {
        switch_instrumentation(log, process, false);
    } else if (text_find(text, "/vgpreload_dhat-")) {
        process->evades_dhat = false;
    }
}

// ---- What the user sees

static void set_banner(RunLog *log, LoggedProcess *process, bool is_in_it)
{
    log->open_banners += (uint32_t)(is_in_it - process->is_in_its_banner);
    process->is_in_its_banner = is_in_it;
}

static void follow_plain(RunLog *log, LoggedProcess *process, Text text)
{
    // Each begins a paragraph that Valgrind leaves out under --quiet.
    static const char *const ROUTINE[] = {"For interactive control",
                                          "Events    :",
                                          "embedded gdbserver",
                                          "TO CONTROL THIS PROCESS",
                                          "Warning: invalid file descriptor",
                                          "Adding active redirection",
                                          "Cache configuration used",
                                          "WARNING: new redirection conflicts",
                                          "Preferring higher priority redirection",
                                          "Total:     "};
    uint64_t signal;
    const bool is_dhat = text_starts_with(text, "DHAT, a dynamic heap");
    if (is_dhat || text_starts_with(text, "Callgrind, a call-graph")) {
        process->evades_dhat = is_dhat;
        begin_program(log, process);
        set_banner(log, process, true);
        process->is_muted = true;
    } else if (text_starts_with(text, "Remote side has terminated connection")) {
        process->requests++;
        process->has_late_request |= process->has_own_dump;
        process->is_muted = true;
    } else if (text_take_prefix(&text, "Process terminating with default action of signal ") &&
               text_take_decimal(&text, &signal)) {
        process->signal = (int)MIN(signal, UINT8_MAX);
        // The stack of a crash is worth showing.
        process->is_muted = signal != SIGSEGV && signal != SIGBUS && signal != SIGILL &&
                            signal != SIGFPE && signal != SIGTRAP && signal != SIGABRT;
    } else {
        process->is_muted |= text_starts_with_any(text, ROUTINE, COUNT_OF(ROUTINE));
    }
}

static void find_advice(RunLog *log, Text text)
{
    if (text_find(text, "unhandled dwarf") || text_find(text, "debuginfo reader"))
        log->advice = "it cannot read the debug information, so compile with -gdwarf-4";
    else if (text_find(text, "can not open cache simulation output file"))
        log->advice = "it could not write in the temporary folder, as after a chroot or on a full "
                      "disk";
}

static LoggedProcess *reach_process(RunLog *log, uint64_t pid)
{
    const Id id = KEY_TABLE_ADD(log->arena, &log->pids, &pid);
    const bool is_new = id == log->processes.count;
    LoggedProcess *process = VECTOR_REACH(log->arena, &log->processes, id,
                                          (LoggedProcess){log->now, .open_span = {NEVER}});
    // The log does not say which process forked it, but all have had the same to hand down.
    if (is_new && log->was_ever_on && !log->was_ever_off)
        set_instrumentation(log, process, true);
    return process;
}

// Returns whether it is worth showing.
static bool follow(RunLog *log, const Message *message)
{
    log->now++;
    find_advice(log, message->text);
    // A banner's command is written in pieces, and another process may come in between.
    if (message->sign == '\0')
        return log->open_banners == 0 || text_starts_with(message->text, "valgrind: ");
    LoggedProcess *process = reach_process(log, message->pid);
    if (message->sign == '=') {
        follow_plain(log, process, message->text);
        return !process->is_muted;
    }
    if (message->sign == '*') {
        log->last_printer = message->pid;
        return true;
    }
    set_banner(log, process, false);
    process->is_muted = false;
    follow_verbose(log, process, message->text);
    return text_starts_with(message->text, "WARNING: ") ||
           text_starts_with(message->text, "warning: ");
}

// ---- Lines

static bool take_prefix(Text *rest, Message *message)
{
    Text after = *rest;
    if (after.length == 0 || after.bytes[0] == '\0' || !strchr("=-*", after.bytes[0]))
        return false;
    const char signs[] = {after.bytes[0], after.bytes[0], '\0'};
    if (!text_take_prefix(&after, signs) || !text_take_decimal(&after, &message->pid) ||
        !text_take_prefix(&after, signs) || !text_take_prefix(&after, " "))
        return false;
    message->sign = signs[0];
    *rest = after;
    return true;
}

// After a VALGRIND_PRINTF that did not end its line, the process's next message has no prefix.
static bool is_bare_message(const RunLog *log, const Message *before, Text text)
{
    static const char *const STARTS[] = {ZEROING, DUMPING,
                                         "Client Request: instrumentation switched"};
    return (before->sign == '*' || (before->sign == '\0' && log->last_printer != 0)) &&
           text_starts_with_any(text, STARTS, COUNT_OF(STARTS));
}

// One process may write into the middle of another's line.
static Message take_message(const RunLog *log, Text *line)
{
    const char *start = line->bytes;
    Message message = {0};
    if (!take_prefix(line, &message) && is_bare_message(log, &message, *line))
        message = (Message){'-', log->last_printer};
    const char *text = line->bytes;
    for (Text probe = *line; line->length > 0 && !take_prefix(&probe, &(Message){0}) &&
                             !is_bare_message(log, &message, *line);
         probe = *line)
        *line = text_from(*line, 1);
    message.whole = text_between(start, line->bytes);
    message.text = text_between(text, line->bytes);
    return message;
}

void log_read(RunLog *log, Text bytes, Buffer *shown)
{
    Buffer *unread = &log->unread;
    buffer_add(unread, bytes);
    Text rest = buffer_text(unread);
    while (memchr(rest.bytes, '\n', rest.length)) {
        for (Text line = text_take_until(&rest, '\n'); line.length > 0;) {
            const Message message = take_message(log, &line);
            if ((follow(log, &message) && message.text.length > 0) || log->shows_all) {
                buffer_add(shown, message.whole);
                buffer_add_string(shown, "\n");
            }
        }
    }
    memmove(unread->bytes, rest.bytes, rest.length);
    unread->length = rest.length;
}

const LoggedProcess *log_find(const RunLog *log, uint64_t pid)
{
    const Id id = KEY_TABLE_FIND(&log->pids, &pid);
    return id == ID_NONE ? NULL : &log->processes.items[id];
}
