#include "app/platform/window.h"

#include "app/platform/display_link.h"
#include "app/platform/event_queue.h"
#include "render/tiles.h"

#include <EGL/egl.h>
#include <GL/glx.h>
#include <math.h>
#include <stdlib.h>

enum { USUAL_REFRESH_HZ = 60 };

#ifndef GLFW_PLATFORM /* GLFW 3.4's, which may be the library that is loaded. 3.3 ignores them. */
enum { GLFW_PLATFORM = 0x50003, GLFW_PLATFORM_X11 = 0x60004, GLFW_WAYLAND_APP_ID = 0x26001 };
#endif

struct window {
    GLFWwindow *handle, *spare;
    window_options options;
    event_queue events;
    GLFWcursor *cursors[POINTER_SHAPE_COUNT];
    pointer_shape shape;
    pixel_size pixels;   /**< The last that were known, for when the display has gone. */
    pixel_rect windowed; /**< Before it filled the screen. */
    window_geometry geometry;
    bool loss_told;
};

/** GLFW's state is global, and the program has one window. */
static window *only_window;

static const char *last_failure(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static bool connect_to_display(cqt_error *error) {
    if (glfwInit()) {
        return true;
    }
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11); /* Wayland may be named and not running. */
    return glfwInit() ||
           cqt_fail(error, CQT_ERROR_DEVICE,
                    "no display for the window (%s); run it on a desktop with X11 or Wayland, or "
                    "use 'tonefall render FILE -o out.png', which needs none",
                    last_failure());
}

/** The size to ask GLFW for, which counts in points under Wayland. Under X11 it counts in pixels,
 *  and scales the request itself if it is told to. */
static pixel_size first_size(const window_options *how) {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    pixel_size size = how->size, room = {0};
    float scale = 1;
    if (monitor) {
        glfwGetMonitorContentScale(monitor, &scale, NULL);
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &room.width, &room.height);
    }
    scale = fmaxf(scale, 1);
    if (how->exact_size && display_link_is_wayland()) {
        size = (pixel_size){(int)ceilf((float)size.width / scale),
                            (int)ceilf((float)size.height / scale)};
    } else if (!how->exact_size && room.width > 0 && room.height > 0) {
        size.width = min_int(size.width, (int)((float)room.width / scale));
        size.height = min_int(size.height, (int)((float)room.height / scale));
    }
    return size;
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
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "tonefall");
    const pixel_size size = first_size(how);
    win->geometry.size = how->size;
    win->handle = glfwCreateWindow(size.width, size.height, "Tonefall", NULL, NULL);
    if (!win->handle) {
        return cqt_fail(error, CQT_ERROR_DEVICE,
                        "the window needs OpenGL 3.3 (%s); update the graphics driver, or install "
                        "libgl1-mesa-dri and libglx-mesa0 and set LIBGL_ALWAYS_SOFTWARE=1",
                        last_failure());
    }
    glfwMakeContextCurrent(win->handle);
    /* Wayland never tears, and would hold a swap for as long as the window is covered. */
    glfwSwapInterval(display_link_is_wayland() ? 0 : 1);
    display_link_watch();
    event_queue_listen(&win->events, win->handle);
    glfwGetFramebufferSize(win->handle, &win->pixels.width, &win->pixels.height);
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
    only_window = win;
    if (!connect_to_display(error) || !create(win, error)) {
        window_close(win);
        return NULL;
    }
    return win;
}

void window_close(window *win) {
    if (win) {
        if (!display_link_is_lost()) {
            glfwTerminate();
        }
        event_queue_release(&win->events);
        free(win);
    }
}

void window_maximize(window *win) {
    win->geometry.maximized = true;
    glfwMaximizeWindow(win->handle);
}

void window_show(window *win) {
    if (!display_link_is_lost()) {
        glfwShowWindow(win->handle);
        event_queue_note_resting_pointer(&win->events, win->handle);
    }
}

static void note_size(window *win) {
    pixel_size size;
    win->events.resized = false;
    glfwGetWindowSize(win->handle, &size.width, &size.height);
    if (glfwGetWindowMonitor(win->handle) || display_link_is_lost()) {
        return;
    }
    win->geometry.maximized = glfwGetWindowAttrib(win->handle, GLFW_MAXIMIZED);
    const double scale = display_link_is_wayland() ? 1 : window_scale(win);
    if (!win->geometry.maximized) {
        win->geometry.size =
            (pixel_size){(int)lround(size.width / scale), (int)lround(size.height / scale)};
    }
}

void window_wait(double seconds) {
    window *win = only_window;
    if (display_link_is_lost()) {
        /* There is nothing more to wait for. */
    } else if (seconds > 0 && event_queue_is_empty(&win->events)) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
}

bool window_next_event(window *win, input_event *event) {
    if (win->events.resized && !display_link_is_lost()) {
        glfwGetFramebufferSize(win->handle, &win->pixels.width, &win->pixels.height);
        note_size(win);
    }
    if (event_queue_pop(&win->events, event)) {
        return true;
    }
    if (win->loss_told || !display_link_is_lost()) {
        return false;
    }
    win->loss_told = true;
    *event = (input_event){.kind = INPUT_CLOSE};
    return true;
}

bool window_is_lost(void) {
    return display_link_is_lost();
}

void window_wake(void) {
    if (!display_link_was_lost()) {
        glfwPostEmptyEvent();
    }
}

void window_swap(window *win) {
    if (!display_link_is_lost()) {
        glfwSwapBuffers(win->handle);
    }
}

pixel_size window_pixels(const window *win) {
    return win->pixels;
}

window_geometry window_remembered_geometry(const window *win) {
    return win->geometry;
}

double window_scale(const window *win) {
    float scale = 1;
    glfwGetWindowContentScale(win->handle, &scale, NULL);
    return fmaxf(scale, 1);
}

/** The one under the window's middle. NULL if the server lists none. */
static GLFWmonitor *current_monitor(const window *win) {
    int x = 0, y = 0, count = 0;
    if (display_link_is_lost()) {
        return NULL;
    }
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
    return display_link_is_lost() || !glfwGetWindowAttrib(win->handle, GLFW_VISIBLE) ||
           glfwGetWindowAttrib(win->handle, GLFW_ICONIFIED);
}

void window_set_title(window *win, const char *title) {
    if (!display_link_is_lost()) {
        glfwSetWindowTitle(win->handle, title);
    }
}

void window_set_full_screen(window *win, bool full_screen) {
    GLFWmonitor *monitor = current_monitor(win);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    const bool is_full = glfwGetWindowMonitor(win->handle) != NULL;
    if (full_screen && !is_full && mode) {
        glfwGetWindowPos(win->handle, &win->windowed.x, &win->windowed.y);
        glfwGetWindowSize(win->handle, &win->windowed.width, &win->windowed.height);
        glfwSetWindowMonitor(win->handle, monitor, 0, 0, mode->width, mode->height, GLFW_DONT_CARE);
    } else if (!full_screen && is_full && !display_link_is_lost()) {
        glfwSetWindowMonitor(win->handle, NULL, win->windowed.x, win->windowed.y,
                             win->windowed.width, win->windowed.height, GLFW_DONT_CARE);
    }
}

void window_set_clipboard(window *win, const char *text) {
    if (!display_link_is_lost()) {
        glfwSetClipboardString(win->handle, text);
    }
}

const char *window_clipboard(window *win) {
    return display_link_is_lost() ? NULL : glfwGetClipboardString(win->handle);
}

void window_set_pointer(window *win, pointer_shape shape) {
    static const int SHAPES[POINTER_SHAPE_COUNT] = {[POINTER_TEXT] = GLFW_IBEAM_CURSOR,
                                                    [POINTER_HAND] = GLFW_HAND_CURSOR,
                                                    [POINTER_CROSSHAIR] = GLFW_CROSSHAIR_CURSOR,
                                                    [POINTER_LEFT_RIGHT] = GLFW_HRESIZE_CURSOR,
                                                    [POINTER_UP_DOWN] = GLFW_VRESIZE_CURSOR};
    if (shape == win->shape || display_link_is_lost()) {
        return;
    }
    if (shape != POINTER_ARROW && !win->cursors[shape]) {
        win->cursors[shape] = glfwCreateStandardCursor(SHAPES[shape]);
    }
    win->shape = shape;
    glfwSetCursor(win->handle, win->cursors[shape]);
}

unsigned long window_x11_id(const window *win) {
    return display_link_x11_window(win->handle);
}

cqt_gl_context window_current_context(void) {
    if (display_link_is_wayland()) {
        return (cqt_gl_context){CQT_GL_EGL, (intptr_t)eglGetCurrentDisplay(),
                                (intptr_t)eglGetCurrentContext()};
    }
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
