#include "callsift/output/picture.h"

#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"

enum { STEPS = 256, BYTES_PER_COLUMN = 4 };

Colour colour_between(Colour from, Colour to, double part, double whole)
{
    const uint32_t step = part >= whole ? STEPS
                          : part <= 0   ? 0
                                        : (uint32_t)(part * (double)STEPS / whole);
    Colour mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        mixed |= ((from >> shift & 0xff) * (STEPS - step) + (to >> shift & 0xff) * step) / STEPS
                 << shift;
    return mixed;
}

void write_colour(Writer *writer, Colour colour)
{
    char *digits = writer_claim(writer, 7);
    digits[0] = '#';
    for (unsigned i = 6; i > 0; i--, colour >>= 4)
        digits[i] = "0123456789abcdef"[colour & 15];
}

void write_xml(Writer *writer, Text text)
{
    write_replacing(writer, text, "&<>", (const char *const[]){"&amp;", "&lt;", "&gt;"});
}

const char *picture_label(Arena *arena, const char *text, size_t columns)
{
    const Text printable = text_printable(arena, text_of(text));
    // Combining marks take no columns, so only this keeps a label of them small.
    const size_t most_bytes = BYTES_PER_COLUMN * columns;
    if (printable.length <= most_bytes && text_columns(printable) <= columns)
        return printable.bytes;
    Text head = text_head(printable, columns - 1);
    head.length = MIN(head.length, most_bytes);
    while ((head.bytes[head.length] & 0xc0) == 0x80)
        head.length--;
    return arena_printf(arena, "%.*s" ELLIPSIS, (int)head.length, head.bytes);
}
