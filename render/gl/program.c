#include "render/gl/program.h"

#include "compute/embedded.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

extern const embedded_file embedded_shaders[];

enum { MAX_SOURCE_BYTES = 1 << 20 };

typedef struct {
    const char *extension, *name;
    GLenum type;
    int gl_version; /**< The first that has the stage: 33 is 3.3. */
} shader_stage;

static const shader_stage STAGES[] = {
    {"vert", "vertex", GL_VERTEX_SHADER, 33},
    {"tesc", "tessellation", GL_TESS_CONTROL_SHADER, 40},
    {"tese", "tessellation", GL_TESS_EVALUATION_SHADER, 40},
    {"geom", "geometry", GL_GEOMETRY_SHADER, 33},
    {"frag", "fragment", GL_FRAGMENT_SHADER, 33},
    {"comp", "compute", GL_COMPUTE_SHADER, 43},
};
enum { VERTEX_STAGE = 0, FRAGMENT_STAGE = 4, STAGE_COUNT = sizeof STAGES / sizeof *STAGES };

typedef struct {
    const shader_stage *stage;
    char path[PATH_MAX];
    bool on_disk;
    struct stat status;
    const char *built_in;
} shader_file;

static bool find_file(const char *folder, const char *name, size_t stage, shader_file *file) {
    *file = (shader_file){.stage = &STAGES[stage]};
    char base[NAME_MAX];
    snprintf(base, sizeof base, "%s.%s", name, file->stage->extension);
    if (folder) {
        snprintf(file->path, sizeof file->path, "%s/%s", folder, base);
        file->on_disk = stat(file->path, &file->status) == 0;
        if (file->on_disk) {
            return true;
        }
    }
    snprintf(file->path, sizeof file->path, "shaders/%s", base);
    for (const embedded_file *embedded = embedded_shaders; embedded->name; embedded++) {
        if (strcmp(embedded->name, base) == 0) {
            file->built_in = embedded->text;
        }
    }
    return file->built_in != NULL;
}

static bool find_stage(const shader_program *program, size_t stage, shader_file *file) {
    return find_file(program->folder, program->name, stage, file) ||
           (stage == VERTEX_STAGE &&
            find_file(program->folder, program->name, FRAGMENT_STAGE, file) &&
            find_file(program->folder, "quad", VERTEX_STAGE, file));
}

static uint64_t take_stamp(const shader_program *program) {
    uint64_t stamp = 0;
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        shader_file file;
        if (!find_stage(program, stage, &file) || !file.on_disk) {
            continue;
        }
        const uint64_t facts[] = {stage, file.status.st_ino, (uint64_t)file.status.st_size,
                                  (uint64_t)file.status.st_ctim.tv_sec,
                                  (uint64_t)file.status.st_ctim.tv_nsec};
        for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
            stamp = stamp * 1099511628211U + facts[i];
        }
    }
    return stamp;
}

/** The caller frees the text. */
static char *read_source(const shader_file *file, cqt_error *error) {
    if (!S_ISREG(file->status.st_mode) || file->status.st_size > MAX_SOURCE_BYTES) {
        cqt_fail(error, CQT_ERROR_IO, "%s: a shader must be a file of at most 1 MB", file->path);
        return NULL;
    }
    size_t size = (size_t)file->status.st_size;
    FILE *stream = fopen(file->path, "rbe");
    char *text = stream ? malloc(size + 1) : NULL;
    if (text) {
        text[fread(text, 1, size, stream)] = '\0';
    } else {
        cqt_fail(error, CQT_ERROR_IO, "cannot read %s: %s", file->path, strerror(errno));
    }
    if (stream) {
        fclose(stream);
    }
    return text;
}

/** The length of the place at the start of a log's line, and its line number; 0 if it has none. */
static size_t read_place(const char *text, long *line) {
    const char *at = text + strspn(text, "ERROWANIG: ");
    if (at[0] != '0' || (at[1] != ':' && at[1] != '(')) {
        return 0;
    }
    char *rest;
    *line = strtol(at + 2, &rest, 10);
    rest += strspn(rest, "()0123456789 ");
    return *rest == ':' ? (size_t)(rest - text) + strspn(rest, ": ") : 0;
}

void program_rewrite_log(const char *log, const char *file, char *out, size_t size) {
    size_t used = (size_t)snprintf(out, size, "%s", "");
    for (log += strspn(log, "\n"); *log && used < size; log += strspn(log, "\n")) {
        long line;
        char number[24] = "";
        size_t place = read_place(log, &line);
        if (place > 0) {
            snprintf(number, sizeof number, ":%ld", line);
        }
        log += place;
        size_t length = strcspn(log, "\n");
        used += (size_t)snprintf(out + used, size - used, "%s%s%s: %.*s", used ? "\n" : "", file,
                                 number, (int)length, log);
        log += length;
    }
}

static bool fail_with_log(const char *log, const char *file, cqt_error *error) {
    char message[sizeof error->message];
    program_rewrite_log(*log ? log : "failed, and the driver gave no reason", file, message,
                        sizeof message);
    return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s", message);
}

static bool attach(GLuint id, const shader_file *file, cqt_error *error) {
    GLint major, minor;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    int needed = file->stage->gl_version;
    if (10 * major + minor < needed) {
        return cqt_fail(error, CQT_ERROR_DEVICE, "%s: %s shaders need OpenGL %d.%d, not %d.%d",
                        file->path, file->stage->name, needed / 10, needed % 10, major, minor);
    }
    char *read = file->on_disk ? read_source(file, error) : NULL;
    const char *source = file->on_disk ? read : file->built_in;
    if (!source) {
        return false;
    }

    GLuint shader = glCreateShader(file->stage->type);
    glShaderSource(shader, 1, &source, NULL);
    free(read);
    glCompileShader(shader);
    GLint compiled;
    char log[sizeof error->message] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(id, shader);
    glDeleteShader(shader);
    return compiled || fail_with_log(log, file->path, error);
}

static bool compile_and_link(GLuint id, const shader_program *program, cqt_error *error) {
    char last_path[PATH_MAX] = "";
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        shader_file file;
        if (!find_stage(program, stage, &file)) {
            continue;
        }
        if (!attach(id, &file, error)) {
            return false;
        }
        memcpy(last_path, file.path, sizeof last_path);
    }
    if (!*last_path) {
        return cqt_fail(error, CQT_ERROR_IO, "there is no shader named %s", program->name);
    }
    glLinkProgram(id);
    GLint linked;
    char log[sizeof error->message] = "";
    glGetProgramiv(id, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(id, sizeof log, NULL, log);
    return linked || fail_with_log(log, last_path, error);
}

static bool build(shader_program *program, cqt_error *error) {
    program->stamp = take_stamp(program);
    GLuint id = glCreateProgram();
    bool built = compile_and_link(id, program, error);
    glDeleteProgram(built ? program->id : id);
    if (built) {
        program->id = id;
    }
    return built;
}

bool program_load(shader_program *program, const char *name, const char *folder, cqt_error *error) {
    *program = (shader_program){.name = name, .folder = folder};
    struct stat status;
    if (folder && (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))) {
        return cqt_fail(error, CQT_ERROR_IO, "there is no folder of shaders at %s", folder);
    }
    return build(program, error);
}

bool program_reload(shader_program *program) {
    if (!program->folder || take_stamp(program) == program->stamp) {
        return false;
    }
    program->failure.code = CQT_OK;
    build(program, &program->failure);
    return true;
}

void program_release(shader_program *program) {
    if (program->id) {
        glDeleteProgram(program->id);
    }
    program->id = 0;
}
