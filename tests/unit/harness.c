#include "harness.h"

#include "../../src/cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCK_BYTES = 4096, MAX_ARGUMENTS = 32, KILLED = 128 };

const char *test_path(Arena *arena, const char *name)
{
    const char *root = getenv("ROOT"); // set by run.sh
    return arena_printf(arena, "%s/tests/%s", root ? root : ".", name);
}

Text file_read(Arena *arena, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        check_fail(__FILE__, __LINE__, "cannot open %s", path);
    Buffer contents = {.arena = arena};
    while (!feof(file) && !ferror(file)) {
        const size_t got = fread(buffer_reserve(&contents, BLOCK_BYTES), 1, BLOCK_BYTES, file);
        contents.length += got;
    }
    CHECK(!ferror(file));
    CHECK(fclose(file) == 0);
    return buffer_text(&contents);
}

void file_write(const char *path, Text contents)
{
    (void)remove(path); // some file systems wait for the disk when a file is truncated
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL);
    CHECK(fwrite(contents.bytes, 1, contents.length, file) == contents.length);
    CHECK(fclose(file) == 0);
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_add_string(buffer, arena_vprintf(buffer->arena, format, arguments));
    va_end(arguments);
}

// SplitMix64.
uint64_t random_next(Random *random)
{
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(random_next(random) % bound);
}

static void redirect(int descriptor, const char *path)
{
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL);
    CHECK(dup2(fileno(file), descriptor) == descriptor);
    CHECK(fclose(file) == 0);
}

Outcome run_child(Arena *arena, int (*body)(const void *context), const void *context)
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        redirect(STDOUT_FILENO, "stdout");
        redirect(STDERR_FILENO, "stderr");
        exit(body(context));
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status),
                     file_read(arena, "stdout"), file_read(arena, "stderr")};
}

int callsift_keeping(const char *arguments, unsigned least_keep)
{
    char line[1024];
    char *words[MAX_ARGUMENTS + 1] = {0};
    CHECK(snprintf(line, sizeof line, "callsift %s", arguments) < (int)sizeof line);
    int count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        CHECK(count < MAX_ARGUMENTS);
        words[count++] = word;
    }
    return cli_run(count, words, least_keep);
}

int callsift_main(const void *arguments)
{
    return callsift_keeping(arguments, 0);
}
