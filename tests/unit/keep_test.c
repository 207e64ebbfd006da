// What a profile is read with saves time and memory, and never changes an answer.
#include "callsift/base/path.h"
#include "callsift/model/profile.h"
#include "invent.h"

#include <stdlib.h>

// The classic report and merge show what was kept, so they are not here.
static const char *const COMMANDS[] = {
    "top --format=json p.out",
    "top --inclusive=yes --rows=3 --show=CEst p.out",
    "top --by=file --hide=[1a] --format=json p.out",
    "top --by=object --ignore=[2m] p.out",
    "top --by=line --format=json p.out",
    "top --by=line --match=g p.out",
    "top --by=part --format=json p.out",
    "top --by=thread --format=json p.out",
    "top --by=process --format=json p.out",
    "calls . --depth=2 --rows=40 --format=json p.out",
    "calls . --hide=[1a] --rows=40 p.out",
    "list . --rows=40 --format=json p.out",
    "list . --rows=40 --asm --format=json p.out",
    "list main p.out",
    "list function1 --format=json p.out",
    "list function2 --asm --format=json p.out",
    "diff before.out p.out",
    "total p.out",
    "total --match=g p.out",
    "total --root=main --hide=[1a] p.out",
    "diff --inclusive=yes --fail-function=1% --format=json before.out p.out",
    "diff --by=file --hide=[1a] p.out --vs p.out p.out",
    "diff --by=line --format=json before.out p.out",
    "calls . --base=before.out --rows=40 --format=json p.out",
    "list . --base=before.out --rows=40 --format=json p.out",
    "trend --by=function --format=json before.out p.out",
    "trend --format=json p.out",
    "tree --min=0 --format=json p.out",
    "top --mine --format=json p.out",
    "top --hide=[1a] --by=line --format=json p.out",
    "top --root=main --format=json p.out",
    "top --by=line --root=function1 --format=json p.out",
    "top --by=thread --leaf=function1 --format=json p.out",
    "top --base=before.out --sort=calls --format=json p.out",
    "total --root=function1 --match=[1a] --base=before.out p.out",
    "list function1 --root=function1 --format=json p.out",
    "calls . --leaf=function1 --rows=40 --format=json p.out",
    "flame p.out",
    "flame --hide=[1a] --format=folded --reverse p.out",
    "flame --base=before.out p.out",
    "graph --hide=[1a] p.out",
};

static int run_keeping_everything(const void *arguments)
{
    return callsift_keeping(arguments, KEEP_EVERYTHING);
}

// Returns how many commands gave a report. Afterwards the profile is the one to compare with.
static unsigned check_profile(const char *name, Text profile)
{
    unsigned reports = 0;
    file_write("p.out", profile);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        Arena arena = {0};
        check_context("%s: callsift %s", name, COMMANDS[i]);
        const Outcome minimal = run_callsift(&arena, COMMANDS[i]);
        const Outcome full = run_child(&arena, run_keeping_everything, COMMANDS[i]);
        CHECK_STRING(minimal.err.bytes, full.err.bytes);
        CHECK_EQUAL(minimal.status, full.status);
        CHECK(text_equal(minimal.out, full.out));
        reports += minimal.out.length > 0;
        arena_free(&arena);
    }
    file_write("before.out", profile);
    return reports;
}

static void check_folder(Arena *arena, const char *folder)
{
    StringList names = {0};
    Error error;
    unsigned reports = 0;
    CHECK(path_list_directory(arena, folder, &names, &error));
    for (Id i = 0; i < names.count; i++)
        if (text_ends_with(text_of(names.items[i]), ".out"))
            reports += check_profile(names.items[i],
                                     file_read(arena, path_join(arena, folder, names.items[i])));
    CHECK(reports >= COUNT_OF(COMMANDS) / 2);
}

static void invented_runs(void)
{
    Arena arena = {0};
    write_run_sources(&arena);
    for (uint32_t seed = 0; seed < 8; seed++) {
        const Run run = invent_run(&arena, seed, 600);
        const Spelling spelling = {true, true, .by_callgrind = seed % 2, .addresses = seed % 4 < 3,
                                   seed};
        if (seed == 0)
            file_write("before.out", spell_run(&arena, &run, spelling));
        // Five commands ask for "main" or "g", which these runs lack, and two need addresses.
        const size_t refused = spelling.addresses ? 5 : 7;
        CHECK(check_profile("invented", spell_run(&arena, &run, spelling)) ==
              COUNT_OF(COMMANDS) - refused);
    }
    arena_free(&arena);
}

static void written_cases(void)
{
    Arena arena = {0};
    check_folder(&arena, test_path(&arena, "data/cases"));
    arena_free(&arena);
}

static void real_profiles(void)
{
    static const char *const FOLDERS[] = {"data/recorded", "data/demo", "data/stored/format-1",
                                          "fuzz/seeds"};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
        check_folder(&arena, test_path(&arena, FOLDERS[i]));
    const char *outside = getenv("OUTSIDE_PROFILES"); // set by run.sh
    if (outside && outside[0] != '\0')
        check_folder(&arena, outside);
    arena_free(&arena);
}

TESTS(TEST(invented_runs), TEST(written_cases), TEST(real_profiles));
