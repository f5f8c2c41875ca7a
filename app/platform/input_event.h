/** What the user did, with nothing of the window system left in it. */
#pragma once

#include <stdbool.h>

typedef enum {
    INPUT_KEY,
    INPUT_POINTER_REST, /**< The window opened under it, so it is not pointing at anything. */
    INPUT_POINTER_MOVE,
    INPUT_POINTER_LEAVE,
    INPUT_PRESS,
    INPUT_RELEASE,
    INPUT_WHEEL,
    INPUT_DROP,
    INPUT_EXPOSE, /**< The window needs drawing again, perhaps at a new size. */
    INPUT_CLOSE,
} input_kind;

typedef struct {
    input_kind kind;
    /** A key as the command table spells it ("G", "Shift+G", "Ctrl+Left", "+"), or the path of a
     *  dropped file. It lasts only while the event is handled. */
    const char *text;
    bool repeated; /**< The key is being held down. */
    double x, y;   /**< Where the pointer rests or moved to, in pixels from the top left. */
    /** Notches of the wheel: away from the user, and to the left. Touchpads give fractions. */
    double wheel, wheel_sideways;
    bool secondary; /**< The right button. */
    bool ctrl, shift;
} input_event;
