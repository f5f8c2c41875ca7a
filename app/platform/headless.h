/** An OpenGL context that needs no display. The only code that calls EGL. */
#pragma once

#include <tonefall.h>

typedef struct headless headless;

/** Makes an OpenGL 3.3 core context current on this thread: on a GPU if one works, else in
 *  software. It has no default framebuffer. `debug` asks for a debug context. */
headless *headless_open(bool debug, cqt_error *error);

/** To move the context to another thread, release it on this one and then adopt it there. */
void headless_release(const headless *gl);
bool headless_adopt(const headless *gl, cqt_error *error);

/** Call it on the thread that has the context. */
void headless_close(headless *gl);

/** The context as OpenCL needs it named, to share textures. */
cqt_gl_context headless_handle(const headless *gl);

/** Keeps the drivers' warnings about devices that they pass over off standard error.
 *  It sets environment variables, so call it before starting any thread. */
void headless_silence_drivers(void);
