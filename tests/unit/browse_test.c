// The browser without a terminal: bytes to keys, cells to bytes, and random sessions.
#include "../../src/cli/commands.h"
#include "callsift/base/path.h"
#include "callsift/browse/browse.h"
#include "callsift/output/escape.h"
#include "callsift/output/readable.h"
#include "invent.h"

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
    }
}

// Returns whether the browser could start.
static bool run_session(const char *options, Random *random, unsigned keys)
{
    enum { MOST_WORDS = 12 };
    Session session = {0};
    char *words[MOST_WORDS] = {0};
    int count = 0;
    for (Text rest =
             text_of(arena_printf(&session.arena, "callsift browse --jobs=1 %s p.out", options));
         rest.length > 0;)
        words[count++] = text_copy(&session.arena, text_take_word(&rest));
    CHECK(arguments_parse(&session, count, words) &&
          settings_complete(&session.settings, &session.error));
    const Host host = {NULL, announce_nothing, pretend_to_edit};
    BrowseOptions browsing = {&session.settings.common, &session.settings.show};
    browsing.large_bytes = random_below(random, 2) == 0 ? 0 : UINT64_MAX;
    browsing.short_names = random_below(random, 8) > 0;
    CHECK(session_sources(&session, session.settings.operands, browsing.sources));
    Browser *browser =
        browser_open(&session.arena, &host, &browsing, &session.warnings, &session.error);
    if (browser) {
        play(browser, random, keys);
        browser_close(browser);
    }
    settings_free(&session.settings);
    arena_free(&session.warnings.arena);
    arena_free(&session.arena);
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
    const time_t start = time(NULL), end = seconds ? start + strtol(seconds, NULL, 10) : 0;
    Arena arena = {0};
    const StringList paths = list_profiles(&arena);
    write_run_sources(&arena);
    CHECK(setenv("PATH", ".", 1) == 0); // no profile starts another program
    unsigned sessions = 0, started = 0;
    for (; sessions < SESSIONS || time(NULL) < end; sessions++) {
        Random random = {(seconds ? (uint64_t)start << 20 : 0) + sessions};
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

TESTS(TEST(reads_keys), TEST(a_share_is_a_string), TEST(writes_only_the_rows_that_changed),
      TEST(survives_random_keys_and_sizes));
