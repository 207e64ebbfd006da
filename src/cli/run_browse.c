// `browse`: keys from the terminal to the browser, and its screen back.
#include "callsift/base/path.h"
#include "callsift/browse/browse.h"
#include "commands.h"
#include "tty.h"

#include <stdlib.h>

// How long the rest of an escape sequence may take to arrive.
enum { SEQUENCE_MS = 40 };

enum { LARGE_BYTES = 16 << 20 };

typedef struct {
    Abilities abilities;
    Writer out;
    Screen shown; // what the terminal has; empty until the browser has the terminal
} Console;

static void show(Console *console, const Screen *screen)
{
    console->out.buffer.length = 0;
    screen_write(&console->out, screen, &console->shown, console->abilities);
    tty_write(&console->out.buffer);
}

static void announce(void *context, const char *what)
{
    Console *console = context;
    if (console->shown.height == 0)
        return;
    // It replaces the bottom line, which the next frame must therefore write again.
    Pen pen = screen_pen(&console->shown, console->shown.height - 1);
    pen_paint(pen, INK_COUNT);
    console->out.buffer.length = 0;
    write_format(&console->out, "\033[%uH\033[K %s...", console->shown.height, what);
    tty_write(&console->out.buffer);
}

// The variable may have options, separated by blanks. Most editors take +LINE.
static bool edit(void *context, const char *path, uint64_t line, Error *error)
{
    (void)context;
    const char *command = getenv("VISUAL");
    if (!command || text_trim(text_of(command)).length == 0)
        command = getenv("EDITOR");
    Text rest = text_trim(text_of(command ? command : ""));
    Arena arena = {0};
    StringList words = {0};
    do
        VECTOR_PUSH(&arena, &words,
                    rest.length > 0 ? text_copy(&arena, text_take_word(&rest)) : "vi");
    while (rest.length > 0);
    const Text name = text_of(path_base(words.items[0]));
    const char *file = arena_printf(&arena, "%s%s", path[0] == '/' ? "" : "./", path);
    if (text_is_one_of(name, "code codium"))
        VECTOR_PUSH(&arena, &words, "--goto");
    if (text_is_one_of(name, "code codium subl zed hx"))
        file = arena_printf(&arena, "%s:%s", file, number_unsigned(line).text);
    else
        VECTOR_PUSH(&arena, &words, arena_printf(&arena, "+%s", number_unsigned(line).text));
    VECTOR_PUSH(&arena, &words, file);
    VECTOR_PUSH(&arena, &words, NULL);
    const bool ok = tty_run(words.items, error);
    arena_free(&arena);
    return ok;
}

static const Screen *draw(Browser *browser)
{
    unsigned width, height;
    tty_size(&width, &height);
    return browser_draw(browser, width, height);
}

// Each key acts on the screen that the keys before it have made, but only the last screen is sent.
static bool press_all(Browser *browser, Buffer *input, bool is_all)
{
    Text rest = buffer_text(input);
    bool goes_on = true;
    for (Key key; goes_on && key_take(&rest, is_all, &key);) {
        goes_on = browser_press(browser, key);
        if (goes_on && rest.length > 0)
            draw(browser);
    }
    memmove(input->bytes, rest.bytes, input->length = rest.length);
    return goes_on;
}

static void follow_keys(Console *console, Browser *browser)
{
    Buffer input = {.arena = console->out.buffer.arena};
    TtyEvent event;
    do {
        show(console, draw(browser));
        event = tty_wait(&input, input.length > 0 ? SEQUENCE_MS : -1);
        if (event == TTY_DISTURBED)
            screen_reset(&console->shown, 0, 0);
    } while (event != TTY_GONE && press_all(browser, &input, event == TTY_QUIET));
}

bool run_browse(Session *session)
{
    const Settings *settings = &session->settings;
    Console console = {tty_abilities(session->report.style.colour),
                       writer_new(&session->arena, WRITER_IN_MEMORY)};
    const Host host = {&console, announce, edit};
    BrowseOptions options = {&settings->common, &settings->show, settings->names != NAMES_FULL,
                             .large_bytes = LARGE_BYTES};
    Browser *browser =
        tty_open(&session->error) && session_sources(session, settings->operands, options.sources)
            ? browser_open(&session->arena, &host, &options, &session->warnings, &session->error)
            : NULL;
    const bool ok = browser && tty_take(&session->error);
    if (ok)
        follow_keys(&console, browser);
    tty_close();
    if (browser)
        browser_close(browser);
    session->warnings.list.count = 0; // the browser has shown them
    arena_free(&console.shown.arena);
    return ok;
}
