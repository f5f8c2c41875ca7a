/** The one loader of shader programs.
 *
 *  The program NAME is linked from whichever of NAME.vert, .tesc, .tese, .geom, .frag and .comp
 *  exist, each taken from a folder if it is there, and else from the built-in files. One that has
 *  a fragment shader but no vertex shader of its own uses quad.vert. */
#pragma once

#include <GL/glew.h>
#include <tonefall.h>

typedef struct {
    GLuint id;
    const char *name, *folder;
    uint64_t stamp;    /**< Changes with the files in the folder. */
    cqt_error failure; /**< Of the latest reload; CQT_OK if it worked. */
} shader_program;

/** `folder` may be NULL. Both strings must outlive the program. An error's message is the info
 *  log, with FILE:LINE: before each line of it that has a place. */
bool program_load(shader_program *program, const char *name, const char *folder, cqt_error *error);

/** Builds it again if its files have changed, and returns whether they had. If the build fails,
 *  `id` stays the last good program. */
bool program_reload(shader_program *program);

void program_release(shader_program *program);

/** Rewrites a driver's log, whose places read 0:31(5):, 0(31) : or ERROR: 0:31:, with `file`. */
void program_rewrite_log(const char *log, const char *file, char *out, size_t size);
