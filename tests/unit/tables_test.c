// The containers: arenas, vectors, hash tables and orders.
#include "callsift/base/error.h"
#include "callsift/base/names.h"
#include "callsift/base/order.h"
#include "callsift/base/owned_table.h"
#include "harness.h"

#include <unistd.h>

enum { MANY = 5000 };

enum { HOOK_STATUS = 7 };

static void leave(void)
{
    _exit(HOOK_STATUS);
}

static int allocate_too_much(const void *context)
{
    (void)context;
    Arena arena = {0};
    memory_set_exhaustion_hook(leave);
    (void)arena_array(&arena, SIZE_MAX / 8 + 2, 8); // the product wraps round to 8
    return 0;
}

static void a_size_that_overflows_is_exhaustion(void)
{
    Arena arena = {0};
    const Outcome outcome = run_child(&arena, allocate_too_much, NULL);
    CHECK_EQUAL(HOOK_STATUS, outcome.status);
    arena_free(&arena);
}

static void a_sparse_list_is_filled_with_none(void)
{
    Arena arena = {0};
    IdList list = {0};
    *id_list_slot(&arena, &list, 2) = 7;
    CHECK_EQUAL(ID_NONE, *id_list_slot(&arena, &list, MANY));
    CHECK_EQUAL(ID_NONE, list.items[1]);
    CHECK_EQUAL(7, list.items[2]);
    arena_free(&arena);
}

static void names_keep_their_ids_and_addresses(void)
{
    Arena arena = {0};
    Names names;
    names_init(&names, &arena);
    CHECK_EQUAL(NAME_EMPTY, names_add(&names, text_of("")));
    const char *unknown = names_string(&names, NAME_UNKNOWN);
    const NameId first = names.texts.count;
    for (unsigned round = 0; round < 2; round++)
        for (unsigned i = 0; i < MANY; i++) {
            const char *name = arena_printf(&arena, "%0*u", (int)(i % 40), i);
            CHECK_EQUAL(first + i, names_add(&names, text_of(name)));
            CHECK_STRING(name, names_string(&names, first + i));
        }
    CHECK(unknown == names_string(&names, names_find(&names, text_of("???"))));
    CHECK_EQUAL(ID_NONE, names_find(&names, text_of("absent")));
    arena_free(&arena);
}

static void keys_are_numbered_in_order_of_arrival(void)
{
    Arena arena = {0};
    KEY_TABLE(uint64_t) table = {0};
    const uint64_t absent = 1;
    CHECK_EQUAL(ID_NONE, KEY_TABLE_FIND(&table, &absent));
    for (uint64_t i = 0; i < MANY; i++) {
        const uint64_t key = i << 32, earlier = i / 2 << 32;
        CHECK_EQUAL(i, KEY_TABLE_ADD(&arena, &table, &key));
        CHECK_EQUAL(i / 2, KEY_TABLE_ADD(&arena, &table, &earlier));
    }
    CHECK_EQUAL(ID_NONE, KEY_TABLE_FIND(&table, &absent));
    arena_free(&arena);
}

static int by_last_digit(const void *context, Id a, Id b)
{
    (void)context;
    return COMPARE(a % 10, b % 10);
}

static void sorting_is_stable(void)
{
    Arena arena = {0};
    const Id *ids = ids_sorted(&arena, MANY, by_last_digit, NULL);
    for (Id i = 0; i < MANY; i++)
        CHECK_EQUAL(i % (MANY / 10) * 10 + i / (MANY / 10), ids[i]);
    arena_free(&arena);
}

static void buckets_hold_their_items_in_order(void)
{
    Arena arena = {0};
    const Id keys[] = {2, 0, ID_NONE, 2};
    const Buckets buckets = buckets_build(&arena, keys, sizeof keys[0], COUNT_OF(keys), 3);
    CHECK_EQUAL(1, buckets_size(&buckets, 0));
    CHECK_EQUAL(0, buckets_size(&buckets, 1));
    CHECK_EQUAL(2, buckets_size(&buckets, 2));
    CHECK_EQUAL(0, buckets_at(&buckets, 2)[0]);
    CHECK_EQUAL(3, buckets_at(&buckets, 2)[1]);
    arena_free(&arena);
}

static int highest_first(const void *context, Id a, Id b)
{
    (void)context;
    return COMPARE(b, a);
}

static void a_ranking_falls_and_breaks_ties(void)
{
    Arena arena = {0};
    Random random = {1};
    int64_t *keys = ARENA_NEW(&arena, int64_t, MANY);
    Ranked *entries = ARENA_NEW(&arena, Ranked, MANY);
    for (Id i = 0; i < MANY; i++) {
        keys[i] = i % 2 == 0 ? (int64_t)random_next(&random) : (int64_t)(i % 7) - 3;
        entries[i] = (Ranked){keys[i], i};
    }
    Ranking ranking = ranking_start(&arena, entries, MANY, highest_first, NULL);
    Id previous = ranking_next(&ranking);
    for (Id i = 1; i < MANY; i++) {
        const Id id = ranking_next(&ranking);
        CHECK(id < MANY);
        CHECK(keys[id] < keys[previous] || (keys[id] == keys[previous] && id < previous));
        previous = id;
    }
    CHECK_EQUAL(ID_NONE, ranking_next(&ranking));
    arena_free(&arena);
}

static void many_warnings_of_one_kind_do_not_crowd_out_another(void)
{
    Warnings warnings = {0};
    for (int i = 0; i < 100; i++)
        warnings_add(&warnings, "line %d", i);
    warnings_add(&warnings, "%s", "another");
    CHECK(warnings.list.count < 10);
    CHECK_EQUAL(101, warnings.list.count + warnings.left_out);
    CHECK_STRING("line 0", warnings.list.items[0].message);
    CHECK_STRING("another", VECTOR_LAST(&warnings.list).message);
    arena_free(&warnings.arena);
}

// Owners stay for a few keys or for more than the shared slots hold, and come back at random.
static void owned_keys_get_the_ids_of_a_plain_table(void)
{
    typedef struct {
        Id owner, number, more;
    } Key;
    Arena arena = {0};
    Random random = {1};
    KEY_TABLE(Key) plain = {0};
    OWNED_TABLE(Key) owned = {0};
    for (unsigned visit = 0; visit < 2000; visit++) {
        const Id owner = random_below(&random, 1500);
        const uint32_t range = visit % 50 == 0 ? 2 * SHARED_SLOTS : 6;
        for (uint32_t left = random_below(&random, 2 * range); left > 0; left--) {
            const Key key = {owner, random_below(&random, range), random_below(&random, 2)};
            CHECK_EQUAL(KEY_TABLE_ADD(&arena, &plain, &key),
                        OWNED_TABLE_ADD(&arena, &owned, owner, &key));
        }
        for (unsigned i = 0; i < 20; i++) {
            const Key key = {random_below(&random, 2000), random_below(&random, 8), 0};
            CHECK_EQUAL(KEY_TABLE_FIND(&plain, &key), OWNED_TABLE_FIND(&owned, key.owner, &key));
        }
    }
    CHECK_EQUAL(plain.count, owned.count);
    arena_free(&arena);
}

TESTS(TEST(owned_keys_get_the_ids_of_a_plain_table), TEST(a_size_that_overflows_is_exhaustion),
      TEST(a_sparse_list_is_filled_with_none), TEST(names_keep_their_ids_and_addresses),
      TEST(keys_are_numbered_in_order_of_arrival), TEST(sorting_is_stable),
      TEST(buckets_hold_their_items_in_order), TEST(a_ranking_falls_and_breaks_ties),
      TEST(many_warnings_of_one_kind_do_not_crowd_out_another));
