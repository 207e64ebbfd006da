// The browser without a terminal: bytes to keys, cells to bytes, and random sessions.
#include "../../src/cli/commands.h"
#include "callsift/base/path.h"
#include "callsift/browse/browse.h"
#include "callsift/output/escape.h"
#include "callsift/output/readable.h"
#include "invent.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void reads_keys(void)
{
    static const struct {
        const char *bytes;
        Key key;
    } CASES[] = {
        {"j", {'j'}},
        {"\r", {KEY_ENTER}},
        {"\x7f", {KEY_BACKSPACE}},
        {"\033[A", {KEY_UP}},
        {"\033OB", {KEY_DOWN}},
        {"\033[1;5C", {KEY_RIGHT}},
        {"\033[6~", {KEY_PAGE_DOWN}},
        {"\033[4~", {KEY_END}},
        {"\033[15~", {KEY_NONE}},
        {"\033[[A", {KEY_NONE}},
        {"\033[<0;12;5M", {KEY_CLICK, 11, 4}},
        {"\033[<0;12;5m", {KEY_NONE}},
        {"\033[<65;1;1M", {KEY_WHEEL_DOWN}},
        {"\033[M !\"", {KEY_CLICK, 0, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Text input = text_of(CASES[i].bytes);
        Key key;
        check_context("case %zu", i);
        for (size_t length = 0; length < input.length; length++)
            CHECK(!key_take(&(Text){input.bytes, length}, false, &key));
        CHECK(key_take(&input, false, &key) && input.length == 0);
        CHECK(key.code == CASES[i].key.code && key.x == CASES[i].key.x && key.y == CASES[i].key.y);
    }
    Key key;
    CHECK(key_take(&(Text){"\033", 1}, true, &key) && key.code == KEY_ESCAPE);
}

static void writes_only_the_rows_that_changed(void)
{
    Arena arena = {0};
    Screen screen = {0}, shown = {0};
    Writer out = writer_new(&arena, WRITER_IN_MEMORY);
    screen_reset(&screen, 5, 2);
    pen_write(&(Pen){&screen, 0, 0, 5}, INK_PLAIN, "\xe6\xbc\xa2\xe6\xbc\xa2\xe6\xbc\xa2");
    pen_write(&(Pen){&screen, 0, 1, 5}, INK_PLAIN, "x");
    screen_write(&out, &screen, &shown, (Abilities){true, true});
    CHECK_STRING("\033[1H\033[K x\xe6\xbc\xa2\033[2H\033[K", buffer_text(&out.buffer).bytes);
    out.buffer.length = 0;
    pen_write(&(Pen){&screen, 1, 0, 5}, INK_WORSE, "\a");
    screen_write(&out, &screen, &shown, (Abilities){true, true});
    CHECK_STRING("\033[2H\033[K\033[0;31m\\x07\033[m", buffer_text(&out.buffer).bytes);
    arena_free(&screen.arena);
    arena_free(&shown.arena);
    arena_free(&arena);
}

// 1/16 lies between two roundings, and so takes another way through number_fixed.
static void a_share_is_a_string(void)
{
    CHECK_STRING(
        "6.2%",
        readable_share(&(Column){COLUMN_COST, .whole = 16}, &(Cell){.number = 1, true}).text);
}

// ---- Random sessions

static void announce_nothing(void *context, const char *what)
{
    (void)context;
    CHECK(what[0] != '\0');
}

static bool pretend_to_edit(void *context, const char *path, uint64_t line, Error *error)
{
    (void)context, (void)error;
    CHECK(path_is_regular(path, &(struct stat){0}) && line > 0);
    return true;
}

static void check_screen(const Screen *screen)
{
    Arena arena = {0};
    for (unsigned y = 0; y < screen->height; y++) {
        Buffer row = {.arena = &arena};
        for (const Glyph *glyph = screen->glyphs + (size_t)y * screen->width;
             glyph < screen->glyphs + (size_t)(y + 1) * screen->width; glyph++)
            buffer_add(&row, (Text){glyph->bytes, glyph->length});
        const Text text = buffer_text(&row);
        CHECK(text_equal(text, text_printable(&arena, text)));
        CHECK_EQUAL(screen->width, (int64_t)text_columns(text));
    }
    arena_free(&arena);
}

static Key random_key(Random *random, const Screen *screen)
{
    static const char TYPED[] = "tlFOcsanNTfrpdzZhuuR/eimovw?jjkgG \x15\xe6\xbc\x01";
    if (random_below(random, 2) == 0)
        return (Key){(unsigned char)TYPED[random_below(random, sizeof TYPED - 1)]};
    const int code = KEY_ENTER + (int)random_below(random, KEY_CLICK - KEY_ENTER + 3);
    return (Key){code > KEY_CLICK ? KEY_ENTER : code, random_below(random, screen->width + 2),
                 random_below(random, screen->height + 2)};
}

static void play(Browser *browser, Random *random, unsigned keys)
{
    unsigned width = 80, height = 24;
    for (unsigned i = 0; i < keys; i++) {
        if (random_below(random, 12) == 0) {
            const bool is_tiny = random_below(random, 3) == 0;
            width = random_below(random, is_tiny ? 12 : 220);
            height = random_below(random, is_tiny ? 8 : 60);
        }
        const Screen *screen = browser_draw(browser, width, height);
        check_screen(screen);
        CHECK(browser_press(browser, random_key(random, screen)));
        // R must then cope with another profile under the pages that are open.
        if (random_below(random, 100) == 0)
            (void)rename("old.out", "p.out");
    }
}

static const Host HOST = {NULL, announce_nothing, pretend_to_edit};

// On p.out. NULL if the browser could not start.
static Browser *start(Session *session, const char *options, BrowseOptions browsing)
{
    enum { MOST_WORDS = 12 };
    char *words[MOST_WORDS] = {0};
    int count = 0;
    for (Text rest =
             text_of(arena_printf(&session->arena, "callsift browse --jobs=1 %s p.out", options));
         rest.length > 0;)
        words[count++] = text_copy(&session->arena, text_take_word(&rest));
    CHECK(arguments_parse(session, count, words) &&
          settings_complete(&session->settings, &session->error));
    browsing.common = &session->settings.common;
    browsing.show = &session->settings.show;
    CHECK(session_sources(session, session->settings.operands, browsing.sources));
    return browser_open(&session->arena, &HOST, &browsing, &session->warnings, &session->error);
}

static void finish(Session *session, Browser *browser)
{
    if (browser)
        browser_close(browser);
    settings_free(&session->settings);
    arena_free(&session->warnings.arena);
    arena_free(&session->arena);
}

// Returns whether the browser could start.
static bool run_session(const char *options, Random *random, unsigned keys)
{
    Session session = {.commands = COMMANDS};
    BrowseOptions browsing = {.large_bytes = random_below(random, 2) == 0 ? 0 : UINT64_MAX};
    browsing.short_names = random_below(random, 8) > 0;
    Browser *browser = start(&session, options, browsing);
    if (browser)
        play(browser, random, keys);
    finish(&session, browser);
    return browser != NULL;
}

static StringList list_profiles(Arena *arena)
{
    static const char *const FOLDERS[] = {"data/cases", "data/recorded", "data/heap",
                                          "data/samples", "fuzz/seeds"};
    StringList paths = {0};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        StringList names = {0};
        CHECK(path_list_directory(arena, test_path(arena, FOLDERS[i]), &names, &(Error){{0}}));
        for (Id k = 0; k < names.count; k++)
            VECTOR_PUSH(arena, &paths,
                        path_join(arena, test_path(arena, FOLDERS[i]), names.items[k]));
    }
    return paths;
}

static void write_profile(const char *name, const StringList *paths, Random *random,
                          bool is_invented)
{
    Arena arena = {0};
    ASSUME(paths->items);
    const Run run = invent_run(&arena, random_next(random), 1 + random_below(random, 600));
    const Spelling spelling = {true, true, random_below(random, 2), random_below(random, 2),
                               random_below(random, 4)};
    file_write(name, is_invented
                         ? spell_run(&arena, &run, spelling)
                         : file_read(&arena, paths->items[random_below(random, paths->count)]));
    arena_free(&arena);
}

// BROWSE_SECONDS makes it go on for that long, from a seed of the clock's.
static void survives_random_keys_and_sizes(void)
{
    static const char *const OPTIONS_TO_TRY[] = {"",
                                                 "",
                                                 "",
                                                 "--base=old.out",
                                                 "--base=old.out",
                                                 "--base=p.out --mine",
                                                 "--mine --by=line",
                                                 "--hide=[1a] --inclusive",
                                                 "--root=main",
                                                 "--root=function1 --by=file",
                                                 "--by=part --rows=3",
                                                 "--inlines --ignore=2",
                                                 "--show=Ir,Ir/calls",
                                                 "--partial --base=old.out --by=object"};
    enum { SESSIONS = 120, KEYS = 150 };
    const char *seconds = getenv("BROWSE_SECONDS");
    const time_t now = time(NULL), end = seconds ? now + strtol(seconds, NULL, 10) : 0;
    Arena arena = {0};
    const StringList paths = list_profiles(&arena);
    write_run_sources(&arena);
    CHECK(setenv("PATH", ".", 1) == 0); // no profile starts another program
    unsigned sessions = 0, started = 0;
    for (; sessions < SESSIONS || time(NULL) < end; sessions++) {
        Random random = {(seconds ? (uint64_t)now << 20 : 0) + sessions};
        check_context("seed %llu", (unsigned long long)random.state);
        const bool is_invented = random_below(&random, 2) == 0;
        write_profile("p.out", &paths, &random, is_invented);
        write_profile("old.out", &paths, &random, is_invented);
        started += run_session(OPTIONS_TO_TRY[random_below(&random, COUNT_OF(OPTIONS_TO_TRY))],
                               &random, KEYS);
    }
    CHECK(started > sessions / 2);
    arena_free(&arena);
}

// ---- Focus, hiding and reloading

static const char STACKS[] = "main;a;x 10\nmain;b;x 30\nmain;b 5\nmain;c+ 100\n";

// The screen, with each run of blanks as one.
static const char *read_screen(Arena *arena, Browser *browser)
{
    const Screen *screen = browser_draw(browser, 100, 24);
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < (size_t)screen->width * screen->height; i++) {
        const Glyph *glyph = &screen->glyphs[i];
        if (glyph->bytes[0] != ' ' || !text_ends_with(buffer_text(&text), " "))
            buffer_add(&text, (Text){glyph->bytes, glyph->length});
    }
    return buffer_text(&text).bytes;
}

// Types the keys, after which the screen must have that text.
static void expect(Browser *browser, const char *keys, const char *wanted)
{
    Arena arena = {0};
    Text rest = text_of(keys);
    for (Key key; key_take(&rest, true, &key);) {
        browser_draw(browser, 100, 24);
        CHECK(browser_press(browser, key));
    }
    const char *screen = read_screen(&arena, browser);
    if (!strstr(screen, wanted))
        check_fail(__FILE__, __LINE__, "after '%s', '%s' is not in: %s", keys, wanted, screen);
    arena_free(&arena);
}

// The keys that select a function.
#define ON(name) "/" name "\r\033"

static Browser *start_on(Session *session, const char *profile, const char *options)
{
    *session = (Session){.commands = COMMANDS};
    file_write("p.out", text_of(profile));
    Browser *browser = start(session, options, (BrowseOptions){0});
    CHECK(browser);
    return browser;
}

static void focuses_and_takes_it_back(void)
{
    Session session;
    Browser *browser = start_on(&session, STACKS, "");
    expect(browser, "u", "There is no focus or hiding to take back.");
    expect(browser, ON("b") "z", "Total: 35 Samples under b ");
    expect(browser, ON("x"), " self 30 incl. 30 ");
    expect(browser, "Z", "Total: 30 Samples under b on the way to x ");
    expect(browser, "u", "Total: 35 Samples under b p.out");
    expect(browser, "u", "Total: 145 Samples p.out");
    expect(browser, "", " self 40 incl. 40 ");
    expect(browser, "Z", "Total: 40 Samples on the way to x ");
    expect(browser, ON("b"), " self 0 incl. 30 ");
    expect(browser, "uFz", "Select a function first.");
    finish(&session, browser);
}

static void hides_and_takes_it_back(void)
{
    Session session;
    Browser *browser = start_on(&session, STACKS, "--hide=^a$");
    expect(browser, ON("x") "h" ON("b"), " self 35 incl. 35 ");
    expect(browser, ON("c+") "h" ON("main"), " self 110 incl. 145 ");
    expect(browser, "u", " self 10 incl. 145 ");
    expect(browser, "u", " self 0 incl. 145 ");
    expect(browser, ON("x") "hu", " self 40 incl. 40 ");
    expect(browser, "u", "There is no focus or hiding to take back.");
    finish(&session, browser);
}

static void focuses_on_one_of_two_namesakes(void)
{
    Session session;
    Browser *browser =
        start_on(&session, "events: Ir\nfl=a.c\nfn=f\n1 70\nfl=b.c\nfn=f\n1 20\n", "");
    expect(browser, "jz", "Total: 20 Ir under b.c:f ");
    finish(&session, browser);
}

static void focuses_on_both_sides(void)
{
    Session session;
    file_write("old.out", text_of("main;a;x 90\nmain;b;x 23\nmain;b 5\n"));
    Browser *browser = start_on(&session, STACKS, "--base=old.out");
    expect(browser, "t" ON("b") "z", "Total: 35 Samples (+25.00%) under b ");
    expect(browser, ON("x"), " self +7 ");
    finish(&session, browser);
}

static void reloads_under_the_same_focus_and_pages(void)
{
    Session session;
    Browser *browser = start_on(&session, STACKS, "");
    expect(browser, ON("b") "z" ON("x") "T", " incl. 30 ");
    file_write("p.out", text_of("main;new 1\nmain;a;x 2\nmain;b;x 60\nmain;b 7\n"));
    expect(browser, "", "Total: 35 Samples under b ");
    expect(browser, "R", "Total: 67 Samples under b ");
    expect(browser, "", " incl. 60 ");
    expect(browser, "\033u", " self 62 incl. 62 ");
    finish(&session, browser);
}

static void a_reload_drops_a_focus_that_is_gone(void)
{
    Session session;
    Browser *browser = start_on(&session, STACKS, "");
    // There is one root, so the second replaces the first.
    expect(browser, ON("b") "z" ON("x") "z", "Total: 40 Samples under x ");
    file_write("p.out", text_of("main;x 8\nmain 1\n"));
    expect(browser, "R", "Total: 8 Samples under x ");
    expect(browser, "u", "Total: 9 Samples p.out");
    expect(browser, ON("x") "z", "Total: 8 Samples under x ");
    file_write("p.out", text_of("main;y 3\n"));
    expect(browser, "R", "no function is named 'x'");
    expect(browser, "", "Total: 3 Samples p.out");
    finish(&session, browser);
}

static void a_reload_that_fails_changes_nothing(void)
{
    Session session;
    Browser *browser = start_on(&session, "events: Ir\nfn=f\n1 70\nfn=g\n1 20\ntotals: 90\n", "");
    expect(browser, "jz", "Total: 20 Ir under g ");
    file_write(
        "p.out",
        text_of("creator: callgrind-3.19.0\nevents: Ir\nsummary: 900\nfn=f\n1 700\nfn=g\n1 2"));
    expect(browser, "R", " p.out:");
    expect(browser, "", "Total: 20 Ir under g ");
    CHECK(remove("p.out") == 0);
    expect(browser, "R", "p.out: No such file");
    expect(browser, "u", "Total: 90 Ir p.out");
    file_write("p.out", text_of("events: Ir\nfn=f\n1 4\n"));
    expect(browser, "R", "Total: 4 Ir p.out");
    finish(&session, browser);
}

TESTS(TEST(reads_keys), TEST(a_share_is_a_string), TEST(writes_only_the_rows_that_changed),
      TEST(survives_random_keys_and_sizes), TEST(focuses_and_takes_it_back),
      TEST(hides_and_takes_it_back), TEST(focuses_on_one_of_two_namesakes),
      TEST(focuses_on_both_sides), TEST(reloads_under_the_same_focus_and_pages),
      TEST(a_reload_drops_a_focus_that_is_gone), TEST(a_reload_that_fails_changes_nothing));
