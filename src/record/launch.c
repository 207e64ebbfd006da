#include "launch.h"

#include "callsift/base/path.h"
#include "environment.h"

#include <stdlib.h>
#include <unistd.h>

// Each further caller costs an interpreter or a compiler about a tenth more time and memory.
enum { USUAL_CALLERS = 6, WHOLE_STACKS = 100, MOST_CALLERS = 1000 };

// ---- Finding programs

static const char *in_folder(Arena *arena, const char *folder, const char *path)
{
    return folder && path[0] != '/' ? path_join(arena, folder, path) : path;
}

// NULL if there is none.
static const char *search_path(Arena *arena, const char *path, const char *folder, const char *name)
{
    struct stat status;
    for (Text rest = text_of(path ? path : "/usr/bin:/bin"); rest.length > 0;) {
        const char *directory = text_copy(arena, text_take_until(&rest, ':'));
        const char *found = in_folder(arena, folder, path_join(arena, directory, name));
        if (path_is_regular(found, &status) && access(found, X_OK) == 0)
            return found;
    }
    return NULL;
}

static bool find_program(Arena *arena, const Recording *recording, const char *here, Launch *launch,
                         Error *error)
{
    const char *name = recording->command.items[0], *path = getenv("PATH");
    const char *local = in_folder(arena, launch->folder, name);
    struct stat status;
    if (strchr(name, '/')) {
        launch->program = local;
        if (!path_is_regular(local, &status))
            return FAIL(error, "%s: %s", name,
                        path_is_directory(local) ? "a folder, not a program" : "no such program");
        return access(local, R_OK | X_OK) == 0 ||
               FAIL(error, "%s: not a program that you may read and run", name);
    }
    const char *folder = here, *own_path = environment_find(&launch->environment, "PATH");
    if (own_path) {
        path = own_path;
        folder = launch->folder ? launch->folder : here;
    }
    launch->program = search_path(arena, path, folder, name);
    if (launch->program)
        return true;
    if (strchr(name, '='))
        return FAIL(error, "%s: no such program; to set a variable, use --env=%s", name, name);
    return path_is_regular(local, &status)
               ? FAIL(error, "%s: no such program on the PATH; for the one here, write ./%s", name,
                      name)
               : FAIL(error, "%s: no such program on the PATH", name);
}

static bool find_folder(Arena *arena, const Recording *recording, Launch *launch, Error *error)
{
    const char *directory = recording->options->directory;
    launch->folder = directory ? path_real(arena, in_folder(arena, recording->folder, directory))
                               : recording->folder;
    return !directory || (launch->folder && path_is_directory(launch->folder)) ||
           FAIL(error, "--chdir: %s is no folder", directory);
}

// ---- The user's options for Valgrind

static void add_words(Arena *arena, StringList *list, const char *prefix, Text words)
{
    while (words.length > 0) {
        Text line = text_take_until(&words, '\n');
        for (Text word; (word = text_take_word(&line)).length > 0;)
            VECTOR_PUSH(arena, list,
                        arena_printf(arena, "%s%.*s", prefix, (int)word.length, word.bytes));
    }
}

static void add_options_file(Arena *arena, StringList *list, const char *folder)
{
    const char *path = path_join(arena, folder, ".valgrindrc");
    Buffer words = {.arena = arena};
    Error ignored;
    struct stat status;
    if (path_is_regular(path, &status) && file_append(&words, path, SIZE_MAX, &ignored))
        add_words(arena, list, "", buffer_text(&words));
}

// Valgrind reads these by itself, in this order.
static void find_implied_options(Arena *arena, Launch *launch)
{
    const char *home = environment_find(&launch->environment, "HOME");
    const char *variable = environment_find(&launch->environment, "VALGRIND_OPTS");
    if (home)
        add_options_file(arena, &launch->implied, home);
    add_words(arena, &launch->implied, "", text_of(variable ? variable : ""));
    add_options_file(arena, &launch->implied, launch->folder ? launch->folder : ".");
}

static void add_users_options(Arena *arena, const StringList *options, const char *overridden,
                              Launch *launch)
{
    for (Id i = 0; i < options->count; i++) {
        Text option = text_of(options->items[i]);
        const bool names_tool = text_take_prefix(&option, "--callgrind:");
        const char *plain = names_tool ? arena_printf(arena, "--%s", option.bytes) : option.bytes;
        if (!text_is_one_of((Text){plain, strcspn(plain, "=")}, overridden))
            VECTOR_PUSH(arena, &launch->of_user, plain);
    }
}

const char *launch_option(const Launch *launch, const char *names)
{
    for (Id i = launch->of_user.count; i-- > 0;) {
        Text option = text_of(launch->of_user.items[i]);
        if (text_is_one_of(text_take_until(&option, '='), names))
            return option.bytes;
    }
    return NULL;
}

bool recording_check_options(const RecordOptions *options, Error *error)
{
    for (Id i = 0; i < options->valgrind.count; i++) {
        Text option = text_of(options->valgrind.items[i]);
        if (option.bytes[0] != '-' || text_is(option, "--"))
            return FAIL(error,
                        "--valgrind takes an option, as --valgrind=--collect-bus=yes, not '%s'",
                        option.bytes);
        const Text name = text_take_until(&option, '=');
        if (text_is_one_of(name, "--tool --callgrind-out-file --dhat-out-file"))
            return FAIL(error, "--valgrind cannot pass on %.*s, which callsift sets itself",
                        TEXT_QUOTED(name));
        if (text_is_one_of(name, "--log-file --log-fd --log-socket"))
            return FAIL(error,
                        "--valgrind cannot pass on %.*s, since callsift reads Valgrind's log; "
                        "--valgrind=-v copies all of it to stderr",
                        TEXT_QUOTED(name));
    }
    for (Id i = 0; i < options->environment.count; i++)
        if (options->environment.items[i][0] == '=')
            return FAIL(error, "--env takes NAME or NAME=VALUE, not '%s'",
                        options->environment.items[i]);
    if (options->heap && options->cache)
        return FAIL(error, "--heap records allocations, and --cache instructions; choose one");
    if (options->callers.number > MOST_CALLERS && options->callers.number != UINT64_MAX)
        return FAIL(error, "--stacks takes a number of callers up to %d", MOST_CALLERS);
    return options->expected_exit.number <= UINT8_MAX ||
           FAIL(error, "--expect-exit takes a status from 0 to 255");
}

// Whoever asks Valgrind itself for callers, of all functions or of some, gets only those.
static void choose_callers(const Recording *recording, Launch *launch)
{
    const Optional given = recording->options->callers;
    bool has_own = false;
    for (Id i = 0; i < launch->of_user.count; i++)
        has_own |= text_starts_with(text_of(launch->of_user.items[i]), "--separate-callers");
    if (given.given)
        launch->callers = given.number == UINT64_MAX ? WHOLE_STACKS : (unsigned)given.number;
    else if (!has_own && !recording->is_unattended)
        launch->callers = USUAL_CALLERS;
    launch->hides_callers = launch->callers > 0 && !has_own && given.number != UINT64_MAX;
}

bool launch_plan(Arena *arena, const Recording *recording, Launch *launch, Error *error)
{
    const RecordOptions *options = recording->options;
    *launch = (Launch){0};
    if (!recording_check_options(options, error) || !find_folder(arena, recording, launch, error))
        return false;
    launch->environment = environment_make(arena, recording, launch->folder);
    const char *here = path_working_directory(arena);
    launch->valgrind = search_path(arena, getenv("PATH"), here, "valgrind");
    if (!launch->valgrind)
        return FAIL(error, "valgrind is not on the PATH; install it to record a program");
    if (!find_program(arena, recording, here, launch, error))
        return false;
    if (!options->stable)
        find_implied_options(arena, launch);
    add_users_options(arena, &launch->implied, "--trace-children --separate-threads", launch);
    add_users_options(arena, &options->valgrind, "", launch);
    choose_callers(recording, launch);
    launch->follows_every_exec =
        !options->single_process && !launch_has(launch, "--trace-children", "no") &&
        !launch_option(launch, "--trace-children-skip --trace-children-skip-by-arg");

    const char *name = recording->command.items[0];
    if (name[0] == '-' || (options->stable && !strchr(name, '/')))
        name = strchr(name, '/') ? path_join(arena, ".", name) : launch->program;
    for (Id i = 0; i < recording->command.count; i++)
        VECTOR_PUSH(arena, &launch->command, i == 0 ? name : recording->command.items[i]);
    return true;
}

bool recording_check(Arena *arena, const Recording *recording, const char **program, Error *error)
{
    Launch launch;
    if (!launch_plan(arena, recording, &launch, error))
        return false;
    *program = launch.program;
    return true;
}

// ---- The arguments

static void add_flags(Arena *arena, Launch *launch, bool is_wanted, const char *flags)
{
    if (is_wanted)
        add_words(arena, &launch->arguments, "--", text_of(flags));
}

static void add_all(Arena *arena, Launch *launch, const StringList *words)
{
    for (Id i = 0; i < words->count; i++)
        VECTOR_PUSH(arena, &launch->arguments, words->items[i]);
}

static bool simulates_caches(const RecordOptions *options, const Launch *launch)
{
    static const char *const NAMES[] = {"--cache-sim --simulate-cache", "--cacheuse",
                                        "--simulate-wb", "--simulate-hwpref", "--I1 --D1 --LL"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (launch_option(launch, NAMES[i]) && !launch_has(launch, NAMES[i], "no"))
            return true;
    return options->cache;
}

// Valgrind ends a child that cannot make its pipes. A program of root's may have become another
// user by then, for whom only /tmp is sure to be open.
static void add_control_options(Arena *arena, const Recording *recording, Launch *launch)
{
    add_flags(arena, launch, true, recording->is_unattended ? "vgdb=no" : "vgdb=yes");
    if (recording->is_unattended)
        return;
    const char *own = environment_find(&launch->environment, "TMPDIR");
    launch->control_folder = own && own[0] == '/' && geteuid() != 0 ? own : "/tmp";
    VECTOR_PUSH(arena, &launch->arguments,
                arena_printf(arena, "--vgdb-prefix=%s/vgdb-pipe", launch->control_folder));
}

// Of two options, Valgrind takes the later. So those of --valgrind override these, and these the
// implied ones.
static void add_defaults(Arena *arena, const Recording *recording, Launch *launch)
{
    const RecordOptions *options = recording->options;
    add_flags(arena, launch, true, "tool=callgrind");
    add_control_options(arena, recording, launch);
    add_flags(arena, launch, !options->single_process, "trace-children=yes");
    add_flags(arena, launch, recording->with_addresses, "dump-instr=yes");
    add_flags(arena, launch, recording->with_jumps, "collect-jumps=yes");
    add_flags(arena, launch, recording->with_threads, "separate-threads=yes");
    add_flags(arena, launch, options->cache, "cache-sim=yes branch-sim=yes");
    add_flags(arena, launch, launch->callers > 0,
              arena_printf(arena, "separate-callers=%u", launch->callers));
    add_flags(arena, launch, options->stable, "command-line-only=yes"); // and so no .valgrindrc
    // To name a size switches the simulation on.
    add_flags(arena, launch, options->stable && simulates_caches(options, launch),
              "I1=32768,8,64 D1=32768,8,64 LL=8388608,16,64");
}

// A stack that is cut short would hide its memory from a root.
static void add_heap_defaults(Arena *arena, const Recording *recording, Launch *launch)
{
    enum { DEEPEST = 500 };
    const RecordOptions *options = recording->options;
    const uint64_t depth =
        options->callers.given ? MIN(options->callers.number, DEEPEST - 2) + 2 : WHOLE_STACKS;
    add_flags(
        arena, launch, true,
        arena_printf(arena, "tool=dhat vgdb=no fullpath-after= num-callers=%u", (unsigned)depth));
    add_flags(arena, launch, !options->single_process, "trace-children=yes");
    add_flags(arena, launch, options->stable, "command-line-only=yes");
}

static void add_log_options(Arena *arena, int log, Launch *launch)
{
    add_flags(arena, launch, true, "verbose time-stamp=no child-silent-after-fork=no");
    for (Id i = 0; i < launch->of_user.count; i++)
        add_flags(arena, launch, text_is_one_of(text_of(launch->of_user.items[i]), "-q --quiet"),
                  "verbose");
    VECTOR_PUSH(arena, &launch->arguments, arena_printf(arena, "--log-fd=%d", log));
}

// Valgrind reads a % in a file's name as the start of a pattern.
static const char *output_option(Arena *arena, const char *option, const char *dump_folder)
{
    Buffer folder = {.arena = arena};
    for (const char *c = dump_folder; *c != '\0'; c++)
        buffer_add(&folder, *c == '%' ? text_of("%%") : (Text){c, 1});
    return arena_printf(arena, "%s%s/dump.%%p", option, buffer_text(&folder).bytes);
}

void launch_set_arguments(Arena *arena, const Recording *recording, const char *dump_folder,
                          int log, Launch *launch)
{
    const RecordOptions *options = recording->options;
    launch->triggers.of_user = &launch->of_user;
    const char *separates = launch_option(launch, "--separate-threads");
    if (!options->single_process && !options->heap)
        triggers_choose(arena, &launch->triggers,
                        separates ? string_equal(separates, "yes") : recording->with_threads);
    VECTOR_PUSH(arena, &launch->arguments, launch->valgrind);
    (options->heap ? add_heap_defaults : add_defaults)(arena, recording, launch);
    add_all(arena, launch, &options->valgrind);
    add_all(arena, launch, &launch->triggers.options);
    add_log_options(arena, log, launch);
    add_flags(arena, launch, !options->heap, "combine-dumps=no");
    VECTOR_PUSH(
        arena, &launch->arguments,
        output_option(arena, options->heap ? HEAP_OUTPUT_OPTION : OUTPUT_OPTION, dump_folder));
    add_all(arena, launch, &launch->command);
    if (options->stable)
        environment_pad(arena, &launch->environment, &launch->command);
    VECTOR_PUSH(arena, &launch->arguments, NULL);
    VECTOR_PUSH(arena, &launch->environment, NULL);
}
