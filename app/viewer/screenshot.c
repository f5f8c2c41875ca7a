#include "app/viewer/screenshot.h"

#include "app/picture/png.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct screenshot {
    output *out;
    pixel_size size;
    caption_fields fields;
    pthread_t thread;
    bool running, saved;
    atomic_bool done;
    cqt_error failure;
    uint8_t rgba[];
};

static void *compress(void *context) {
    screenshot *shot = context;
    png_writer *writer = png_writer_create(shot->out, shot->size, &shot->fields, &shot->failure);
    shot->saved = writer && png_writer_add(writer, shot->rgba, shot->size.height, &shot->failure) &&
                  output_commit(shot->out, &shot->failure);
    png_writer_destroy(writer);
    shot->done = true;
    return NULL;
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
    shot->running =
        renderer_capture(display->renderer, analysis_tiles(display->an), scene, NULL, shot->rgba,
                         stride_bytes, error) &&
        (pthread_create(&shot->thread, NULL, compress, shot) == 0 ||
         cqt_fail(error, CQT_ERROR_MEMORY, "cannot start a thread to save the picture"));
    if (!shot->running) {
        screenshot_destroy(shot);
        return NULL;
    }
    return shot;
}

bool screenshot_done(const screenshot *shot) {
    return shot->done;
}

bool screenshot_finish(screenshot *shot, cqt_error *error) {
    if (shot->running) {
        pthread_join(shot->thread, NULL);
        shot->running = false;
    }
    return shot->saved || cqt_fail(error, shot->failure.code, "%s", shot->failure.message);
}

const char *screenshot_path(const screenshot *shot) {
    return output_path(shot->out);
}

void screenshot_destroy(screenshot *shot) {
    if (shot) {
        screenshot_finish(shot, NULL);
        output_close(shot->out);
        free(shot);
    }
}
