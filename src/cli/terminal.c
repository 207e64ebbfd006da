// The size of a terminal and the CPUs of a process lie outside POSIX. Each has a fallback.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#undef _XOPEN_SOURCE
#define _GNU_SOURCE 1
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "terminal.h"

#include "callsift/base/clock.h"
#include "callsift/base/path.h"
#include "callsift/output/escape.h"
#include "callsift/output/save.h"
#include "cli.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_COLUMNS = 80,
    MOST_COLUMNS = 10000,
    PROGRESS_DELAY_MS = 500,
    PROGRESS_INTERVAL_MS = 100
};

_Noreturn void exit_out_of_memory(void)
{
    static const char MESSAGE[] = "callsift: out of memory\n";
    save_abandon();
    const ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    (void)written; // there is nobody left to tell
    _exit(EXIT_TROUBLE);
}

unsigned terminal_columns(int descriptor)
{
    if (!isatty(descriptor))
        return 0;
#ifdef TIOCGWINSZ
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        return size.ws_col;
#endif
    const char *variable = getenv("COLUMNS");
    uint64_t columns;
    const bool valid = variable && text_to_decimal(text_of(variable), &columns) && columns > 0 &&
                       columns < MOST_COLUMNS;
    return valid ? (unsigned)columns : DEFAULT_COLUMNS;
}

bool terminal_is_dumb(void)
{
    const char *kind = getenv("TERM");
    return kind && string_equal(kind, "dumb");
}

bool terminal_wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && refusal[0] != '\0') && !terminal_is_dumb();
}

bool status_can_show(void)
{
    return isatty(STDERR_FILENO) && !terminal_is_dumb();
}

unsigned processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
#ifdef _SC_NPROCESSORS_ONLN
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (online > 0)
        return (unsigned)online;
#endif
    return 1;
}

static void print(const char *before, Text message, const char *after)
{
    Arena arena = {0};
    Writer out = writer_new(&arena, STDERR_FILENO);
    write_string(&out, before);
    write_text(&out, text_printable(&arena, message));
    write_string(&out, after);
    writer_flush(&out);
    arena_free(&arena);
}

void diagnostic_print(const char *prefix, const char *message)
{
    Arena arena = {0};
    print(arena_printf(&arena, "callsift: %s", prefix), text_of(message), "\n");
    arena_free(&arena);
}

void diagnostic_quote(Text lines)
{
    while (lines.length > 0) {
        Text line = text_trim_end(text_take_until(&lines, '\n'));
        const char *before = "    ";
        do {
            const Text piece = text_take_until(&line, '\t');
            print(before, piece, line.length > 0 ? "" : "\n");
            before = "\t";
        } while (line.length > 0);
    }
}

void status_show(const char *line)
{
    static const char START[] = "\rcallsift: ";
    if (!line) {
        print("\r", text_of(""), "\033[K");
        return;
    }
    Arena arena = {0};
    const size_t columns = MAX(terminal_columns(STDERR_FILENO), sizeof START) - sizeof START;
    print(START, text_head(text_printable(&arena, text_of(line)), columns), "\033[K");
    arena_free(&arena);
}

void progress_update(void *context, const char *path, uint64_t bytes)
{
    Progress *progress = context;
    if (!path) {
        if (progress->shown_at > 0)
            status_show(NULL);
        *progress = (Progress){0};
        return;
    }
    if (progress->start == 0)
        progress->start = clock_milliseconds();
    const long elapsed = (long)(clock_milliseconds() - progress->start);
    if (elapsed < PROGRESS_DELAY_MS || elapsed < progress->shown_at + PROGRESS_INTERVAL_MS)
        return;
    progress->shown_at = elapsed;
    Arena arena = {0};
    status_show(arena_printf(&arena, "reading %.40s: %s MB", path_base(path),
                             number_grouped((int64_t)(bytes / 1000000)).text));
    arena_free(&arena);
}
