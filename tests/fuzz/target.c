// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): macOS hides mkdtemp
#define _DARWIN_C_SOURCE

#include "target.h"

#include "../../src/cli/cli.h"
#include "scanners.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 16 };

static const char *const COMMANDS[] = {
    "--auto=no --threshold=100 a.out",
    "--auto=no --inclusive=yes --tree=both --threshold=100 a.out",
    "--auto=no --partial --inclusive=yes a.out b.out",
    "--auto=no --part=2 --show-percs=no a.out",
    "--auto=no --show=CEst,Ir --sort=L1m:90,Ir a.out",
    "--auto=yes --partial --context=1 -I . a.out a.c",
    "top --partial a.out",
    "top --inclusive=yes --names=short --format=markdown a.out b.out",
    "top --by=line --format=json a.out",
    "top --by=part --format=csv a.out",
    "top --by=file --hide=g --ignore=^h --rows=2 a.out",
    "top --by=object --match=[a-m] --color=always a.out",
    "top --by=thread a.out",
    "calls . --depth=3 a.out",
    "list . --partial a.out",
    "list . --asm a.out",
    "total --root=main a.out",
    "diff --fail-total=1% --fail-function=0 --fail-function=calls:0 a.out b.out",
    "diff --inclusive=yes --format=json --rename=s/f+/g/ a.out b.out",
    "diff --partial --by=file --format=markdown a.out b.out",
    "merge a.out b.out -o merged.out",
    "merge --compact --partial a.out -o merged.out",
    "flame a.out",
    "flame --format=folded --reverse --hide=g a.out",
    "flame --base=a.out --root=main b.out",
    "graph --node-threshold=0 --edge-threshold=0 a.out",
    "graph --root=main --leaf=g --depth=3 a.out",
    "top --by=process .",
    "top --by=part a.out b.out",
    "diff --by=line a.out b.out",
    "diff --by=part --fail-drop=5% --format=markdown a.out b.out",
    "diff --root=main --fail-inclusive=main=1% --fail-calls=f=0 --fail-function=1% a.out b.out",
    "calls . --base=a.out --depth=2 --hide=g b.out",
    "list . --base=a.out b.out",
    "flame --base=a.out --reverse b.out",
    "trend --by=function --format=json a.out b.out a.out",
    "trend --format=svg --root=main a.out b.out",
    "trend --format=svg a.out",
    "trend --root=main --hide=g a.out",
    "diff --suite=a.out . .",
    "tree --min=0 a.out",
    "tree --reverse --base=a.out --format=json b.out",
    "top --mine --by=line --names=short a.out",
    "top --root=main --show=Ir,Ir/calls --names=short a.out",
    "list a.c:1 --mine --demangle a.out",
    "diff --mine --demangle --by=line a.out b.out",
    "top --leaf=g --sort=calls --base=a.out b.out",
    "top --by=thread --root=main --ignore=^h a.out",
    "top --by=line --root=f --leaf=g --format=csv a.out",
    "total --root=main --match=[a-m] --base=a.out b.out",
    "calls . --root=f --leaf=g --hide=^h --depth=2 a.out",
    "list a.c --root=f --base=a.out b.out",
    "tree --leaf=g --ignore=^f -n 5 --rename=s/f+/h/ a.out",
    "flame --format=folded --leaf=g --base=a.out b.out",
    "graph --root=main --match=[a-m] --base=a.out b.out",
    "diff --root=f --leaf=g --fail-total=0 --fail-function=0 a.out b.out",
    "trend --by=function --leaf=g a.out b.out",
    "list main a.out b.out",
    "diff a.out b.out",
    "top --inlines --by=line --inclusive a.out",
    "diff --inlines --mine --by=line --inclusive a.out b.out",
    "calls . --mine=a\\.c a.out",
    "tree --inlines --min=0 a.out b.out",
    "diff --mine --patch=b.out --format=markdown --part=1 a.out --vs --part=2 a.out",
    "diff --each=* --fail-total=1% a.out b.out",
};

static const char *const FILES[] = {"a.out", "b.out", "a.c", "merged.out"};

static char scratch_path[4096];
static int scratch = -1, home = -1;

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void remove_scratch(void)
{
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        (void)unlinkat(scratch, FILES[i], 0);
    (void)rmdir(scratch_path);
}

static void make_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(scratch_path, sizeof scratch_path, "%s/callsift-fuzz.XXXXXX",
                   parent ? parent : "/tmp");
    require(mkdtemp(scratch_path) != NULL);
    home = open(".", O_RDONLY | O_CLOEXEC);
    scratch = open(scratch_path, O_RDONLY | O_CLOEXEC);
    require(home >= 0 && scratch >= 0 && atexit(remove_scratch) == 0);
    // No program is to be found there, so no input can start objdump or a decompressor.
    require(setenv("PATH", scratch_path, 1) == 0);
}

// A command that opens the files that a profile names gets no slash but the one in "jcnd=4/10".
// So those names can only mean files in the scratch folder, which has no folder in it.
static void write_file(const char *name, const uint8_t *bytes, size_t size, bool confined)
{
    (void)remove(name);
    FILE *file = fopen(name, "wb");
    require(file != NULL);
    for (size_t i = 0; i < size; i++) {
        const bool escapes = bytes[i] == '/' && !(i > 0 && isdigit(bytes[i - 1]) && i + 1 < size &&
                                                  isdigit(bytes[i + 1]));
        require(fputc(confined && escapes ? '_' : bytes[i], file) != EOF);
    }
    require(fclose(file) == 0);
}

static void write_files(const uint8_t *bytes, size_t size, bool confined)
{
    static const uint8_t SOURCE[] = "one\n\ttwo\r\n\nfour \033\xff\nfive";
    const uint8_t *split = memchr(bytes, '\f', size);
    const size_t first_size = split ? (size_t)(split - bytes) : size;
    const size_t second_start = split ? first_size + 1 : 0;
    write_file("a.c", SOURCE, sizeof SOURCE - 1, false);
    write_file("a.out", bytes, first_size, confined);
    write_file("b.out", bytes + second_start, size - second_start, confined);
}

static int run_command(const char *command)
{
    char line[256];
    char *words[MAX_ARGUMENTS + 1] = {0};
    (void)snprintf(line, sizeof line, "callsift %s", command);
    int count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        require(count < MAX_ARGUMENTS);
        words[count++] = word;
    }
    return cli_run(count, words, 0);
}

size_t fuzz_command_count(void)
{
    return COUNT_OF(COMMANDS);
}

int fuzz_run(const uint8_t *input, size_t size)
{
    if (scratch < 0)
        make_scratch();
    const char *command = COMMANDS[(uint8_t)(input[0] - FUZZ_FIRST_CHOICE) % COUNT_OF(COMMANDS)];
    require(fchdir(scratch) == 0);
    write_files(input + 1, size - 1,
                strstr(command, "--auto=yes") || strstr(command, "list ") ||
                    strstr(command, "--mine"));
    const int status = run_command(command);
    require(status == 0 || status == 2 ||
            (status == 1 && (strstr(command, "--fail-") || strstr(command, "--suite"))));
    // Whatever merge writes must be readable.
    if (status == 0 && strstr(command, "merged.out"))
        require(run_command("--auto=no merged.out") == 0);
    require(fchdir(home) == 0);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    if (size == 0)
        return 0;
    const Text text = {(const char *)input + 1, size - 1};
    require(scanners_find_deviant(text, size % SCANNERS_LAYOUTS) == NULL);
    (void)fuzz_run(input, size);
    return 0;
}
