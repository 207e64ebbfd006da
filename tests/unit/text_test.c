// Text, numbers, paths and suggestions.
#include "callsift/base/number.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "harness.h"

#include <stdio.h>

#define CHECK_NUMBER(expected, call) check_number(__LINE__, #call, expected, call)

static void check_number(int line, const char *what, const char *expected, Number number)
{
    check_string(__FILE__, line, what, expected, number.text);
    check_equal(__FILE__, line, "its length", (int64_t)strlen(expected), number.length);
}

static void numbers_are_taken_only_if_they_fit(void)
{
    uint64_t value = 0;
    Text rest = text_of("18446744073709551615 x");
    CHECK(text_take_decimal(&rest, &value) && value == UINT64_MAX && text_is(rest, " x"));
    rest = text_of("18446744073709551616");
    CHECK(!text_take_decimal(&rest, &value) && rest.length == 20);
    rest = text_of("0xfF,");
    CHECK(text_take_number(&rest, &value) && value == 255 && text_is(rest, ","));
    rest = text_of("10000000000000000");
    CHECK(!text_take_hex(&rest, &value));
    CHECK(!text_to_decimal(text_of("12a"), &value));
    CHECK(!text_to_decimal(text_of(""), &value));
}

static void text_is_taken_apart(void)
{
    Text rest = text_of(" \tone  two:three");
    CHECK(text_is(text_take_word(&rest), "one"));
    CHECK(text_is(text_trim(text_take_until(&rest, ':')), "two"));
    CHECK(!text_take_prefix(&rest, "threefold"));
    CHECK(text_is(text_take_until(&rest, ':'), "three"));
    CHECK_EQUAL(0, text_take_word(&rest).length);
}

static void a_search_stays_within_its_text(void)
{
    const Text text = {"abcabc", 5};
    CHECK(text_find(text, "ca") == text.bytes + 2);
    CHECK(text_find(text, "cabc") == NULL);
    CHECK(text_find_last(text, 'c') == text.bytes + 2);
    CHECK(text_ends_with(text, "ab") && !text_ends_with(text, "xabcab"));
}

static void integers_are_written_to_their_limits(void)
{
    CHECK_NUMBER("0", number_grouped(0));
    CHECK_NUMBER("-999", number_grouped(-999));
    CHECK_NUMBER("1,000", number_grouped(1000));
    CHECK_NUMBER("-9,223,372,036,854,775,808", number_grouped(INT64_MIN));
    CHECK_NUMBER("-1234567", number_plain(-1234567));
    CHECK_NUMBER("18446744073709551615", number_unsigned(UINT64_MAX));
    CHECK_NUMBER("0x12d687", number_hex(1234567));
}

static void abbreviations_keep_three_digits(void)
{
    CHECK_NUMBER("99,999", number_abbreviated(99999));
    CHECK_NUMBER("100k", number_abbreviated(100000));
    CHECK_NUMBER("1.00M", number_abbreviated(999500));
    CHECK_NUMBER("-1.23M", number_abbreviated(-1234567));
    CHECK_NUMBER("9.22E", number_abbreviated(INT64_MAX));
}

static void fractions_round_as_printf_does(void)
{
    // Thousandths and sixteenths give the near ties and the exact ones.
    for (int i = -20000; i <= 20000; i++) {
        const double value = i / (i % 2 == 0 ? 2000.0 : 16.0);
        for (unsigned decimals = 0; decimals <= 2; decimals++) {
            char expected[32];
            CHECK(snprintf(expected, sizeof expected, "%.*f", (int)decimals, value) > 0);
            CHECK_NUMBER(expected, number_fixed(value, decimals));
        }
    }
}

static void tails_are_whole_components(void)
{
    CHECK(text_is(path_tail(text_of("/a/b\\c.c"), 2), "b\\c.c"));
    CHECK(text_is(path_tail(text_of("c.c"), 3), "c.c"));
    CHECK(path_has_tail(text_of("src/main.c"), text_of("main.c")));
    CHECK(!path_has_tail(text_of("src/domain.c"), text_of("main.c")));
}

static void paths_are_tidied(void)
{
    Arena arena = {0};
    CHECK_STRING("sysdeps/x.h", path_tidy(&arena, "./elf/../sysdeps//x.h"));
    CHECK_STRING("../b", path_tidy(&arena, "a/../../b"));
    CHECK_STRING("/b", path_tidy(&arena, "/a/./../b/"));
    arena_free(&arena);
}

static void the_first_rule_that_fits_maps_a_path(void)
{
    Arena arena = {0};
    StringList rules = {0};
    VECTOR_PUSH(&arena, &rules, "/build/lib=/opt");
    VECTOR_PUSH(&arena, &rules, "/build/=");
    CHECK_STRING("/opt/a.c", path_map(&arena, &rules, "/build/lib/a.c"));
    CHECK_STRING("library/a.c", path_map(&arena, &rules, "/build/library/a.c"));
    CHECK_STRING("/builder/a.c", path_map(&arena, &rules, "/builder/a.c"));
    arena_free(&arena);
}

static const char *advice_for(Arena *arena, const char *typed)
{
    static const char *const WORDS[] = {"show", "sort", "threshold", "thread", "show"};
    Suggester suggester = {.typed = text_of(typed)};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        suggester_offer(&suggester, text_of(WORDS[i]));
    return suggester_advice(&suggester, arena, "--", "nothing");
}

static void near_words_are_suggested(void)
{
    Arena arena = {0};
    CHECK_STRING("; did you mean '--threshold'?", advice_for(&arena, "treshold"));
    CHECK_STRING("; did you mean '--show'?", advice_for(&arena, "SHWO"));
    CHECK_STRING("nothing", advice_for(&arena, "banana"));
    arena_free(&arena);
}

TESTS(TEST(numbers_are_taken_only_if_they_fit), TEST(text_is_taken_apart),
      TEST(a_search_stays_within_its_text), TEST(integers_are_written_to_their_limits),
      TEST(abbreviations_keep_three_digits), TEST(fractions_round_as_printf_does),
      TEST(tails_are_whole_components), TEST(paths_are_tidied),
      TEST(the_first_rule_that_fits_maps_a_path), TEST(near_words_are_suggested));
