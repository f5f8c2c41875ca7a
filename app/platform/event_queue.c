#include "app/platform/event_queue.h"

#include "app/platform/clock.h"
#include "app/platform/display_link.h"
#include "app/platform/text.h"

#include <ctype.h>
#include <fontconfig/fontconfig.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** Letters from here up belong to scripts other than Latin. */
enum { FIRST_GREEK_CODE_POINT = 0x370 };

static const double DOUBLE_CLICK_SECONDS = 0.4, DOUBLE_CLICK_DISTANCE = 5;

/** NULL if memory runs out, which loses the event. */
static queued_event *push(GLFWwindow *handle, input_event event, int mods) {
    event_queue *queue = glfwGetWindowUserPointer(handle);
    if (event_queue_is_empty(queue)) {
        queue->next = queue->count = 0;
    } else if (queue->events[queue->count - 1].event.kind == event.kind &&
               (event.kind == INPUT_POINTER_MOVE || event.kind == INPUT_EXPOSE)) {
        queue->count--;
    }
    if (queue->count == queue->capacity) {
        const size_t capacity = 2 * queue->capacity + 32;
        queued_event *events = reallocarray(queue->events, capacity, sizeof *events);
        if (!events) {
            return NULL;
        }
        queue->events = events;
        queue->capacity = capacity;
    }
    event.ctrl = mods & GLFW_MOD_CONTROL;
    event.shift = mods & GLFW_MOD_SHIFT;
    event.alt = mods & GLFW_MOD_ALT;
    queue->events[queue->count] = (queued_event){.event = event};
    return &queue->events[queue->count++];
}

/** `typed` is a code point, or 0. */
static void push_key(GLFWwindow *handle, const char *name, int mods, unsigned typed) {
    const event_queue *queue = glfwGetWindowUserPointer(handle);
    queued_event *queued =
        push(handle, (input_event){INPUT_KEY, .repeated = queue->last_key.repeated}, mods);
    if (queued && name[0]) {
        snprintf(queued->chord, sizeof queued->chord, "%s%s%s%.12s",
                 queued->event.ctrl ? "Ctrl+" : "", queued->event.alt ? "Alt+" : "",
                 queued->event.shift ? "Shift+" : "", name);
    }
    if (queued && typed) {
        FcUcs4ToUtf8(typed, (FcChar8 *)queued->typed);
    }
}

/** Shift is part of a letter's name, whatever Caps Lock does. A sign has its Shift built in. */
static void push_character(GLFWwindow *handle, int character, int mods, unsigned typed) {
    const char name[] = {(char)toupper(character), '\0'};
    if (character == ' ') {
        push_key(handle, "Space", mods, typed);
    } else if (character || typed) {
        push_key(handle, name, isalpha(character) ? mods : mods & ~GLFW_MOD_SHIFT, typed);
    }
}

/** What a US keyboard has in this key's place, for layouts that have no Latin letters; else 0. */
static int latin_stand_in(int key, int mods) {
    if (key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET) {
        return mods & GLFW_MOD_SHIFT ? key - '[' + '{' : key;
    }
    return (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) || key == GLFW_KEY_SPACE ? key : 0;
}

static short_string special_key_name(int key) {
    static const char *const names[GLFW_KEY_LAST + 1] = {
        [GLFW_KEY_TAB] = "Tab",
        [GLFW_KEY_ENTER] = "Enter",
        [GLFW_KEY_KP_ENTER] = "Enter",
        [GLFW_KEY_ESCAPE] = "Esc",
        [GLFW_KEY_LEFT] = "Left",
        [GLFW_KEY_RIGHT] = "Right",
        [GLFW_KEY_UP] = "Up",
        [GLFW_KEY_DOWN] = "Down",
        [GLFW_KEY_PAGE_UP] = "PgUp",
        [GLFW_KEY_HOME] = "Home",
        [GLFW_KEY_PAGE_DOWN] = "PgDn",
        [GLFW_KEY_END] = "End",
        [GLFW_KEY_BACKSPACE] = "Backspace",
        [GLFW_KEY_DELETE] = "Delete",
    };
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) {
        return string_of("F%d", key - GLFW_KEY_F1 + 1);
    }
    return string_of("%s", key >= 0 && names[key] ? names[key] : "");
}

/** What the layout would type without Ctrl or Alt. The top row gives its digits in any layout. */
static int chord_character(int key, int scancode, int mods) {
    const char *name = glfwGetKeyName(key, scancode);
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) {
        return key;
    }
    return name && name[0] && isascii(name[0]) ? name[0] : latin_stand_in(key, mods);
}

/** Keys that type something are left to on_character, so that they follow the user's layout. */
static void on_key(GLFWwindow *handle, int key, int scancode, int action, int mods) {
    event_queue *queue = glfwGetWindowUserPointer(handle);
    if (action == GLFW_RELEASE) {
        return;
    }
    queue->last_key.key = key;
    queue->last_key.mods = mods;
    queue->last_key.repeated = action == GLFW_REPEAT;
    if (mods & GLFW_MOD_SUPER) {
        return;
    }
    const short_string special = special_key_name(key);
    if (special.text[0]) {
        push_key(handle, special.text, mods, 0);
    } else if (mods & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) {
        push_character(handle, chord_character(key, scancode, mods), mods, 0);
    }
}

static void on_character(GLFWwindow *handle, unsigned code_point) {
    const event_queue *queue = glfwGetWindowUserPointer(handle);
    const int mods = queue->last_key.mods & GLFW_MOD_SHIFT;
    if (queue->last_key.mods & GLFW_MOD_SUPER) {
        return;
    }
    const int stand_in =
        code_point >= FIRST_GREEK_CODE_POINT ? latin_stand_in(queue->last_key.key, mods) : 0;
    push_character(handle, code_point <= '~' ? (int)code_point : stand_in, mods, code_point);
}

/** Wayland counts the pointer's position in points, and X11 in pixels. */
static double pixels_per_unit(GLFWwindow *handle) {
    int units = 0, pixels = 0;
    if (display_link_is_wayland()) {
        glfwGetWindowSize(handle, &units, NULL);
        glfwGetFramebufferSize(handle, &pixels, NULL);
    }
    return units > 0 ? (double)pixels / units : 1;
}

static void on_pointer(GLFWwindow *handle, double x, double y) {
    event_queue *queue = glfwGetWindowUserPointer(handle);
    const bool rests = x == queue->resting_x && y == queue->resting_y;
    const double scale = pixels_per_unit(handle);
    queue->resting_x = rests ? x : NAN;
    queue->x = x;
    queue->y = y;
    push(handle,
         (input_event){rests ? INPUT_POINTER_REST : INPUT_POINTER_MOVE, .x = x * scale,
                       .y = y * scale},
         0);
}

static void on_enter(GLFWwindow *handle, int entered) {
    if (!entered) {
        push(handle, (input_event){.kind = INPUT_POINTER_LEAVE}, 0);
    }
}

static void count_clicks(event_queue *queue, int button) {
    const double seconds = clock_seconds();
    const bool follows = button == queue->last_press.button &&
                         seconds - queue->last_press.seconds < DOUBLE_CLICK_SECONDS &&
                         hypot(queue->x - queue->last_press.x, queue->y - queue->last_press.y) <
                             DOUBLE_CLICK_DISTANCE;
    queue->last_press.clicks = follows ? queue->last_press.clicks % 3 + 1 : 1;
    queue->last_press.seconds = seconds;
    queue->last_press.button = button;
    queue->last_press.x = queue->x;
    queue->last_press.y = queue->y;
}

static void on_button(GLFWwindow *handle, int button, int action, int mods) {
    event_queue *queue = glfwGetWindowUserPointer(handle);
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) {
        return;
    }
    if (action == GLFW_PRESS) {
        count_clicks(queue, button);
    }
    push(handle,
         (input_event){action == GLFW_PRESS ? INPUT_PRESS : INPUT_RELEASE,
                       .secondary = button == GLFW_MOUSE_BUTTON_RIGHT,
                       .clicks = queue->last_press.clicks},
         mods);
}

static int if_down(GLFWwindow *handle, int left_key, int right_key, int mod) {
    return glfwGetKey(handle, left_key) || glfwGetKey(handle, right_key) ? mod : 0;
}

static void on_wheel(GLFWwindow *handle, double sideways, double notches) {
    push(handle, (input_event){INPUT_WHEEL, .wheel = notches, .wheel_sideways = sideways},
         if_down(handle, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL, GLFW_MOD_CONTROL) |
             if_down(handle, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT, GLFW_MOD_SHIFT) |
             if_down(handle, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT, GLFW_MOD_ALT));
}

static void on_drop(GLFWwindow *handle, int count, const char *paths[]) {
    char *path = count > 0 ? strdup(paths[0]) : NULL;
    queued_event *queued = path ? push(handle, (input_event){.kind = INPUT_DROP}, 0) : NULL;
    if (queued) {
        queued->path = path;
    } else {
        free(path);
    }
}

static void on_expose(GLFWwindow *handle) {
    push(handle, (input_event){.kind = INPUT_EXPOSE}, 0);
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    event_queue *queue = glfwGetWindowUserPointer(handle);
    if (width > 0 && height > 0) {
        queue->resized = true;
        on_expose(handle);
    }
}

static void on_close(GLFWwindow *handle) {
    push(handle, (input_event){.kind = INPUT_CLOSE}, 0);
}

void event_queue_listen(event_queue *queue, GLFWwindow *handle) {
    glfwSetWindowUserPointer(handle, queue);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetCursorPosCallback(handle, on_pointer);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowRefreshCallback(handle, on_expose);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowCloseCallback(handle, on_close);
}

void event_queue_note_resting_pointer(event_queue *queue, GLFWwindow *handle) {
    glfwGetCursorPos(handle, &queue->resting_x, &queue->resting_y);
}

void event_queue_release(event_queue *queue) {
    input_event unused;
    while (event_queue_pop(queue, &unused)) {
    }
    free(queue->events);
}

bool event_queue_is_empty(const event_queue *queue) {
    return queue->next == queue->count;
}

bool event_queue_pop(event_queue *queue, input_event *event) {
    queued_event *taken = &queue->taken;
    free(taken->path);
    taken->path = NULL;
    if (event_queue_is_empty(queue)) {
        return false;
    }
    *taken = queue->events[queue->next++];
    *event = taken->event;
    event->text = taken->path ? taken->path : taken->chord;
    event->typed = taken->typed[0] ? taken->typed : NULL;
    return true;
}
