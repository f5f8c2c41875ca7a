/** The window and its OpenGL context. With event_queue.c and display_link.c, the only code that
 * calls GLFW. Unless it says otherwise, call each function from the main thread. */
#pragma once

#include "app/platform/input_event.h"
#include "render/rect.h"

#include <tonefall.h>

typedef struct window window;

typedef struct {
    /** In pixels if `exact_size`, else in points, which a dense monitor has fewer of. */
    pixel_size size;
    bool exact_size;
    bool debug; /**< Asks for a debug context. */
} window_options;

/** Makes an OpenGL 3.3 core context current. The window is hidden until window_show. */
window *window_open(const window_options *how, cqt_error *error);
void window_close(window *win);
void window_maximize(window *win);
void window_show(window *win);

/** Queues the events that have come, waiting up to `seconds` if there are none. */
void window_wait(double seconds);

/** Takes the oldest, or returns false. Moves of the pointer that follow each other count as one. */
bool window_next_event(window *win, input_event *event);

/** Whether the display server has dropped the connection. The last event is then INPUT_CLOSE, and
 *  the functions here do nothing. Finish the files, draw no more, and leave. */
bool window_is_lost(void);

/** Ends that wait. Any thread. */
void window_wake(void);

void window_swap(window *win);

pixel_size window_pixels(const window *win);

typedef struct {
    pixel_size size; /**< In points, when it last filled neither the screen nor the desktop. */
    bool maximized;
} window_geometry;

/** What to open the next window with. */
window_geometry window_remembered_geometry(const window *win);

/** The monitor's pixels per point, and how often it refreshes. */
double window_scale(const window *win);
double window_refresh_hz(const window *win);

/** Whether it is minimised or withdrawn. This asks the display server, so not for every frame. */
bool window_is_hidden(const window *win);

void window_set_title(window *win, const char *title);
void window_set_full_screen(window *win, bool full_screen);
void window_set_clipboard(window *win, const char *text);

/** NULL if it holds no text. It lasts until the next call. */
const char *window_clipboard(window *win);

void window_set_pointer(window *win, pointer_shape shape);

/** For another program's dialog to stay above it. 0 under Wayland. */
unsigned long window_x11_id(const window *win);

/** The context as OpenCL needs it named, to share textures. */
cqt_gl_context window_current_context(void);

/** Creates a second context that shares the first one's textures, and names it likewise. All zeros
 *  if the driver has none to give. */
cqt_gl_context window_create_spare_context(window *win);

/** Makes that context current on the calling thread, or lets it go. Any other thread. */
void window_lend_spare_context(window *win, bool current);
