#include "app/platform/window.h"

#include "app/platform/text.h"
#include "render/tiles.h"

#define GLFW_INCLUDE_NONE
#include <GL/glx.h>
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/** Letters from here up belong to scripts other than Latin. */
enum { FIRST_GREEK_CODE_POINT = 0x370 };

enum { USUAL_REFRESH_HZ = 60 };

struct window {
    GLFWwindow *handle, *spare;
    window_options options;
    /** The press that the next character will come from. */
    struct {
        int key, mods;
        bool repeated;
    } last_key;
    double resting_x, resting_y; /**< The pointer when the window appeared; NAN once it moves. */
    struct {
        int x, y, width, height;
    } windowed;
};

static void send(GLFWwindow *handle, input_event event) {
    const window *win = glfwGetWindowUserPointer(handle);
    win->options.handle(win->options.context, &event);
}

static void send_key(GLFWwindow *handle, const char *name, bool ctrl, bool shift) {
    const window *win = glfwGetWindowUserPointer(handle);
    const short_string chord =
        string_of("%s%s%s", ctrl ? "Ctrl+" : "", shift ? "Shift+" : "", name);
    send(handle, (input_event){INPUT_KEY, chord.text, .repeated = win->last_key.repeated});
}

/** Shift is part of a letter's name, whatever Caps Lock does. A sign has its Shift built in. */
static void send_character(GLFWwindow *handle, int character, int mods) {
    const char name[] = {(char)toupper(character), '\0'};
    send_key(handle, name, mods & GLFW_MOD_CONTROL, isalpha(character) && mods & GLFW_MOD_SHIFT);
}

/** What a US keyboard has in this key's place, for layouts that have no Latin letters; else 0. */
static int latin_stand_in(int key, int mods) {
    if (key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET) {
        return mods & GLFW_MOD_SHIFT ? key - '[' + '{' : key;
    }
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? key : 0;
}

static short_string special_key_name(int key) {
    static const char *const names[GLFW_KEY_LAST + 1] = {
        [GLFW_KEY_SPACE] = "Space", [GLFW_KEY_ENTER] = "Enter",    [GLFW_KEY_KP_ENTER] = "Enter",
        [GLFW_KEY_ESCAPE] = "Esc",  [GLFW_KEY_LEFT] = "Left",      [GLFW_KEY_RIGHT] = "Right",
        [GLFW_KEY_UP] = "Up",       [GLFW_KEY_DOWN] = "Down",      [GLFW_KEY_PAGE_UP] = "PgUp",
        [GLFW_KEY_HOME] = "Home",   [GLFW_KEY_PAGE_DOWN] = "PgDn", [GLFW_KEY_END] = "End",
    };
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) {
        return string_of("F%d", key - GLFW_KEY_F1 + 1);
    }
    return string_of("%s", key >= 0 && names[key] ? names[key] : "");
}

/** Keys that type something are left to on_character, so that they follow the user's layout. With
 *  Ctrl they type nothing, and the layout is asked what they would have. */
static void on_key(GLFWwindow *handle, int key, int scancode, int action, int mods) {
    window *win = glfwGetWindowUserPointer(handle);
    if (action == GLFW_RELEASE) {
        return;
    }
    win->last_key.key = key;
    win->last_key.mods = mods;
    win->last_key.repeated = action == GLFW_REPEAT;
    if (mods & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) {
        return;
    }
    const short_string special = special_key_name(key);
    if (special.text[0]) {
        send_key(handle, special.text, mods & GLFW_MOD_CONTROL, mods & GLFW_MOD_SHIFT);
    } else if (mods & GLFW_MOD_CONTROL) {
        const char *typed = glfwGetKeyName(key, scancode);
        const bool ascii = typed && isascii(typed[0]);
        send_character(handle, ascii ? typed[0] : latin_stand_in(key, mods), mods);
    }
}

static void on_character(GLFWwindow *handle, unsigned code_point) {
    const window *win = glfwGetWindowUserPointer(handle);
    const int mods = win->last_key.mods;
    if (mods & GLFW_MOD_SUPER) {
        return;
    }
    if (code_point >= FIRST_GREEK_CODE_POINT) {
        send_character(handle, latin_stand_in(win->last_key.key, mods), mods);
    } else if (code_point > ' ' && code_point <= '~') {
        send_character(handle, (int)code_point, mods);
    }
}

/* X11 counts the pointer's position in pixels, as the framebuffer does. */
static void on_pointer(GLFWwindow *handle, double x, double y) {
    window *win = glfwGetWindowUserPointer(handle);
    const bool rests = x == win->resting_x && y == win->resting_y;
    win->resting_x = rests ? x : NAN;
    send(handle, (input_event){rests ? INPUT_POINTER_REST : INPUT_POINTER_MOVE, .x = x, .y = y});
}

static void on_enter(GLFWwindow *handle, int entered) {
    if (!entered) {
        send(handle, (input_event){.kind = INPUT_POINTER_LEAVE});
    }
}

static void on_button(GLFWwindow *handle, int button, int action, int mods) {
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE) {
        send(handle, (input_event){action == GLFW_PRESS ? INPUT_PRESS : INPUT_RELEASE,
                                   .secondary = button == GLFW_MOUSE_BUTTON_RIGHT,
                                   .shift = mods & GLFW_MOD_SHIFT});
    }
}

static bool either_is_down(GLFWwindow *handle, int left_key, int right_key) {
    return glfwGetKey(handle, left_key) || glfwGetKey(handle, right_key);
}

static void on_wheel(GLFWwindow *handle, double sideways, double notches) {
    send(handle, (input_event){
                     INPUT_WHEEL, .wheel = notches, .wheel_sideways = sideways,
                     .ctrl = either_is_down(handle, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
                     .shift = either_is_down(handle, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT)});
}

static void on_drop(GLFWwindow *handle, int count, const char *paths[]) {
    if (count > 0) {
        send(handle, (input_event){INPUT_DROP, .text = paths[0]});
    }
}

static void on_expose(GLFWwindow *handle) {
    send(handle, (input_event){.kind = INPUT_EXPOSE});
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    if (width > 0 && height > 0) {
        on_expose(handle);
    }
}

static void on_close(GLFWwindow *handle) {
    send(handle, (input_event){.kind = INPUT_CLOSE});
}

static void listen_to(window *win) {
    glfwSetWindowUserPointer(win->handle, win);
    glfwSetKeyCallback(win->handle, on_key);
    glfwSetCharCallback(win->handle, on_character);
    glfwSetCursorPosCallback(win->handle, on_pointer);
    glfwSetCursorEnterCallback(win->handle, on_enter);
    glfwSetMouseButtonCallback(win->handle, on_button);
    glfwSetScrollCallback(win->handle, on_wheel);
    glfwSetDropCallback(win->handle, on_drop);
    glfwSetWindowRefreshCallback(win->handle, on_expose);
    glfwSetFramebufferSizeCallback(win->handle, on_resize);
    glfwSetWindowCloseCallback(win->handle, on_close);
}

static const char *last_failure(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static bool connect_to_display(cqt_error *error) {
#ifdef GLFW_PLATFORM_X11 /* GLFW 3.4 would prefer Wayland, where GLEW and sharing need more. */
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    return glfwInit() ||
           cqt_fail(error, CQT_ERROR_DEVICE,
                    "no display for the window (%s); run it on a desktop with X11 or XWayland, or "
                    "use 'tonefall render FILE -o out.png', which needs none",
                    last_failure());
}

static bool create(window *win, cqt_error *error) {
    const window_options *how = &win->options;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, how->debug);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !how->exact_size);
    /* The desktop finds the icon and the launcher by these. */
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "tonefall");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "tonefall");
    win->handle = glfwCreateWindow(how->size.width, how->size.height, "Tonefall", NULL, NULL);
    if (!win->handle) {
        return cqt_fail(error, CQT_ERROR_DEVICE,
                        "the window needs OpenGL 3.3 (%s); update the graphics driver, or install "
                        "libgl1-mesa-dri and libglx-mesa0 and set LIBGL_ALWAYS_SOFTWARE=1",
                        last_failure());
    }
    glfwMakeContextCurrent(win->handle);
    glfwSwapInterval(1);
    listen_to(win);
    return true;
}

window *window_open(const window_options *how, cqt_error *error) {
    if (how->size.width > PIECE_MAX_SIDE || how->size.height > PIECE_MAX_SIDE) {
        cqt_fail(error, CQT_ERROR_ARGUMENT,
                 "--size: a window has at most %d pixels a side; 'tonefall render' draws larger "
                 "pictures",
                 PIECE_MAX_SIDE);
        return NULL;
    }
    window *win = calloc(1, sizeof *win);
    if (!win) {
        cqt_out_of_memory(error);
        return NULL;
    }
    win->options = *how;
    if (!connect_to_display(error) || !create(win, error)) {
        window_close(win);
        return NULL;
    }
    return win;
}

void window_close(window *win) {
    if (win) {
        glfwTerminate();
        free(win);
    }
}

void window_show(window *win) {
    glfwShowWindow(win->handle);
    glfwGetCursorPos(win->handle, &win->resting_x, &win->resting_y);
}

void window_wait(double seconds) {
    if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
}

void window_wake(void) {
    glfwPostEmptyEvent();
}

void window_swap(window *win) {
    glfwSwapBuffers(win->handle);
}

pixel_size window_pixels(const window *win) {
    pixel_size size;
    glfwGetFramebufferSize(win->handle, &size.width, &size.height);
    return size;
}

double window_scale(const window *win) {
    float scale = 1;
    glfwGetWindowContentScale(win->handle, &scale, NULL);
    return fmaxf(scale, 1);
}

/** The one under the window's middle. NULL if the server lists none. */
static GLFWmonitor *current_monitor(const window *win) {
    int x, y, count;
    glfwGetWindowPos(win->handle, &x, &y);
    const pixel_size size = window_pixels(win);
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        pixel_rect area = {.width = mode ? mode->width : 0, .height = mode ? mode->height : 0};
        glfwGetMonitorPos(monitors[i], &area.x, &area.y);
        if (rect_contains(area, x + size.width / 2.0, y + size.height / 2.0)) {
            return monitors[i];
        }
    }
    return glfwGetPrimaryMonitor();
}

double window_refresh_hz(const window *win) {
    GLFWmonitor *monitor = current_monitor(win);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    return mode && mode->refreshRate > 0 ? mode->refreshRate : USUAL_REFRESH_HZ;
}

bool window_is_hidden(const window *win) {
    return !glfwGetWindowAttrib(win->handle, GLFW_VISIBLE) ||
           glfwGetWindowAttrib(win->handle, GLFW_ICONIFIED);
}

void window_set_title(window *win, const char *title) {
    glfwSetWindowTitle(win->handle, title);
}

void window_set_full_screen(window *win, bool full_screen) {
    GLFWmonitor *monitor = current_monitor(win);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    const bool is_full = glfwGetWindowMonitor(win->handle) != NULL;
    if (full_screen && !is_full && mode) {
        glfwGetWindowPos(win->handle, &win->windowed.x, &win->windowed.y);
        glfwGetWindowSize(win->handle, &win->windowed.width, &win->windowed.height);
        glfwSetWindowMonitor(win->handle, monitor, 0, 0, mode->width, mode->height, GLFW_DONT_CARE);
    } else if (!full_screen && is_full) {
        glfwSetWindowMonitor(win->handle, NULL, win->windowed.x, win->windowed.y,
                             win->windowed.width, win->windowed.height, GLFW_DONT_CARE);
    }
}

void window_set_clipboard(window *win, const char *text) {
    glfwSetClipboardString(win->handle, text);
}

cqt_gl_context window_current_context(void) {
    return (cqt_gl_context){CQT_GL_GLX, (intptr_t)glXGetCurrentDisplay(),
                            (intptr_t)glXGetCurrentContext()};
}

cqt_gl_context window_create_spare_context(window *win) {
    /* Its own name keeps tools that search for the viewer from finding this. */
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "spare");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "spare");
    win->spare = glfwCreateWindow(1, 1, "spare", NULL, win->handle);
    if (!win->spare) {
        return (cqt_gl_context){0};
    }
    glfwMakeContextCurrent(win->spare);
    const cqt_gl_context spare = window_current_context();
    glfwMakeContextCurrent(win->handle);
    return spare;
}

void window_lend_spare_context(window *win, bool current) {
    glfwMakeContextCurrent(current ? win->spare : NULL);
}
