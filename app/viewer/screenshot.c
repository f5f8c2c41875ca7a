#include "app/viewer/screenshot.h"

#include "app/picture/png.h"
#include "app/platform/job.h"

#include <stdlib.h>

struct screenshot {
    output *out;
    pixel_size size;
    caption_fields fields;
    background_job *task;
    uint8_t rgba[];
};

static bool compress(background_job *self, void *context, cqt_error *error) {
    (void)self;
    screenshot *shot = context;
    png_writer *writer = png_writer_create(shot->out, shot->size, &shot->fields, error);
    const bool saved = writer && png_writer_add(writer, shot->rgba, shot->size.height, error) &&
                       output_commit(shot->out, error);
    png_writer_destroy(writer);
    return saved;
}

screenshot *screenshot_start(const view_display *display, const render_scene *scene, output *out,
                             cqt_error *error) {
    const size_t stride_bytes = 4 * (size_t)scene->width;
    screenshot *shot = calloc(1, sizeof *shot + stride_bytes * (size_t)scene->height);
    if (!shot) {
        output_close(out);
        cqt_out_of_memory(error);
        return NULL;
    }
    shot->out = out;
    shot->size = (pixel_size){scene->width, scene->height};
    shot->fields = caption_settings(scene, &display->accepted, analysis_params(display->an));
    if (!renderer_capture(display->renderer, analysis_tiles(display->an), scene, NULL, shot->rgba,
                          stride_bytes, error) ||
        !(shot->task = job_start(compress, shot, error))) {
        screenshot_destroy(shot);
        return NULL;
    }
    return shot;
}

bool screenshot_done(const screenshot *shot) {
    return job_is_done(shot->task);
}

bool screenshot_finish(screenshot *shot, cqt_error *error) {
    return job_wait(shot->task, error);
}

const char *screenshot_path(const screenshot *shot) {
    return output_path(shot->out);
}

void screenshot_destroy(screenshot *shot) {
    if (shot) {
        job_destroy(shot->task);
        output_close(shot->out);
        free(shot);
    }
}
