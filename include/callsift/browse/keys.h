// From the bytes that a terminal sends to keys.
#ifndef CALLSIFT_BROWSE_KEYS_H
#define CALLSIFT_BROWSE_KEYS_H

#include "callsift/base/text.h"

// Any other code is a byte that was typed.
enum {
    KEY_NONE = 0, // a sequence that means nothing here
    KEY_ENTER = 256,
    KEY_ESCAPE,
    KEY_BACKSPACE,
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_WHEEL_UP,
    KEY_WHEEL_DOWN,
    KEY_CLICK,
};

typedef struct {
    int code;
    unsigned x, y; // of a click, from 0
} Key;

// Takes the first key off the input. False if the input is empty, or may be the start of a longer
// sequence; `is_all` says that no more is coming, so that a lone escape byte is the Escape key.
bool key_take(Text *input, bool is_all, Key *key);

#endif
