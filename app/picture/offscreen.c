#include "app/picture/offscreen.h"

#include "app/platform/memory.h"
#include "app/platform/report.h"

#include <stdlib.h>

/** How long a stop may go unnoticed. */
static const double REPORT_SECONDS = 0.1;

/** Mesa, with the LLVM that it loads. */
enum { LEAST_MEGABYTES = 560 };

/** A larger picture is drawn in pieces, whose tiles are not those of the whole. */
enum { MAX_EARLY_SIDE = 4096, MAX_EARLY_PIXELS = 1 << 22 };

static bool start_drawing(offscreen *screen, cqt_error *error) {
    const drawing_options *how = &screen->how;
    const renderer_options drawing = {how->shader_dir, how->debug ? report_opengl : NULL};
    screen->gl = headless_open(how->debug, error);
    screen->renderer = screen->gl ? renderer_create(&drawing, error) : NULL;
    if (screen->renderer) {
        report_verbose("drawing with %s", renderer_device_name(screen->renderer));
    }
    return screen->renderer != NULL;
}

static void *start_and_release(void *context) {
    offscreen *screen = context;
    start_drawing(screen, &screen->failure);
    if (screen->gl) {
        headless_release(screen->gl);
    }
    return NULL;
}

static bool join_starter(offscreen *screen, cqt_error *error) {
    if (!screen->starting) {
        return true;
    }
    pthread_join(screen->starter, NULL);
    screen->starting = false;
    return (!screen->gl || headless_adopt(screen->gl, error)) &&
           (screen->renderer ||
            cqt_fail(error, screen->failure.code, "%s", screen->failure.message));
}

static bool equip(offscreen *screen, bool early, cqt_error *error) {
    if (!memory_allows_drawing(LEAST_MEGABYTES, error)) {
        return false;
    }
    analysis_setup setup = {.device = screen->how.device, .interop = screen->how.interop};
    screen->starting =
        early && pthread_create(&screen->starter, NULL, start_and_release, screen) == 0;
    if (screen->starting) {
        setup.interop = INTEROP_COPY;
    } else if (!start_drawing(screen, error)) {
        return false;
    }
    if (setup.interop != INTEROP_COPY) {
        setup.device.gl = headless_handle(screen->gl);
    }
    screen->analysis = analysis_create(&setup, error);
    return screen->analysis != NULL;
}

static offscreen *create(const drawing_options *how, bool early, cqt_error *error) {
    offscreen *screen = calloc(1, sizeof *screen);
    if (!screen) {
        cqt_out_of_memory(error);
        return NULL;
    }
    screen->how = *how;
    if (!equip(screen, early, error)) {
        offscreen_close(screen);
        return NULL;
    }
    return screen;
}

offscreen *offscreen_open(const drawing_options *how, cqt_error *error) {
    return create(how, false, error);
}

offscreen *offscreen_open_early(const drawing_options *how, cqt_error *error) {
    const bool opencl_chosen = how->device.backend == CQT_BACKEND_OPENCL || how->device.device;
    return create(how, how->interop != INTEROP_SHARE && !opencl_chosen, error);
}

bool offscreen_await(offscreen *screen, render_scene *scene, cqt_error *error) {
    const bool whole = scene->width <= MAX_EARLY_SIDE && scene->height <= MAX_EARLY_SIDE &&
                       scene->width * scene->height <= MAX_EARLY_PIXELS;
    /* A first update that does not wait has no tiles to store, so it needs no OpenGL. */
    const analysis_request request = {.complete = true};
    return (!screen->starting || !whole ||
            analysis_update(screen->analysis, scene, &request, error)) &&
           join_starter(screen, error);
}

void offscreen_close(offscreen *screen) {
    if (screen) {
        join_starter(screen, NULL);
        analysis_destroy(screen->analysis);
        renderer_destroy(screen->renderer);
        headless_close(screen->gl);
        free(screen);
    }
}

static double share_at(const progress_meter *meter, double fraction) {
    return meter->from + (meter->to - meter->from) * fraction;
}

bool progress_report(const progress_meter *meter, double fraction, cqt_error *error) {
    return meter->report(meter->context, share_at(meter, fraction), error);
}

progress_meter progress_part(const progress_meter *meter, double index, double count) {
    return (progress_meter){meter->report, meter->context, share_at(meter, index / count),
                            share_at(meter, (index + 1) / count)};
}

bool offscreen_analyse(offscreen *screen, render_scene *scene, const pixel_rect *piece,
                       const progress_meter *progress, cqt_error *error) {
    const analysis_request request = {
        .wait_seconds = REPORT_SECONDS, .complete = true, .piece = piece};
    analysis_status status;
    do {
        if (!analysis_update(screen->analysis, scene, &request, error)) {
            return false;
        }
        status = analysis_check(screen->analysis);
        if (!progress_report(progress, status.progress, error)) {
            return false;
        }
    } while (status.busy);
    return true;
}
