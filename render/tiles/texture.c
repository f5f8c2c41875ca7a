#include "render/tiles/texture.h"

#include "render/gl/texture.h"

#include <math.h>

enum { TRIAL_ROWS = 16, TRIAL_COLUMNS = 4, TRIAL_VALUES = TRIAL_ROWS * TRIAL_COLUMNS };

void tile_texture_allocate(tile_texture *texture, size_t rows, size_t columns) {
    tile_texture_release(texture);
    *texture =
        (tile_texture){texture_create(GL_R32F, (int)rows, (int)columns), rows, columns, NULL};
}

void tile_texture_release(tile_texture *texture) {
    cqt_surface_destroy(texture->surface);
    if (texture->name) {
        glDeleteTextures(1, &texture->name);
    }
    *texture = (tile_texture){0};
}

void tile_texture_copy(const tile_texture *texture, size_t column, size_t count,
                       const float *values) {
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)column, (GLsizei)texture->rows, (GLsizei)count,
                    GL_RED, GL_FLOAT, values);
}

bool tile_texture_share(tile_texture *texture, cqt_device *device, cqt_error *error) {
    if (!texture->surface) {
        glFinish();
        texture->surface = cqt_surface_create(device, texture->name, error);
    }
    return texture->surface != NULL;
}

/** A rising tone, so that every row and column of the trial differs. */
static bool read_chirp(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)context;
    (void)error;
    for (size_t i = 0; i < count; i++) {
        double sample = (double)first + (double)i;
        out[i] = (float)sin(sample * (0.7 + 0.0004 * sample));
    }
    return true;
}

static bool survives_sharing(cqt_patch *patch, const tile_texture *texture, cqt_error *error) {
    if (!cqt_patch_on_device(patch)) {
        return cqt_fail(error, CQT_ERROR_DEVICE, "OpenCL painted nothing");
    }
    if (!cqt_surfaces_write(&(cqt_placement){patch, texture->surface, 0}, 1, error)) {
        return false;
    }
    const float *painted = cqt_patch_values(patch, error);
    if (!painted) {
        return false;
    }
    float shown[TRIAL_VALUES] = {0};
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, shown);
    for (size_t i = 0; i < TRIAL_VALUES; i++) {
        if (shown[i] != painted[i]) {
            return cqt_fail(error, CQT_ERROR_DEVICE, "OpenGL does not see what OpenCL wrote");
        }
    }
    return true;
}

bool tile_texture_try_sharing(cqt_device *device, cqt_error *error) {
    const cqt_params params = {
        .sample_rate = 8000, .fmin_hz = 880, .bins = 12, .bins_per_octave = 12};
    const cqt_source source = {.read = read_chirp, .samples = 1024};
    const cqt_grid grid = {
        .samples_per_column = 256, .low_hz = 880, .high_hz = 1660, .rows = TRIAL_ROWS};

    tile_texture texture = {0};
    tile_texture_allocate(&texture, TRIAL_ROWS, TRIAL_COLUMNS);
    bool shared = tile_texture_share(&texture, device, error);
    cqt_plan *plan = shared ? cqt_plan_create(&params, error) : NULL;
    cqt_engine *engine = plan ? cqt_engine_create(device, plan, error) : NULL;
    cqt_patch *patch = engine ? cqt_paint(engine, &source, &grid, 0, TRIAL_COLUMNS, error) : NULL;
    bool works = patch && survives_sharing(patch, &texture, error);
    cqt_patch_destroy(patch);
    cqt_engine_destroy(engine);
    cqt_plan_destroy(plan);
    tile_texture_release(&texture);
    return works;
}
