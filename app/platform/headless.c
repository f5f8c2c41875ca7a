#include "app/platform/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

enum { MAX_DEVICES = 32 };

struct headless {
    EGLDisplay display;
    EGLContext context;
};

/** Drivers list their GPUs first and the software rasteriser last. */
static EGLint list_devices(EGLDeviceEXT devices[MAX_DEVICES]) {
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLint count = 0;
    return query && query(MAX_DEVICES, devices, &count) ? count : 0;
}

static EGLContext create_context(EGLDisplay display, bool debug) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        3,
        EGL_CONTEXT_MINOR_VERSION,
        3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_FLAGS_KHR,
        debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
        EGL_NONE,
    };
    EGLConfig config;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        count == 0) {
        return EGL_NO_CONTEXT;
    }
    return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

/** The display stays initialised: EGL has one for each device, which other threads may be using. */
static void release(headless *gl) {
    if (gl->context != EGL_NO_CONTEXT) {
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(gl->display, gl->context);
    }
    eglReleaseThread();
    *gl = (headless){EGL_NO_DISPLAY, EGL_NO_CONTEXT};
}

static bool try_device(headless *gl, EGLDeviceEXT device, bool debug, cqt_error *error) {
    gl->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (gl->display == EGL_NO_DISPLAY || !eglInitialize(gl->display, NULL, NULL)) {
        return false;
    }
    gl->context = create_context(gl->display, debug);
    if (gl->context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context)) {
        return cqt_fail(error, CQT_ERROR_DEVICE,
                        "the graphics driver gives no OpenGL 3.3 (EGL error 0x%x); update it, or "
                        "install libegl-mesa0 and libgl1-mesa-dri to draw in software",
                        (unsigned)eglGetError());
    }
    return true;
}

headless *headless_open(bool debug, cqt_error *error) {
    headless *gl = calloc(1, sizeof *gl);
    if (!gl) {
        cqt_out_of_memory(error);
        return NULL;
    }
    cqt_error cause;
    cqt_fail(&cause, CQT_ERROR_DEVICE,
             "no EGL driver to draw with; install libegl-mesa0 and libgl1-mesa-dri");
    EGLDeviceEXT devices[MAX_DEVICES];
    const EGLint count = list_devices(devices);
    for (EGLint i = 0; i < count; i++) {
        if (try_device(gl, devices[i], debug, &cause)) {
            return gl;
        }
        release(gl);
    }
    free(gl);
    cqt_fail(error, cause.code, "%s", cause.message);
    return NULL;
}

void headless_release(const headless *gl) {
    eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
}

bool headless_adopt(const headless *gl, cqt_error *error) {
    return (eglBindAPI(EGL_OPENGL_API) &&
            eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context)) ||
           cqt_fail(error, CQT_ERROR_DEVICE, "cannot use the OpenGL context (EGL error 0x%x)",
                    (unsigned)eglGetError());
}

void headless_close(headless *gl) {
    if (gl) {
        release(gl);
        free(gl);
    }
}

cqt_gl_context headless_handle(const headless *gl) {
    return (cqt_gl_context){CQT_GL_EGL, (intptr_t)gl->display, (intptr_t)gl->context};
}

void headless_silence_drivers(void) {
    setenv("EGL_LOG_LEVEL", "fatal", false);
}
