#include "app/picture/offscreen.h"

#include "app/platform/memory.h"
#include "app/platform/report.h"

#include <stdlib.h>

/** How long a stop may go unnoticed. */
static const double REPORT_SECONDS = 0.1;

/** Mesa, with the LLVM that it loads. */
enum { LEAST_MEGABYTES = 560 };

static bool equip(offscreen *screen, const drawing_options *how, cqt_error *error) {
    const renderer_options drawing = {how->shader_dir, how->debug ? report_opengl : NULL};
    screen->gl =
        memory_allows_drawing(LEAST_MEGABYTES, error) ? headless_open(how->debug, error) : NULL;
    screen->renderer = screen->gl ? renderer_create(&drawing, error) : NULL;
    if (!screen->renderer) {
        return false;
    }
    report_verbose("drawing with %s", renderer_device_name(screen->renderer));
    cqt_device_options device = how->device;
    if (how->interop != INTEROP_COPY) {
        device.gl = headless_handle(screen->gl);
    }
    screen->analysis =
        analysis_create(&(analysis_setup){.device = device, .interop = how->interop}, error);
    return screen->analysis != NULL;
}

offscreen *offscreen_open(const drawing_options *how, cqt_error *error) {
    offscreen *screen = calloc(1, sizeof *screen);
    if (!screen) {
        cqt_out_of_memory(error);
    } else if (!equip(screen, how, error)) {
        offscreen_close(screen);
        return NULL;
    }
    return screen;
}

void offscreen_close(offscreen *screen) {
    if (screen) {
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
