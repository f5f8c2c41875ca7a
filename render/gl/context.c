#include "render/gl/context.h"

#include <GL/glew.h>
#include <pthread.h>

/** Its result is no guide: under EGL it reports the lack of a GLX display, yet loads everything. */
static void load_functions(void) {
    glewExperimental = GL_TRUE;
    glewInit();
}

bool context_load(cqt_error *error) {
    /* GLEW keeps one table for all contexts, and another thread may be drawing with it. */
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    const GLubyte *version = glGetString(GL_VERSION);
    if (!version || pthread_once(&loaded, load_functions) != 0) {
        return cqt_fail(error, CQT_ERROR_DEVICE,
                        "cannot load OpenGL; install a graphics driver or libgl1-mesa-dri");
    }
    GLint major = 0, minor = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    if (10 * major + minor < 33) {
        return cqt_fail(error, CQT_ERROR_DEVICE,
                        "OpenGL 3.3 is needed and this is %s; update the graphics driver, or set "
                        "LIBGL_ALWAYS_SOFTWARE=1",
                        version);
    }
    /* GLEW's own probing leaves an error behind in a core profile. */
    glGetError();
    return true;
}

static void GLAPIENTRY pass_on(GLenum source, GLenum type, GLuint id, GLenum severity,
                               GLsizei length, const GLchar *message, const void *context) {
    (void)type;
    (void)id;
    (void)length;
    const renderer_options *options = context;
    /* Some drivers send a notification for every buffer that they fill. */
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION || source == GL_DEBUG_SOURCE_APPLICATION) {
        options->debug(message);
    }
}

void context_debug(const renderer_options *options) {
    if (!GLEW_KHR_debug) {
        return;
    }
    glDebugMessageCallback(options ? pass_on : NULL, options);
    if (!options) {
        return;
    }
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 0,
                         GL_DEBUG_SEVERITY_NOTIFICATION, -1, "debug output is on");
}

bool context_check(cqt_error *error) {
    GLenum code = glGetError();
    /* A driver may keep one error of each kind, and a lost context repeats its error for ever. */
    for (int i = 0; code != GL_NO_ERROR && i < 8; i++) {
        glGetError();
    }
    if (code == GL_OUT_OF_MEMORY) {
        return cqt_fail(error, CQT_ERROR_MEMORY, "out of graphics memory; try a smaller size");
    }
    return code == GL_NO_ERROR ||
           cqt_fail(error, CQT_ERROR_DEVICE,
                    "OpenGL failed with error 0x%04x; --verbose says where", code);
}
