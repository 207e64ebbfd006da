// Costs, symbols, stacks and the profile that holds them.
#include "callsift/base/brackets.h"
#include "callsift/model/profile.h"
#include "callsift/model/symbol.h"
#include "harness.h"

static void a_sum_that_does_not_fit_is_left_alone(void)
{
    Cost sum = COST_MAX - 1;
    CHECK(cost_add(&sum, 1) && !cost_add(&sum, 1));
    CHECK_EQUAL(COST_MAX, sum);
    sum = -COST_MAX;
    CHECK(!cost_add(&sum, -1));
    CHECK_EQUAL(-COST_MAX, cost_saturated_sum(sum, -5));
}

static void an_absent_count_stays_so_until_one_is_given(void)
{
    Cost sum = COST_ABSENT;
    CHECK(cost_add(&sum, COST_ABSENT) && sum == COST_ABSENT);
    CHECK(cost_add(&sum, 0) && sum == 0);
}

static void shares_and_products_are_exact_past_64_bits(void)
{
    CHECK_EQUAL(COST_MAX - 1, cost_share(COST_MAX, COST_MAX - 1, COST_MAX));
    CHECK_EQUAL(6000000000000000000, cost_share(9000000000000000000, 2000000000, 3000000000));
    CHECK_EQUAL(-3, cost_share(-10, 1, 3));
    // n * n is one more than (n - 1) * (n + 1).
    const uint64_t n = UINT64_MAX - 1;
    CHECK(cost_compare_products(n, n, n - 1, n + 1) > 0);
    CHECK(cost_compare_products(n - 1, n + 1, n, n) < 0);
    CHECK(cost_compare_products(n, 6, n / 2, 12) == 0);
}

static void a_table_keeps_its_cells_as_it_grows(void)
{
    Arena arena = {0};
    CostTable table = cost_table_new(&arena, 2, 1, COST_ABSENT);
    cost_row(&table, 1)[0] = 7;
    cost_table_widen(&arena, &table, 3);
    CHECK_EQUAL(COST_ABSENT, cost_table_reach(&arena, &table, 999)[2]);
    CHECK_EQUAL(7, cost_row(&table, 1)[0]);
    CHECK_EQUAL(COST_ABSENT, cost_row(&table, 1)[1]);
    arena_free(&arena);
}

static void check_split(const char *name, const char *base, bool nested, const char *context)
{
    check_context("%s", name);
    const SymbolParts parts = symbol_split(text_of(name));
    CHECK(text_is(parts.base, base));
    CHECK(parts.nested == nested);
    CHECK(text_is(parts.context, context));
}

static void names_split_only_outside_brackets(void)
{
    check_split("f", "f", false, "");
    check_split("f'2", "f", true, "");
    check_split("f'g'main", "f", false, "'g'main");
    check_split("f'12'g", "f", true, "'g");
    check_split("operator<(A, A)'2", "operator<(A, A)", true, "");
    check_split("A::operator->()'main", "A::operator->()", false, "'main");
    check_split("for<'a> fn(&'a str) -> &'a str", "for<'a> fn(&'a str) -> &'a str", false, "");
}

static void a_clone_is_named_after_its_function(void)
{
    static const char *const PAIRS[][2] = {
        {"pop_char.part.0", "pop_char"},
        {"f.constprop.1.isra.0.cold", "f"},
        {"ns::f(int, char) [clone .isra.0] [clone .cold]", "ns::f(int, char)"},
        {"mem.cold.eql", "mem.cold.eql"},
        {"f.partial", "f.partial"},
        {".cold", ".cold"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        check_context("%s", PAIRS[i][0]);
        CHECK(text_is(symbol_without_clone(text_of(PAIRS[i][0])), PAIRS[i][1]));
    }
}

static void a_stem_has_no_return_type_or_parameters(void)
{
    static const char *const PAIRS[][2] = {
        {"main", "main"},
        {"(below main)", "(below main)"},
        {"void ns::f<int>(int)", "ns::f<int>"},
        {"(anonymous namespace)::g(char const*) const", "(anonymous namespace)::g"},
        {"operator new(unsigned long)", "operator new"},
        {"A::operator()(int)", "A::operator()"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        check_context("%s", PAIRS[i][0]);
        CHECK(text_is(brackets_stem(text_of(PAIRS[i][0])), PAIRS[i][1]));
    }
}

static void versions_and_addresses_are_recognised(void)
{
    CHECK(text_is(symbol_unversioned(text_of("memcpy@@GLIBC_2.14")), "memcpy"));
    CHECK(symbol_is_address(text_of("0x0000000000401000")));
    CHECK(!symbol_is_address(text_of("0xford")));
}

static void a_function_is_its_name_file_and_object(void)
{
    Profile profile;
    profile_init(&profile, 0);
    const NameId a = names_add(&profile.names, text_of("a"));
    const NameId b = names_add(&profile.names, text_of("b"));
    const Function functions[] = {{a, a, a}, {a, b, a}, {a, a, b}, {b, a, a}};
    for (Id i = 0; i < 2 * COUNT_OF(functions); i++) {
        const Id id = i % COUNT_OF(functions);
        CHECK_EQUAL(id, profile_add_function(&profile, functions[id]));
        CHECK_EQUAL(id, profile_find_function(&profile, functions[id]));
    }
    CHECK_EQUAL(ID_NONE, profile_find_function(&profile, (Function){a, b, b}));
    profile_free(&profile);
}

static FrameId add_frame(Arena *arena, StackTree *tree, Frame frame, Cost cost)
{
    const FrameId id = stack_tree_frame(arena, tree, frame);
    cost_row(&tree->self, id)[0] += cost;
    return id;
}

static void skipped_frames_give_their_cost_to_their_parent(void)
{
    enum { MAIN, WRAPPER, LEAF };
    Arena arena = {0};
    StackTree tree = stack_tree_new(&arena, 1);
    const FrameId base = add_frame(&arena, &tree, (Frame){ID_NONE, MAIN, 0}, 1);
    const FrameId wrapper = add_frame(&arena, &tree, (Frame){base, WRAPPER, 0}, 2);
    add_frame(&arena, &tree, (Frame){wrapper, LEAF, 0}, 4);
    add_frame(&arena, &tree, (Frame){base, LEAF, 9}, 8);
    const CostTable widths = stack_tree_widths(&arena, &tree);
    CHECK_EQUAL(15, cost_row(&widths, base)[0]);
    CHECK_EQUAL(6, cost_row(&widths, wrapper)[0]);

    const Id same[] = {MAIN, WRAPPER, LEAF};
    const bool skipped[] = {false, true, false};
    const StackTree mapped = stack_tree_map(&arena, &tree, same, skipped);
    CHECK_EQUAL(2, mapped.frames.count);
    CHECK_EQUAL(3, cost_row(&mapped.self, 0)[0]);
    CHECK_EQUAL(12, cost_row(&mapped.self, 1)[0]);
    arena_free(&arena);
}

TESTS(TEST(a_sum_that_does_not_fit_is_left_alone),
      TEST(an_absent_count_stays_so_until_one_is_given),
      TEST(shares_and_products_are_exact_past_64_bits), TEST(a_table_keeps_its_cells_as_it_grows),
      TEST(names_split_only_outside_brackets), TEST(a_clone_is_named_after_its_function),
      TEST(a_stem_has_no_return_type_or_parameters), TEST(versions_and_addresses_are_recognised),
      TEST(a_function_is_its_name_file_and_object),
      TEST(skipped_frames_give_their_cost_to_their_parent));
