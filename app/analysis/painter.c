#include "app/analysis/painter.h"

#include "app/system/clock.h"

#include <math.h>

/** How long a short job may take, beyond what any job costs. */
static const double JOB_SECONDS = 0.008;
static const double MIN_JOB_AUDIO_SECONDS = 1;
/** A job reads the plan's reach on both sides, which is wasted unless it covers several. */
static const double MIN_JOB_REACHES = 6;

static cqt_engine *engine_for(const tile_painter *painter, analysis_layer *layer,
                              cqt_error *error) {
    if (!painter->device) {
        return layer_prober(layer, painter->cpu, error);
    }
    if (!layer->painter) {
        layer->painter = cqt_engine_create(painter->device, layer->subject.plan, error);
        layer->paints_on_cpu = cqt_device_backend(painter->device) == CQT_BACKEND_CPU;
    }
    return layer->painter;
}

static double job_samples(const tile_painter *painter, const analysis_layer *layer) {
    return fmax(fmax(painter->job_audio_seconds, MIN_JOB_AUDIO_SECONDS) * layer_rate(layer),
                MIN_JOB_REACHES * (double)cqt_plan_reach_samples(layer->subject.plan));
}

static void learn_pace(tile_painter *painter, double audio_seconds, double took_seconds,
                       bool was_shortened) {
    painter->quickest_seconds = painter->quickest_seconds > 0
                                    ? fmin(painter->quickest_seconds, took_seconds)
                                    : took_seconds;
    const double allowed_seconds = JOB_SECONDS + painter->quickest_seconds;
    if (was_shortened) {
        painter->job_audio_seconds = fmax(painter->job_audio_seconds, audio_seconds) *
                                     fmin(2, fmax(0.5, allowed_seconds / took_seconds));
    }
}

bool painter_paint(tile_painter *painter, analysis_layer *layer, const paint_job *job,
                   tile_delivery *delivery, cqt_error *error) {
    cqt_engine *engine = engine_for(painter, layer, error);
    if (!engine) {
        return false;
    }
    const tile_want want =
        job->whole ? job->want : want_shortened(job->want, job_samples(painter, layer));
    const cqt_source source =
        want.use == TILE_SPECTRUM ? layer_source_to_head(layer) : layer_source(layer);
    const double began_seconds = clock_seconds();
    cqt_patch *patch = NULL;
    bool painted = false;
    do {
        cqt_patch_destroy(patch);
        patch = cqt_paint(engine, &source, &want.grid, want.first_column, want.columns, error);
        painted = patch && (!job->to_host || cqt_patch_values(patch, error));
    } while (cqt_patch_lost(patch));
    if (!painted) {
        cqt_patch_destroy(patch);
        return false;
    }
    learn_pace(painter, want_samples(&want) / layer_rate(layer), clock_seconds() - began_seconds,
               want.columns < job->want.columns);
    *delivery = (tile_delivery){
        .want = want,
        .patch = patch,
        .samples = layer->samples,
        .settled_columns =
            source.growing ? cqt_settled_columns(layer->subject.plan, &want.grid, source.samples)
                           : INT64_MAX,
    };
    return true;
}
