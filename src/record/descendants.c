#include "descendants.h"

#include "callsift/base/path.h"
#include "launch.h"

#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { MOST_DESCRIBED = 5 };

void descendants_adopt(void)
{
#ifdef __linux__
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1UL, 0UL, 0UL, 0UL);
#endif
}

static Text read_file(Arena *arena, const char *path)
{
    Buffer bytes = {.arena = arena};
    Error ignored; // it has just ended
    file_append(&bytes, path, SIZE_MAX, &ignored);
    return buffer_text(&bytes);
}

void descendants_add_children(Arena *arena, pid_t parent, Pids *pids)
{
    const char *folder = arena_printf(arena, "/proc/%ld/task", (long)parent);
    StringList threads = {0};
    Error ignored;
    path_list_directory(arena, folder, &threads, &ignored);
    for (Id i = 0; i < threads.count; i++) {
        Text rest =
            read_file(arena, arena_printf(arena, "%s/%s/children", folder, threads.items[i]));
        for (uint64_t pid; text_to_decimal(text_take_word(&rest), &pid);)
            VECTOR_PUSH(arena, pids, (pid_t)pid);
    }
}

uint64_t descendants_find_parent(Arena *arena, uint64_t pid)
{
    const Text status = read_file(arena, arena_printf(arena, "/proc/%ld/status", (long)pid));
    const char *line = strstr(status.bytes, "\nPPid:");
    return line ? strtoull(line + strlen("\nPPid:"), NULL, 10) : 0;
}

static Text command_of(Arena *arena, pid_t pid)
{
    Buffer command = {.arena = arena};
    for (Text rest = read_file(arena, arena_printf(arena, "/proc/%ld/cmdline", (long)pid));
         rest.length > 0;) {
        const Text word = text_take_until(&rest, '\0');
        if (text_starts_with(word, OUTPUT_OPTION) || text_starts_with(word, HEAP_OUTPUT_OPTION))
            command.length = 0;
        else
            buffer_add_item(&command, " ", text_copy(arena, word));
    }
    return buffer_text(&command);
}

const char *descendants_describe(Arena *arena)
{
    Pids pids = {0};
    Buffer list = {.arena = arena};
    uint32_t count = 0;
    descendants_add_children(arena, getpid(), &pids);
    for (Id i = 0; i < pids.count; i++) {
        descendants_add_children(arena, pids.items[i], &pids);
        const Text command = command_of(arena, pids.items[i]);
        if (command.length > 0 && count++ < MOST_DESCRIBED)
            buffer_add_item(&list, ", ", arena_printf(arena, "'%.*s'", TEXT_QUOTED(command)));
    }
    if (count > MOST_DESCRIBED)
        buffer_add_string(&list, arena_printf(arena, " and %u more", count - MOST_DESCRIBED));
    return buffer_text(&list).bytes;
}
