#include "app/analysis/layer.h"

#include <math.h>
#include <string.h>

void gate_set(take_gate *gate, bool closed) {
    pthread_rwlock_wrlock(&gate->lock);
    gate->closed = closed;
    pthread_rwlock_unlock(&gate->lock);
}

static void drop_trackers(analysis_layer *layer) {
    for (tracker_use use = 0; use < TRACKER_USES; use++) {
        cqt_tracker_destroy(layer->trackers[use]);
        layer->trackers[use] = NULL;
    }
}

void layer_assign(analysis_layer *layer, layer_subject subject, bool new_input) {
    if (new_input) {
        drop_trackers(layer);
        trace_clear(&layer->trace);
    }
    cqt_engine_destroy(layer->paint_engine);
    cqt_engine_destroy(layer->probe_engine);
    cqt_plan_destroy(layer->subject.plan);
    layer->paint_engine = layer->probe_engine = NULL;
    layer->subject = subject;
    layer->samples = 0;
}

double layer_rate(const analysis_layer *layer) {
    return cqt_plan_params(layer->subject.plan)->sample_rate;
}

static bool read_through_gate(void *context, int64_t first, size_t count, float *out,
                              cqt_error *error) {
    analysis_layer *layer = context;
    bool read = false;
    pthread_rwlock_rdlock(&layer->gate->lock);
    if (layer->gate->closed) {
        cqt_fail(error, CQT_ERROR_IO, "the audio is no longer shown");
    } else {
        const cqt_source source = take_source(&layer->subject.input);
        read = source.read(source.context, first, count, out, error);
    }
    pthread_rwlock_unlock(&layer->gate->lock);
    return read;
}

cqt_source layer_source(analysis_layer *layer) {
    return (cqt_source){read_through_gate, layer, layer->samples, layer->growing,
                        layer->rewrites + 1};
}

cqt_source layer_source_to_head(analysis_layer *layer) {
    cqt_source source = layer_source(layer);
    if (layer->head_seconds > 0) {
        source.samples =
            llround(fmin(layer->head_seconds * layer_rate(layer), (double)layer->samples));
    }
    return source;
}

cqt_tracker *layer_tracker(analysis_layer *layer, tracker_use use, cqt_error *error) {
    if (!layer->trackers[use]) {
        layer->trackers[use] = cqt_tracker_create(layer_rate(layer), error);
    }
    return layer->trackers[use];
}

cqt_engine *layer_probe_engine(analysis_layer *layer, cqt_device *cpu, cqt_error *error) {
    /* That engine has just read the audio that a probe wants. */
    if (layer->paint_engine && layer->paints_on_cpu) {
        return layer->paint_engine;
    }
    if (!layer->probe_engine) {
        layer->probe_engine = cqt_engine_create(cpu, layer->subject.plan, error);
    }
    return layer->probe_engine;
}

void layer_expire(analysis_layer *layer, sample_range rewritten) {
    if (rewritten.end <= rewritten.first) {
        return;
    }
    layer->rewrites++;
    if (layer_tracker(layer, TRACKER_TRACE, NULL)) {
        const int64_t reach = (int64_t)cqt_tracker_reach_samples(layer->trackers[TRACKER_TRACE]);
        trace_expire(&layer->trace, (sample_range){rewritten.first - reach, rewritten.end + reach});
        drop_trackers(layer);
    }
}

bool layer_probe(analysis_layer *layer, cqt_device *cpu, const cqt_grid *grid, float *levels_db,
                 cqt_error *error) {
    const cqt_source source = layer_source(layer);
    cqt_engine *engine = layer_probe_engine(layer, cpu, error);
    cqt_patch *patch = engine ? cqt_paint(engine, &source, grid, 0, 1, error) : NULL;
    const float *values = patch ? cqt_patch_values(patch, error) : NULL;
    if (values) {
        memcpy(levels_db, values, grid->rows * sizeof *values);
    }
    cqt_patch_destroy(patch);
    return values != NULL;
}

cqt_grid layer_bin_grid(const analysis_layer *layer, double start_seconds, double span_seconds) {
    const cqt_plan *plan = layer->subject.plan;
    const size_t bins = cqt_plan_params(plan)->bins;
    return (cqt_grid){
        .origin_sample = start_seconds * layer_rate(layer),
        .samples_per_column = fmax(1, span_seconds * layer_rate(layer)),
        .low_hz = cqt_plan_bin_hz(plan, -0.5),
        .high_hz = cqt_plan_bin_hz(plan, (double)bins - 0.5),
        .rows = bins,
    };
}
