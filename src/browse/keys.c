#include "callsift/browse/keys.h"

enum { ESCAPE = 0x1b, DELETE = 0x7f, LONGEST_SEQUENCE = 32, MOUSE_OFFSET = 32 };

// Buttons and cells as xterm numbers them.
static Key mouse_key(uint64_t button, uint64_t column, uint64_t row)
{
    enum { MODIFIERS = 4 | 8 | 16, WHEEL = 64 };
    button &= ~(uint64_t)MODIFIERS;
    if (button == WHEEL || button == WHEEL + 1)
        return (Key){button == WHEEL ? KEY_WHEEL_UP : KEY_WHEEL_DOWN};
    if (button != 0 || column - 1 > UINT16_MAX || row - 1 > UINT16_MAX)
        return (Key){KEY_NONE};
    return (Key){KEY_CLICK, (unsigned)column - 1, (unsigned)row - 1};
}

// What stands between "ESC [" and the final byte, and that byte.
static Key sequence_key(Text parameters, char final)
{
    static const char LETTERS[] = "ABCDHF";
    static const int BY_LETTER[] = {KEY_UP, KEY_DOWN, KEY_RIGHT, KEY_LEFT, KEY_HOME, KEY_END};
    static const int BY_NUMBER[] = {[1] = KEY_HOME,      [4] = KEY_END,  [5] = KEY_PAGE_UP,
                                    [6] = KEY_PAGE_DOWN, [7] = KEY_HOME, [8] = KEY_END};
    const bool is_mouse = text_take_prefix(&parameters, "<");
    uint64_t numbers[3] = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        text_to_decimal(text_take_until(&parameters, ';'), &numbers[i]);
    if (is_mouse)
        return final == 'M' ? mouse_key(numbers[0], numbers[1], numbers[2]) : (Key){KEY_NONE};
    if (final == '~')
        return (Key){numbers[0] < COUNT_OF(BY_NUMBER) ? BY_NUMBER[numbers[0]] : KEY_NONE};
    const char *letter = memchr(LETTERS, final, COUNT_OF(BY_LETTER));
    return (Key){letter ? BY_LETTER[letter - LETTERS] : KEY_NONE};
}

// The length of the sequence that starts the input, or 0 if its end is still to come.
static size_t read_sequence(Text input, Key *key)
{
    const unsigned char *bytes = (const unsigned char *)input.bytes;
    // An older terminal reports the mouse in three raw bytes.
    if (text_starts_with(input, "\033[M")) {
        if (input.length < 6)
            return 0;
        *key = mouse_key((uint64_t)bytes[3] - MOUSE_OFFSET, (uint64_t)bytes[4] - MOUSE_OFFSET,
                         (uint64_t)bytes[5] - MOUSE_OFFSET);
        return 6;
    }
    // Linux's console sends F1 as "ESC [ [ A".
    if (text_starts_with(input, "\033[["))
        return input.length < 4 ? 0 : 4;
    size_t end = 2;
    while (end < MIN(input.length, LONGEST_SEQUENCE) && bytes[end] >= ' ' && bytes[end] < '@')
        end++;
    if (end == input.length)
        return 0;
    *key = sequence_key((Text){input.bytes + 2, end - 2}, input.bytes[end]);
    return end + 1;
}

static Key byte_key(unsigned char byte)
{
    if (byte == '\r' || byte == '\n')
        return (Key){KEY_ENTER};
    if (byte == DELETE || byte == '\b')
        return (Key){KEY_BACKSPACE};
    return (Key){byte == ESCAPE ? KEY_ESCAPE : byte};
}

bool key_take(Text *input, bool is_all, Key *key)
{
    if (input->length == 0 || (text_is(*input, "\033") && !is_all))
        return false;
    size_t length = 1;
    *key = (Key){KEY_NONE};
    if (text_starts_with(*input, "\033[") || text_starts_with(*input, "\033O"))
        length = read_sequence(*input, key);
    else
        *key = byte_key((unsigned char)input->bytes[0]);
    if (length == 0 && !is_all)
        return false;
    *input = text_from(*input, length > 0 ? length : input->length);
    return true;
}
