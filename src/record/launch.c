#include "launch.h"

#include "callsift/base/path.h"

#include <stdlib.h>
#include <unistd.h>

extern char **environ;

// The strings on a stable program's stack are padded to a multiple of this.
enum { PADDING_UNIT = 4096 };

static const char PADDING[] = "CALLSIFT_PADDING=";

// ---- The environment

static bool defines(const char *entry, Text name)
{
    return strncmp(entry, name.bytes, name.length) == 0 && entry[name.length] == '=';
}

static void set_variable(Arena *arena, StringList *environment, const char *entry)
{
    const Text name = {entry, strcspn(entry, "=")};
    if (entry[name.length] == '\0') {
        const char *value = getenv(entry);
        if (!value)
            return;
        entry = arena_printf(arena, "%s=%s", entry, value);
    }
    Id at = 0;
    while (at < environment->count && !defines(environment->items[at], name))
        at++;
    *VECTOR_REACH(arena, environment, at, entry) = entry;
}

static StringList make_environment(Arena *arena, const RecordOptions *options, const char *folder)
{
    StringList environment = {0};
    for (char **entry = environ; *entry && !options->stable; entry++)
        VECTOR_PUSH(arena, &environment, *entry);
    if (options->stable) {
        // A Valgrind that was moved needs this to find its tools.
        set_variable(arena, &environment, "VALGRIND_LIB");
        // On Debian, valgrind is a script whose shell would add PWD behind the padding's back.
        folder = folder ? folder : path_real(arena, ".");
        if (folder)
            set_variable(arena, &environment, arena_printf(arena, "PWD=%s", folder));
    }
    for (Id i = 0; i < options->environment.count; i++)
        set_variable(arena, &environment, options->environment.items[i]);
    return environment;
}

// The arguments and the environment lie at the base of the stack, so their length decides how all
// of it is aligned. Routines such as strcmp take other paths at other alignments.
static void pad_environment(Arena *arena, Launch *launch, uint32_t first_argument)
{
    // The program's path is there twice.
    size_t length = strlen(launch->arguments.items[first_argument]);
    for (Id i = first_argument; i < launch->arguments.count; i++)
        length += strlen(launch->arguments.items[i]);
    for (Id i = 0; i < launch->environment.count; i++)
        length += strlen(launch->environment.items[i]);
    const size_t missing = PADDING_UNIT - length % PADDING_UNIT;
    char *entry = ARENA_NEW(arena, char, sizeof PADDING + missing);
    memset(entry, 'x', sizeof PADDING - 1 + missing);
    memcpy(entry, PADDING, sizeof PADDING - 1);
    VECTOR_PUSH(arena, &launch->environment, entry);
}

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
    const char *folder = here;
    for (Id i = 0; i < launch->environment.count; i++) {
        if (defines(launch->environment.items[i], text_of("PATH"))) {
            path = launch->environment.items[i] + strlen("PATH=");
            folder = launch->folder ? launch->folder : here;
        }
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

// ---- Valgrind's options

static void add_words(Arena *arena, StringList *arguments, const char *prefix, const char *words)
{
    for (Text rest = text_of(words); rest.length > 0;) {
        const Text word = text_take_word(&rest);
        VECTOR_PUSH(arena, arguments,
                    arena_printf(arena, "%s%.*s", prefix, (int)word.length, word.bytes));
    }
}

static bool passes_on(const RecordOptions *options, const char *names)
{
    for (Id i = 0; i < options->valgrind.count; i++) {
        Text option = text_of(options->valgrind.items[i]);
        if (text_is_one_of(text_take_until(&option, '='), names) && !text_is(option, "no"))
            return true;
    }
    return false;
}

static bool check_options(const RecordOptions *options, Error *error)
{
    for (Id i = 0; i < options->valgrind.count; i++) {
        Text option = text_of(options->valgrind.items[i]);
        if (option.bytes[0] != '-' || text_is(option, "--"))
            return FAIL(error,
                        "--valgrind takes an option, as --valgrind=--collect-bus=yes, not '%s'",
                        option.bytes);
        const Text name = text_take_until(&option, '=');
        if (text_is_one_of(name, "--tool --callgrind-out-file"))
            return FAIL(error, "--valgrind cannot pass on %.*s, which callsift sets itself",
                        TEXT_QUOTED(name));
    }
    for (Id i = 0; i < options->environment.count; i++)
        if (options->environment.items[i][0] == '=')
            return FAIL(error, "--env takes NAME or NAME=VALUE, not '%s'",
                        options->environment.items[i]);
    return options->expected_exit.number <= UINT8_MAX ||
           FAIL(error, "--expect-exit takes a status from 0 to 255");
}

// Valgrind reads a % in a file's name as the start of a pattern.
static const char *output_option(Arena *arena, const char *scratch)
{
    Buffer folder = {.arena = arena};
    for (const char *c = scratch; *c != '\0'; c++)
        buffer_add(&folder, *c == '%' ? text_of("%%") : (Text){c, 1});
    return arena_printf(arena, "--callgrind-out-file=%s/" DUMP_PREFIX "%%p",
                        buffer_text(&folder).bytes);
}

// Of two options, Valgrind takes the later. So the user's override ours, up to the last two. It
// gets no --log-file, whose descriptor it would leave open for the program.
static void add_options(Arena *arena, const Recording *recording, const char *scratch,
                        StringList *arguments)
{
    const RecordOptions *options = recording->options;
    add_words(arena, arguments, "--", "tool=callgrind quiet vgdb=no");
    if (!options->single_process) {
        add_words(arena, arguments, "--", "trace-children=yes");
        add_words(arena, arguments, "--dump-before=",
                  FORK_FUNCTIONS " " CLONE_FUNCTIONS " " EXEC_FUNCTIONS " " LEADING_FUNCTIONS
                                 " " LEADING_VERSIONS);
    }
    if (recording->with_addresses)
        add_words(arena, arguments, "--", "dump-instr=yes collect-jumps=yes");
    if (recording->with_threads)
        add_words(arena, arguments, "--", "separate-threads=yes");
    if (options->cache)
        add_words(arena, arguments, "--", "cache-sim=yes branch-sim=yes");
    if (options->stacks)
        add_words(arena, arguments, "--", "separate-callers=100");
    if (options->stable) // and so no .valgrindrc
        add_words(arena, arguments, "--", "command-line-only=yes");
    // To name a size switches the simulation on.
    if (options->stable &&
        (options->cache ||
         passes_on(options, "--cache-sim --simulate-cache --cacheuse --simulate-wb "
                            "--simulate-hwpref --I1 --D1 --LL")))
        add_words(arena, arguments, "--", "I1=32768,8,64 D1=32768,8,64 LL=8388608,16,64");
    for (Id i = 0; i < options->valgrind.count; i++)
        VECTOR_PUSH(arena, arguments, options->valgrind.items[i]);
    VECTOR_PUSH(arena, arguments, "--combine-dumps=no");
    VECTOR_PUSH(arena, arguments, output_option(arena, scratch));
}

static bool find_folder(Arena *arena, const Recording *recording, Launch *launch, Error *error)
{
    const char *directory = recording->options->directory;
    launch->folder = directory ? path_real(arena, in_folder(arena, recording->folder, directory))
                               : recording->folder;
    return !directory || (launch->folder && path_is_directory(launch->folder)) ||
           FAIL(error, "--chdir: %s is no folder", directory);
}

bool launch_plan(Arena *arena, const Recording *recording, const char *scratch, Launch *launch,
                 Error *error)
{
    const RecordOptions *options = recording->options;
    *launch = (Launch){.follows_every_exec = true};
    if (!check_options(options, error) || !find_folder(arena, recording, launch, error))
        return false;
    launch->environment = make_environment(arena, options, launch->folder);
    const char *here = path_working_directory(arena);
    const char *valgrind = search_path(arena, getenv("PATH"), here, "valgrind");
    if (!valgrind)
        return FAIL(error, "valgrind is not on the PATH; install it to record a program");
    if (!find_program(arena, recording, here, launch, error))
        return false;
    for (Id i = 0; i < options->valgrind.count; i++)
        launch->follows_every_exec &=
            !text_starts_with(text_of(options->valgrind.items[i]), "--trace-children");

    StringList *arguments = &launch->arguments;
    VECTOR_PUSH(arena, arguments, valgrind);
    add_options(arena, recording, scratch, arguments);
    const uint32_t first = arguments->count;
    for (Id i = 0; i < recording->command.count; i++)
        VECTOR_PUSH(arena, arguments, recording->command.items[i]);
    const char **name = &arguments->items[first];
    if (**name == '-' || (options->stable && !strchr(*name, '/')))
        *name = strchr(*name, '/') ? path_join(arena, ".", *name) : launch->program;
    if (options->stable)
        pad_environment(arena, launch, first);
    VECTOR_PUSH(arena, arguments, NULL);
    VECTOR_PUSH(arena, &launch->environment, NULL);
    return true;
}

bool recording_check(Arena *arena, const Recording *recording, const char **program, Error *error)
{
    Launch launch;
    if (!launch_plan(arena, recording, "", &launch, error))
        return false;
    *program = launch.program;
    return true;
}
