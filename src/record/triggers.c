// Callgrind keeps the function names of all its options in one tree, which loses entries once two
// begin with the same letter: beside --dump-before=execve, the first of
// --toggle-collect=encode_block and --toggle-collect=encode does nothing. So where a name of the
// user's begins as one of ours does, ours goes into another branch, as ?xecve.
#include "triggers.h"

#include "callsift/base/child.h"
#include "callsift/model/symbol.h"

#include <fnmatch.h>
#include <glob.h>

#define BEFORE "--dump-before="

typedef struct {
    const char *option, *function;
    DumpCause cause;
} Trigger;

// A name stands before the longer ones that begin with it, or it would hide them.
static const Trigger TRIGGERS[] = {
    {BEFORE, "fork", DUMP_AT_FORK},
    {BEFORE, "__libc_fork", DUMP_AT_FORK},
    {BEFORE, "_Fork", DUMP_AT_SURE_FORK},
    {BEFORE, "vfork", DUMP_AT_SURE_FORK},
    {BEFORE, "__vfork", DUMP_AT_SURE_FORK},
    {BEFORE, "clone", DUMP_AT_CLONE},
    {BEFORE, "__clone", DUMP_AT_CLONE},
    {BEFORE, "execve", DUMP_AT_EXEC},
    {BEFORE, "__execve", DUMP_AT_EXEC},
    {BEFORE, "execveat", DUMP_AT_EXEC},
    {BEFORE, "fexecve", DUMP_AT_EXEC},
    {BEFORE, "posix_spawn", DUMP_AT_SPAWN},
    {BEFORE, "posix_spawnp", DUMP_AT_SPAWN},
    {BEFORE, "posix_spawn@*", DUMP_AT_SPAWN},
    {BEFORE, "posix_spawnp@*", DUMP_AT_SPAWN},
    {BEFORE, "pthread_create", DUMP_AT_NEW_THREAD},
    {BEFORE, "pthread_create@*", DUMP_AT_NEW_THREAD},
    // The last that has a name when a thread ends, in musl and in glibc.
    {BEFORE, "pthread_exit", DUMP_AT_THREAD_END},
    {"--dump-after=", "__libc_thread_freeres", DUMP_AT_THREAD_END},
};

static bool user_names_one_with(const Triggers *triggers, char initial)
{
    for (Id i = 0; i < triggers->of_user->count; i++) {
        const char *equals = strchr(triggers->of_user->items[i], '=');
        if (equals && equals[1] == initial)
            return true;
    }
    return false;
}

static const char *trigger_option(Arena *arena, const Triggers *triggers, const Trigger *trigger)
{
    const char *function = trigger->function;
    if (!user_names_one_with(triggers, function[0]))
        return arena_printf(arena, "%s%s", trigger->option, function);
    // ?ork would match work.
    return string_equal(function, "fork")
               ? BEFORE "*fork"
               : arena_printf(arena, "%s?%s", trigger->option, function + 1);
}

typedef struct {
    Arena *arena;
    const char *trigger;
} VforkSearch;

// "00000000000775b6 g    DF .text  0000000000000000 vfork"
static void note_vfork(void *context, Text line)
{
    VforkSearch *search = context;
    if (text_ends_with(line, " vfork"))
        search->trigger = arena_printf(search->arena, BEFORE "0x%s",
                                       text_copy(search->arena, text_take_word(&line)));
}

// musl's vfork has no size, so Valgrind knows it only by its address.
static const char *find_musl_vfork(Arena *arena)
{
    VforkSearch search = {arena, NULL};
    glob_t found;
    if (glob("/lib/ld-musl-*.so.1", 0, NULL, &found) != 0)
        return NULL;
    child_ask((const char *const[]){"objdump", "-T", found.gl_pathv[0], NULL}, text_of(""),
              note_vfork, &search);
    globfree(&found);
    return search.trigger;
}

void triggers_choose(Arena *arena, Triggers *triggers, bool with_thread_ends)
{
    for (size_t i = 0; i < COUNT_OF(TRIGGERS); i++)
        if (with_thread_ends || TRIGGERS[i].cause != DUMP_AT_THREAD_END)
            VECTOR_PUSH(arena, &triggers->options, trigger_option(arena, triggers, &TRIGGERS[i]));
    triggers->musl_vfork = find_musl_vfork(arena);
    if (triggers->musl_vfork)
        VECTOR_PUSH(arena, &triggers->options, triggers->musl_vfork);
}

static bool is_caused_by(const char *trigger, const StringList *options)
{
    for (Id i = 0; i < options->count; i++)
        if (fnmatch(options->items[i], trigger, FNM_NOESCAPE) == 0)
            return true;
    return false;
}

DumpCause triggers_find_cause(const Triggers *triggers, const char *trigger)
{
    // A dump's header has the first spelling, and Valgrind's log the second.
    if (string_equal(trigger, "Program termination") || string_equal(trigger, "Prg.Term."))
        return DUMP_AT_END;
    if (!is_caused_by(trigger, &triggers->options))
        return DUMP_OF_USER;
    if (triggers->musl_vfork && string_equal(trigger, triggers->musl_vfork))
        return DUMP_AT_FORK;
    for (size_t i = 0; i < COUNT_OF(TRIGGERS); i++) {
        Text function = text_of(trigger);
        if (text_take_prefix(&function, TRIGGERS[i].option) &&
            text_is(symbol_unversioned(function), TRIGGERS[i].function))
            return TRIGGERS[i].cause;
    }
    return is_caused_by(trigger, triggers->of_user) ? DUMP_OF_USER : DUMP_BY_CHANCE;
}
