#include "app/picture/studio.h"

#include "app/system/memory.h"
#include "app/system/report.h"

#include <stdlib.h>

/** How long a stop may go unnoticed. */
static const double REPORT_SECONDS = 0.1;

/** Mesa, with the LLVM that it loads. */
enum { LEAST_MEGABYTES = 560 };

static bool equip(picture_studio *studio, const options *opts, cqt_device_options device,
                  cqt_error *error) {
    const renderer_options drawing = {opts->shader_dir, opts->verbose ? report_opengl : NULL};
    studio->gl =
        memory_allows_drawing(LEAST_MEGABYTES, error) ? headless_open(opts->verbose, error) : NULL;
    studio->renderer = studio->gl ? renderer_create(&drawing, error) : NULL;
    if (!studio->renderer) {
        return false;
    }
    report_verbose("drawing with %s", renderer_device_name(studio->renderer));
    if (opts->interop != INTEROP_COPY) {
        device.gl = headless_handle(studio->gl);
    }
    studio->analysis =
        analysis_create(&(analysis_setup){.device = device, .interop = opts->interop}, error);
    return studio->analysis != NULL;
}

picture_studio *studio_open(const options *opts, cqt_device_options device, cqt_error *error) {
    picture_studio *studio = calloc(1, sizeof *studio);
    if (!studio) {
        cqt_out_of_memory(error);
    } else if (!equip(studio, opts, device, error)) {
        studio_close(studio);
        return NULL;
    }
    return studio;
}

void studio_close(picture_studio *studio) {
    if (studio) {
        analysis_destroy(studio->analysis);
        renderer_destroy(studio->renderer);
        headless_close(studio->gl);
        free(studio);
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

bool studio_analyse(picture_studio *studio, render_scene *scene, const pixel_rect *piece,
                    const progress_meter *progress, cqt_error *error) {
    const analysis_request request = {
        .wait_seconds = REPORT_SECONDS, .complete = true, .piece = piece};
    analysis_status status;
    do {
        if (!analysis_update(studio->analysis, scene, &request, error)) {
            return false;
        }
        status = analysis_check(studio->analysis);
        if (!progress_report(progress, status.progress, error)) {
            return false;
        }
    } while (status.busy);
    return true;
}
