#include "app/analysis/tile_maker.h"

#include "app/platform/clock.h"

#include <math.h>

/** How long a short job may take, beyond what any job costs. */
static const double JOB_SECONDS = 0.008;
static const double MIN_JOB_AUDIO_SECONDS = 1;
/** A job reads the plan's reach on both sides, which is wasted unless it covers several. */
static const double MIN_JOB_REACHES = 6;

static cqt_engine *engine_for(const tile_maker *maker, analysis_layer *layer, cqt_error *error) {
    if (!maker->device) {
        return layer_probe_engine(layer, maker->cpu, error);
    }
    if (!layer->paint_engine) {
        layer->paint_engine = cqt_engine_create(maker->device, layer->subject.plan, error);
        layer->paints_on_cpu = cqt_device_backend(maker->device) == CQT_BACKEND_CPU;
    }
    return layer->paint_engine;
}

static double job_samples(const tile_maker *maker, const analysis_layer *layer) {
    return fmax(fmax(maker->job_audio_seconds, MIN_JOB_AUDIO_SECONDS) * layer_rate(layer),
                MIN_JOB_REACHES * (double)cqt_plan_reach_samples(layer->subject.plan));
}

static void learn_pace(tile_maker *maker, double audio_seconds, double took_seconds,
                       bool was_shortened) {
    maker->quickest_seconds =
        maker->quickest_seconds > 0 ? fmin(maker->quickest_seconds, took_seconds) : took_seconds;
    const double allowed_seconds = JOB_SECONDS + maker->quickest_seconds;
    if (was_shortened) {
        maker->job_audio_seconds = fmax(maker->job_audio_seconds, audio_seconds) *
                                   fmin(2, fmax(0.5, allowed_seconds / took_seconds));
    }
}

bool tile_maker_paint(tile_maker *maker, analysis_layer *layer, const paint_job *job,
                      tile_delivery *delivery, cqt_error *error) {
    cqt_engine *engine = engine_for(maker, layer, error);
    if (!engine) {
        return false;
    }
    const tile_want want =
        job->whole ? job->want : want_shortened(job->want, job_samples(maker, layer));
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
    learn_pace(maker, want_samples(&want) / layer_rate(layer), clock_seconds() - began_seconds,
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
