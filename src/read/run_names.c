#include "run_names.h"

#include "words.h"

RunName run_name_split(const char *path)
{
    static const char *const COMPRESSED[] = {".gz", ".zst", ".xz", ".bz2"};
    RunName name = {text_of(path)};
    for (size_t i = 0; i < COUNT_OF(COMPRESSED); i++)
        if (text_ends_with(text_of(path), COMPRESSED[i]))
            name.plain.length -= strlen(COMPRESSED[i]);
    name.without_thread = name.plain;
    // A thread's number has two digits or more.
    if (name.plain.length > 2 && is_digit(text_end(name.plain)[-2]))
        name.thread.given = take_last_number(&name.without_thread, '-', &name.thread.number);
    name.without_dump = name.without_thread;
    name.dump.given = take_last_number(&name.without_dump, '.', &name.dump.number);
    return name;
}
