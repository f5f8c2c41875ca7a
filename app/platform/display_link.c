/* A build of GLFW has X11, Wayland or both, and loads their libraries itself. So their functions
 * are looked up in what is loaded, and the program links to neither. */
#include "app/platform/display_link.h"

#include <GL/glx.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

struct wl_display;

/* As in glfw3native.h, but NULL in a build that lacks them. */
struct wl_display *glfwGetWaylandDisplay(void) __attribute__((weak));
Window glfwGetX11Window(struct GLFWwindow *handle) __attribute__((weak));

typedef void any_function(void);
typedef int wayland_call(struct wl_display *display);
typedef void wayland_logger(const char *format, va_list arguments);

static atomic_bool lost;
static wayland_call *wayland_error, *wayland_dispatch_pending;

static any_function *find_function(const char *library, const char *name) {
    void *loaded = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    any_function *function = NULL;
    if (loaded) {
        const void *address = dlsym(loaded, name);
        memcpy((void *)&function, (const void *)&address, sizeof function);
        dlclose(loaded);
    }
    return function;
}

static struct wl_display *wayland_display(void) {
    return glfwGetWaylandDisplay ? glfwGetWaylandDisplay() : NULL;
}

bool display_link_is_wayland(void) {
    return wayland_display() != NULL;
}

unsigned long display_link_x11_window(struct GLFWwindow *handle) {
    return glfwGetX11Window && !display_link_is_wayland() ? glfwGetX11Window(handle) : 0;
}

static int on_x11_failure(Display *display) {
    (void)display;
    lost = true;
    return 0;
}

/** Xlib's own would end the process. After this one returns, its functions fail at once. */
static void stay_after_x11_failure(Display *display, void *context) {
    (void)display;
    (void)context;
}

static void watch_x11(void) {
    typedef XIOErrorHandler failure_setter(XIOErrorHandler);
    typedef void exit_setter(Display *, XIOErrorExitHandler, void *);
    failure_setter *on_failure =
        (failure_setter *)find_function("libX11.so.6", "XSetIOErrorHandler");
    exit_setter *on_exit = (exit_setter *)find_function("libX11.so.6", "XSetIOErrorExitHandler");
    Display *display = glXGetCurrentDisplay();
    if (display && on_failure && on_exit) {
        on_failure(on_x11_failure);
        on_exit(display, stay_after_x11_failure, NULL);
    }
}

/** libwayland logs the compositor's complaint just before it marks the connection as failed. From
 *  then on it dispatches nothing, while GLFW loops until its queue is empty. So empty it now. */
static void on_wayland_log(const char *format, va_list arguments) {
    (void)arguments;
    if (strstr(format, ": error ") && !atomic_exchange(&lost, true)) {
        wayland_dispatch_pending(wayland_display());
    }
}

static void watch_wayland(void) {
    typedef void logger_setter(wayland_logger *);
    const char *library = "libwayland-client.so.0";
    logger_setter *set_logger =
        (logger_setter *)find_function(library, "wl_log_set_handler_client");
    wayland_error = (wayland_call *)find_function(library, "wl_display_get_error");
    wayland_dispatch_pending =
        (wayland_call *)find_function(library, "wl_display_dispatch_pending");
    if (set_logger && wayland_dispatch_pending) {
        set_logger(on_wayland_log);
    }
}

void display_link_watch(void) {
    if (display_link_is_wayland()) {
        watch_wayland();
    } else {
        watch_x11();
    }
}

bool display_link_is_lost(void) {
    if (!lost && wayland_error && wayland_error(wayland_display()) != 0) {
        lost = true;
    }
    return lost;
}

bool display_link_was_lost(void) {
    return lost;
}
