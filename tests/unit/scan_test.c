// Every scanner makes the tokens that the plain one makes.
#include "../../src/read/callgrind/scanner.h"
#include "../fuzz/scanners.h"
#include "callsift/base/path.h"
#include "harness.h"

static void check_scanners(Text text)
{
    for (size_t layout = 0; layout < SCANNERS_LAYOUTS; layout++) {
        const char *deviant = scanners_find_deviant(text, layout);
        CHECK_STRING("none", deviant ? deviant : "none");
    }
}

// Otherwise the tests below would compare nothing.
static void this_cpu_has_its_vectors(void)
{
#if defined(__x86_64__)
    CHECK_STRING("sse2", scan_choose_method("sse2").name);
#elif defined(__aarch64__)
    CHECK_STRING("neon", scan_choose_method(NULL).name);
#endif
    CHECK(scan_choose_method("plain").extend_run == NULL);
}

static void each_takes_a_run_of_plain_lines_and_stops_at_a_call(void)
{
    static const char TEXT[200] = "+2 * 31 0 4\n-13 +1 7\n* 9 12345678 0 0 1\n+70 -2 5 6\n"
                                  "+1 * 1\n+1 * 1\n+1 * 1\ncfn=(8)\n";
    const Layout layout = {4, 2, 1, 0};
    ScanMethod methods[MAX_SCAN_METHODS];
    for (uint32_t i = 1, count = scan_list_methods(methods); i < count; i++) {
        check_context("%s", methods[i].name);
        Run run = {.width = 1, .location = {{100, 1000}, RELATIVE_LINE | RELATIVE_ADDRESS}, true};
        const Taken taken = methods[i].extend_run(&run, &layout, TEXT);
        CHECK_STRING("cfn=(8)\n", taken.end);
        CHECK_EQUAL(7, taken.lines);
        CHECK_EQUAL(4, run.width);
        const Cost sums[] = {31 + 7 + 12345678 + 5 + 3, 6, 4, 1};
        CHECK(memcmp(sums, run.sums, sizeof sums) == 0);
        CHECK_EQUAL(9 - 2, run.location.position.line);
        CHECK_EQUAL(1000 + 2 - 13 + 70 + 3, run.location.position.address);
        CHECK_EQUAL(RELATIVE_ADDRESS, run.location.flags);
    }
}

static void add_digits(Buffer *text, Random *random)
{
    const uint32_t most = random_below(random, 8) == 0 ? 13 : 3;
    for (uint32_t left = 1 + random_below(random, most); left > 0; left--)
        buffer_add(text, (Text){&"0001234567899"[random_below(random, 13)], 1});
}

static void add_cost_line(Buffer *text, Random *random, uint32_t positions, uint32_t most_counts)
{
    static const char *const STARTS[] = {"*", "*", "*", "0", "+", "+", "-", ""};
    for (uint32_t i = 0; i < positions; i++) {
        const char *start = STARTS[random_below(random, COUNT_OF(STARTS))];
        buffer_printf(text, "%s%s", i > 0 ? " " : "", start);
        if (start[0] != '*' && start[0] != '0')
            add_digits(text, random);
    }
    for (uint32_t left = 1 + random_below(random, most_counts); left > 0; left--) {
        buffer_add_string(text, " ");
        add_digits(text, random);
    }
    buffer_add_string(text, "\n");
}

// Mostly good lines, so that the odd bytes fall at every place of a vector.
static void invented_lines_with_odd_bytes(void)
{
    static const char ODD[] = " \n\n\t*+-,./:0x(c\x80\xb0\xff";
    static const char *const OTHERS[] = {
        "cfn=(7)\ncalls=2 0 \n",  "calls=1 +3 * \n",  "fi=(2)\n",   "\n",
        "jcnd=1/2 +4 * \n* * \n", "creator: other\n", "0x4a0 3 1\n"};
    for (uint32_t seed = 0; seed < 600; seed++) {
        Arena arena = {0};
        Random random = {seed};
        Buffer text = {.arena = &arena};
        for (uint32_t line = 0; line < 150; line++) {
            add_cost_line(&text, &random, 1 + seed % 3, (uint32_t[]){1, 2, 4, 14}[seed / 3 % 4]);
            if (random_below(&random, 20) == 0)
                buffer_add_string(&text, OTHERS[random_below(&random, COUNT_OF(OTHERS))]);
        }
        for (uint32_t left = seed % 25; left > 0; left--)
            text.bytes[random_below(&random, (uint32_t)text.length)] =
                ODD[random_below(&random, sizeof ODD)];
        check_context("seed %u", seed);
        check_scanners(buffer_text(&text));
        arena_free(&arena);
    }
}

static void every_byte_at_every_place(void)
{
    char text[] =
        "1 1 1\n1 1 1\n+2 * 31 0 4\n-13 +1 7\n* 0 12345678 0 0 1\n+70 -2 5 6\n+1 * 1\n+1 * 22\n";
    for (size_t at = 12; at + 1 < sizeof text; at++) {
        const char good = text[at];
        for (unsigned byte = 0; byte < 256; byte++) {
            text[at] = (char)byte;
            check_context("byte %u at %zu", byte, at);
            check_scanners((Text){text, sizeof text - 1});
        }
        text[at] = good;
    }
}

static void real_profiles(void)
{
    static const char *const FOLDERS[] = {"data/recorded", "data/demo", "data/cases"};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        const char *folder = test_path(&arena, FOLDERS[i]);
        StringList names = {0};
        Error error;
        CHECK(path_list_directory(&arena, folder, &names, &error) && names.count > 0);
        for (Id k = 0; k < names.count; k++) {
            check_context("%s", names.items[k]);
            if (text_ends_with(text_of(names.items[k]), ".out"))
                check_scanners(file_read(&arena, path_join(&arena, folder, names.items[k])));
        }
    }
    arena_free(&arena);
}

TESTS(TEST(this_cpu_has_its_vectors), TEST(each_takes_a_run_of_plain_lines_and_stops_at_a_call),
      TEST(invented_lines_with_odd_bytes), TEST(every_byte_at_every_place), TEST(real_profiles));
