// Folded stacks: "main;parse;read 12" on each line.
#include "loader.h"

#include <inttypes.h>

bool folded_split(Text line, Text *stack, Text *count)
{
    size_t start = line.length;
    while (start > 0 && !is_blank(line.bytes[start - 1]))
        start--;
    *stack = text_trim_end((Text){line.bytes, start});
    *count = text_from(line, start);
    size_t digits = 0;
    for (size_t i = 0; i < count->length; i++) {
        const char c = count->bytes[i];
        if (!is_digit(c) && c != '.' && c != ',' && c != '-')
            return false;
        digits += is_digit(c);
    }
    return stack->length > 0 && digits > 0;
}

static bool read_stack(Loader *loader, Text stack, Text count)
{
    uint64_t samples;
    if (strspn(count.bytes, "0123456789") < count.length)
        return loader_damage(loader, "the count '%.*s' is not a whole number from 0 up",
                             TEXT_QUOTED(count));
    if (!text_to_decimal(count, &samples) || samples > COST_MAX)
        return loader_overflow(loader);
    loader->stack.count = 0;
    for (bool more = true; more;) {
        more = memchr(stack.bytes, ';', stack.length) != NULL;
        const NameId name = names_add(&loader->profile->names, text_take_until(&stack, ';'));
        loader_push_frame(loader, (Function){name, NAME_UNKNOWN, NAME_EMPTY}, 0);
    }
    return loader_add_stack(loader, &(Cost){(Cost)samples}, 1);
}

bool folded_read(Loader *loader)
{
    if (!loader_set_columns(loader, text_of("Samples")) ||
        !loader_begin_part(loader, FILE_FOLDED, part_numbered(1)))
        return false;
    Text line, stack, count;
    while (loader_next_line(loader, &line)) {
        if (line.length == 0 || line.bytes[0] == '#' || text_starts_with(line, "// "))
            continue;
        if (folded_split(line, &stack, &count)) {
            if (!read_stack(loader, stack, count))
                return false;
            continue;
        }
        warnings_add(loader->warnings,
                     "%s:%" PRIu64 ": skipped a line that is not a stack and a count", loader->path,
                     loader->line);
        if (loader->input.unterminated)
            loader->profile->origin.unsound = "cut off";
    }
    return loader_end_input(loader) && loader_end_part(loader, NULL);
}
