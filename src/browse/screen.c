#include "callsift/browse/screen.h"

#include "callsift/output/escape.h"

static const Glyph BLANK = {" ", 1, INK_PLAIN};

void screen_reset(Screen *screen, unsigned width, unsigned height)
{
    const size_t count = (size_t)width * height;
    if (!screen->glyphs || width != screen->width || height != screen->height) {
        arena_free(&screen->arena);
        screen->glyphs = ARENA_NEW(&screen->arena, Glyph, count);
    }
    screen->width = width;
    screen->height = height;
    for (size_t i = 0; i < count; i++)
        screen->glyphs[i] = BLANK;
}

static Glyph *row_of(const Screen *screen, unsigned y)
{
    return screen->glyphs + (size_t)y * screen->width;
}

// No half of a wide character may stay behind.
static void put_character(Pen *pen, Ink ink, Text character, unsigned columns)
{
    Glyph *row = row_of(pen->screen, pen->y);
    if (row[pen->x].length == 0)
        row[pen->x - 1] = BLANK;
    if (pen->x + columns < pen->screen->width && row[pen->x + columns].length == 0)
        row[pen->x + columns] = BLANK;
    for (unsigned i = 0; i < columns; i++)
        row[pen->x + i] = (Glyph){.ink = (uint8_t)ink};
    memcpy(row[pen->x].bytes, character.bytes, character.length);
    row[pen->x].length = (uint8_t)character.length;
    pen->x += columns;
}

static void put_mark(const Pen *pen, Text mark)
{
    Glyph *glyph = &row_of(pen->screen, pen->y)[pen->x - 1];
    glyph -= glyph->length == 0;
    if (glyph->length + mark.length > sizeof glyph->bytes)
        return;
    memcpy(glyph->bytes + glyph->length, mark.bytes, mark.length);
    glyph->length = (uint8_t)(glyph->length + mark.length);
}

void pen_write(Pen *pen, Ink ink, const char *text)
{
    Arena arena = {0};
    pen->end = pen->y < pen->screen->height ? MIN(pen->end, pen->screen->width) : 0;
    const unsigned start = pen->x;
    for (Text rest = text_printable(&arena, text_of(text)); rest.length > 0;) {
        uint32_t code;
        const Text character = {rest.bytes, utf8_decode(rest, &code)};
        const unsigned columns = code < 0x80 ? 1 : (unsigned)text_columns(character);
        if (columns > pen_room(pen)) {
            pen->x = MAX(pen->x, pen->end);
            break;
        }
        if (columns > 0)
            put_character(pen, ink, character, columns);
        else if (pen->x > start)
            put_mark(pen, character);
        rest = text_from(rest, character.length);
    }
    arena_free(&arena);
}

void pen_fill(Pen *pen, Ink ink, const char *character)
{
    if (pen_room(pen) > 0)
        pen_write(pen, ink, character);
    while (pen_room(pen) > 0)
        put_character(pen, ink, text_of(character), 1);
}

void pen_paint(Pen pen, Ink ink)
{
    for (; pen.y < pen.screen->height && pen.x < MIN(pen.end, pen.screen->width); pen.x++)
        row_of(pen.screen, pen.y)[pen.x].ink = (uint8_t)ink;
}

// Text takes only colours that read on any background. A frame of the flame graph sets both its
// own.
static const struct {
    const char *colour, *plain;
} INKS[INK_COUNT] = {
    [INK_PLAIN] = {"", ""},
    [INK_BOLD] = {";1", ";1"},
    [INK_FAINT] = {";2", ";2"},
    [INK_BAR] = {";36", ""},
    [INK_WORSE] = {";31", ""},
    [INK_BETTER] = {";32", ""},
    [INK_SELECTED] = {";7", ";7"},
    [INK_FLAME] = {";38;5;16;48;5;215", ""},
    [INK_FLAME + 1] = {";38;5;16;48;5;222", ""},
    [INK_FLAME + 2] = {";38;5;16;48;5;209", ""},
    [INK_FLAME_WORSE] = {";38;5;16;48;5;210", ";1"},
    [INK_FLAME_BETTER] = {";38;5;16;48;5;115", ""},
    [INK_FLAME_DULL] = {";38;5;16;48;5;251", ";2"},
    [INK_FLAME_SELECTED] = {";1;38;5;231;48;5;25", ";7"},
};

static char ascii_stand_in(const Glyph *glyph)
{
    uint32_t code = '?';
    if (glyph->length > 0)
        utf8_decode((Text){glyph->bytes, glyph->length}, &code);
    if (code >= 0x2588 && code <= 0x258f) // the blocks of a bar, from full to thin
        return code <= 0x258c ? '#' : '|';
    if (code == 0x2500)
        return '-';
    if (code == 0x2026)
        return '.';
    return (char)(code < 0x80 ? code : '?');
}

static void write_row(Writer *out, const Screen *screen, unsigned y, Abilities abilities)
{
    const Glyph *row = row_of(screen, y);
    unsigned end = screen->width, ink = INK_PLAIN;
    while (end > 0 && memcmp(&row[end - 1], &BLANK, sizeof BLANK) == 0)
        end--;
    write_format(out, "\033[%uH\033[K", y + 1);
    for (const Glyph *glyph = row; glyph < row + end; glyph++) {
        if (glyph->ink != ink)
            write_format(out, "\033[0%sm",
                         abilities.has_colour ? INKS[glyph->ink].colour : INKS[glyph->ink].plain);
        ink = glyph->ink;
        if (abilities.has_utf8)
            write_text(out, (Text){glyph->bytes, glyph->length});
        else
            write_char(out, ascii_stand_in(glyph));
    }
    if (ink != INK_PLAIN)
        write_string(out, "\033[m");
}

void screen_write(Writer *out, const Screen *screen, Screen *shown, Abilities abilities)
{
    const bool is_new = shown->width != screen->width || shown->height != screen->height;
    const size_t row_bytes = screen->width * sizeof(Glyph);
    if (is_new)
        screen_reset(shown, screen->width, screen->height);
    for (unsigned y = 0; y < screen->height && row_bytes > 0; y++) {
        if (!is_new && memcmp(row_of(screen, y), row_of(shown, y), row_bytes) == 0)
            continue;
        write_row(out, screen, y, abilities);
        memcpy(row_of(shown, y), row_of(screen, y), row_bytes);
    }
}
