/** What the user did, with nothing of the window system left in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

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
    INPUT_CLOSE,  /**< The user closed the window, or the display server has gone. */
} input_kind;

/** What it points to lasts until the next event is fetched. */
typedef struct {
    input_kind kind;
    /** A key as the command table spells it, with its modifiers in the order Ctrl, Alt, Shift: "G",
     *  "Shift+G", "Ctrl+Shift+S", "Alt+F", "+", "1", "Tab", "Backspace", "Delete", "F10". It is ""
     *  for a character that names no key. For a drop, the first path. */
    const char *text;
    bool repeated; /**< The key is being held down. */
    double x, y;   /**< Where the pointer rests or moved to, in pixels from the top left. */
    /** Notches of the wheel: away from the user, and to the left. Touchpads give fractions. */
    double wheel, wheel_sideways;
    bool secondary; /**< The right button. */
    bool ctrl, shift, alt;
    /** The UTF-8 character that the key types, or NULL. It comes in the key's own event, so that a
     *  key that opens a text field is not also typed into it. */
    const char *typed;
    int clicks; /**< Of a press and its release: 2 for a double click, 3 for a triple one. */
} input_event;

typedef enum {
    POINTER_ARROW,
    POINTER_TEXT,
    POINTER_HAND,
    POINTER_CROSSHAIR,
    POINTER_LEFT_RIGHT,
    POINTER_UP_DOWN,
    POINTER_SHAPE_COUNT,
} pointer_shape;
