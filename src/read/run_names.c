#include "run_names.h"

// Cuts off the separator and a number of at least that many digits, if the text ends so.
static Optional cut_number(Text *text, char separator, size_t least_digits)
{
    size_t start = text->length;
    while (start > 0 && is_digit(text->bytes[start - 1]))
        start--;
    uint64_t number;
    if (text->length - start < least_digits || start == 0 || text->bytes[start - 1] != separator ||
        !text_to_decimal(text_from(*text, start), &number))
        return (Optional){false, 0};
    text->length = start - 1;
    return (Optional){true, number};
}

RunName run_name_split(const char *path)
{
    static const char *const COMPRESSED[] = {".gz", ".zst", ".xz", ".bz2"};
    RunName name = {text_of(path)};
    for (size_t i = 0; i < COUNT_OF(COMPRESSED); i++)
        if (text_ends_with(text_of(path), COMPRESSED[i]))
            name.plain.length -= strlen(COMPRESSED[i]);
    name.without_thread = name.plain;
    name.thread = cut_number(&name.without_thread, '-', 2);
    name.without_dump = name.without_thread;
    name.dump = cut_number(&name.without_dump, '.', 1);
    return name;
}
