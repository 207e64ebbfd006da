// SIGWINCH and the size of a terminal lie outside POSIX.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#undef _XOPEN_SOURCE
#define _GNU_SOURCE 1
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "tty.h"

#include "callsift/base/child.h"
#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { DEFAULT_ROWS = 24, MOST_CELLS = 2000, READ_BYTES = 4096 };

// The other screen, no cursor, no wrapping, and the mouse.
static const char TAKE[] = "\033[?1049h\033[?25l\033[?7l\033[?1000h\033[?1006h";
static const char GIVE_BACK[] = "\033[?1006l\033[?1000l\033[m\033[?7h\033[?25h\033[?1049l";

static const int SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGABRT, SIGUSR1,
                              SIGUSR2, SIGALRM, SIGXCPU, SIGSEGV, SIGBUS,  SIGFPE,
                              SIGILL,  SIGTSTP, SIGCONT, SIGWINCH};

// The signal handler needs all of this.
static struct {
    int keys, wake[2];
    struct termios usual, raw;
    bool has_handlers;
    volatile sig_atomic_t is_entered, is_lent, must_end;
    struct sigaction before[COUNT_OF(SIGNALS)];
} tty = {-1, {-1, -1}};

static void say(int descriptor, const char *bytes, size_t size)
{
    const ssize_t written = write(descriptor, bytes, size);
    (void)written; // a terminal that has gone is noticed on reading
}

// In the background, the first call stops the program until it is in the foreground again.
static void enter(void)
{
    (void)tcdrain(tty.keys);
    tty.is_entered = true;
    (void)tcsetattr(tty.keys, TCSADRAIN, &tty.raw);
    say(STDOUT_FILENO, TAKE, sizeof TAKE - 1);
}

static void leave(void)
{
    if (!tty.is_entered)
        return;
    say(STDOUT_FILENO, GIVE_BACK, sizeof GIVE_BACK - 1);
    (void)tcsetattr(tty.keys, TCSAFLUSH, &tty.usual);
    tty.is_entered = false;
}

// Lets the signal do what it does without a handler. Only a stop comes back from that.
static void take_default_action(int number)
{
    struct sigaction ours;
    sigset_t one;
    (void)sigemptyset(&one);
    (void)sigaddset(&one, number);
    (void)sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    (void)pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    (void)raise(number);
    (void)sigaction(number, &ours, NULL);
}

// The terminal is given back at once, since the main loop may be busy for long. The next frame
// takes it again. An editor gets the user's interrupts itself, and is not left behind.
static void handle(int number)
{
    const int saved_errno = errno;
    if (tty.is_lent && (number == SIGINT || number == SIGQUIT || number == SIGTERM)) {
        tty.must_end |= number == SIGTERM;
    } else if (number == SIGCONT) {
        if (tty.is_entered && tcgetpgrp(tty.keys) == getpgrp())
            (void)tcsetattr(tty.keys, TCSANOW, &tty.raw);
    } else if (number != SIGWINCH) {
        leave();
        take_default_action(number);
    }
    say(tty.wake[1], "", 1);
    errno = saved_errno;
}

static void exit_without_terminal(void)
{
    leave();
    exit_out_of_memory();
}

bool tty_open(Error *error)
{
    if (!isatty(STDOUT_FILENO))
        return FAIL(error, "browse needs a terminal, and its output is not one; use callsift top");
    if (terminal_is_dumb())
        return FAIL(error, "browse needs a terminal that can move its cursor, and TERM is dumb");
    // macOS cannot poll /dev/tty, so standard input serves where it can.
    tty.keys = isatty(STDIN_FILENO) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                    : open("/dev/tty", O_RDWR | O_CLOEXEC);
    return tty.keys >= 0 || FAIL(error, "browse needs a terminal to read keys from: /dev/tty: %s",
                                 error_reason(errno).text);
}

bool tty_take(Error *error)
{
    if (tcgetattr(tty.keys, &tty.usual) != 0 || !pipe_open(tty.wake) ||
        fcntl(tty.wake[1], F_SETFL, O_NONBLOCK) != 0)
        return FAIL(error, "cannot use the terminal: %s", error_reason(errno).text);
    tty.raw = tty.usual;
    tty.raw.c_iflag &= ~(tcflag_t)(ICRNL | INLCR | IGNCR | IXON | ISTRIP);
    tty.raw.c_lflag = (tty.raw.c_lflag & ~(tcflag_t)(ECHO | ICANON | IEXTEN)) | ISIG;
    tty.raw.c_cc[VMIN] = 1;
    tty.raw.c_cc[VTIME] = 0;
    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
    (void)sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &tty.before[i]) == 0 && tty.before[i].sa_handler == SIG_DFL)
            (void)sigaction(SIGNALS[i], &action, NULL);
    memory_set_exhaustion_hook(exit_without_terminal);
    tty.has_handlers = true;
    return true;
}

void tty_write(const Buffer *bytes)
{
    if (!tty.is_entered)
        enter();
    (void)write_all(STDOUT_FILENO, bytes);
}

void tty_close(void)
{
    leave();
    for (size_t i = 0; i < COUNT_OF(SIGNALS) && tty.has_handlers; i++)
        (void)sigaction(SIGNALS[i], &tty.before[i], NULL);
    descriptor_close(&tty.keys);
    descriptor_close(&tty.wake[0]);
    descriptor_close(&tty.wake[1]);
}

// By the variables alone, since a container often lacks the locale that they name.
Abilities tty_abilities(bool has_colour)
{
    static const char *const VARIABLES[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    const char *locale = "";
    for (size_t i = 0; i < COUNT_OF(VARIABLES) && (!locale || locale[0] == '\0'); i++)
        locale = getenv(VARIABLES[i]);
    const char *dot = locale ? strchr(locale, '.') : NULL, *code = dot ? dot + 1 : locale;
    return (Abilities){has_colour, code && (strncasecmp(code, "UTF-8", 5) == 0 ||
                                            strncasecmp(code, "utf8", 4) == 0)};
}

void tty_size(unsigned *width, unsigned *height)
{
    struct winsize size;
    const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0;
    *width = MIN(terminal_columns(STDOUT_FILENO), MOST_CELLS);
    *height = is_known ? MIN(size.ws_row, MOST_CELLS) : DEFAULT_ROWS;
}

TtyEvent tty_wait(Buffer *input, int milliseconds)
{
    struct pollfd waits[] = {{tty.wake[0], POLLIN, 0}, {tty.keys, POLLIN, 0}};
    int ready;
    do
        ready = poll(waits, COUNT_OF(waits), milliseconds);
    while (ready < 0 && errno == EINTR);
    if (ready <= 0)
        return ready == 0 ? TTY_QUIET : TTY_GONE;
    const bool is_woken = waits[0].revents != 0;
    const ssize_t got =
        read_some(is_woken ? tty.wake[0] : tty.keys, buffer_reserve(input, READ_BYTES), READ_BYTES);
    if (is_woken)
        return TTY_DISTURBED;
    input->length += (size_t)MAX(got, 0);
    return got > 0 ? TTY_INPUT : TTY_GONE;
}

bool tty_run(const char *const *arguments, Error *error)
{
    tty.is_lent = true;
    leave();
    const int problem = child_run_attached(arguments, tty.keys);
    tty.is_lent = false;
    if (tty.must_end)
        take_default_action(SIGTERM);
    say(tty.wake[1], "", 1);
    return problem == 0 || FAIL(error, "Cannot run %s: %s. Set VISUAL or EDITOR.", arguments[0],
                                error_reason(problem).text);
}
