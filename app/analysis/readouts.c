#include "app/analysis/readouts.h"

#include <math.h>

/** While a take grows, keys, tuner and pointer are read no more often than this. */
static const double LIVE_PROBE_SECONDS = 0.028;
static const double PAST_END_SECONDS = 0.25;
/** A growing take's tuning is estimated at this length, and again each time that it doubles. */
static const double FIRST_TUNING_SECONDS = 4;

static bool is_shown(const analysis_layer *layer) {
    return layer->subject.plan != NULL;
}

void readouts_restart(readouts *meters, bool new_input) {
    *meters = (readouts){
        .cpu = meters->cpu,
        .layers = meters->layers,
        .values = new_input ? (readings){.a4_hz = 0} : meters->values,
        .tuning_samples = new_input ? 0 : meters->tuning_samples,
    };
}

/** Moves `place` to `grid`, and returns whether a probe there could read anything new. */
static bool move_probe(probe_place *place, const analysis_layer *layer, cqt_grid grid) {
    const double reach = grid.origin_sample + grid.samples_per_column +
                         (double)cqt_plan_reach_samples(layer->subject.plan);
    const probe_place old = *place;
    *place = (probe_place){grid, (int64_t)fmin((double)layer->samples, reach)};
    return old.samples != place->samples || old.grid.origin_sample != grid.origin_sample ||
           old.grid.samples_per_column != grid.samples_per_column ||
           old.grid.low_hz != grid.low_hz || old.grid.high_hz != grid.high_hz ||
           old.grid.sharpen != grid.sharpen;
}

static bool lights_notes(const render_scene *scene) {
    return scene->spectrum.shown || scene->chroma.shown;
}

/** Notes outlast a picture, so one frame of the transform shows them. */
static bool read_notes(readouts *meters, cqt_error *error) {
    const render_scene *scene = &meters->query.scene;
    analysis_layer *layer = &meters->layers[0];
    const scene_spectrum *now = &scene->spectrum;
    const cqt_grid grid = layer_bin_grid(layer, now->time_seconds - 1 / layer_rate(layer), 0);
    if (!lights_notes(scene) || !move_probe(&meters->notes_place, layer, grid)) {
        return true;
    }
    float bins[CQT_MAX_BINS];
    if (!layer_probe(layer, meters->cpu, &grid, bins, error)) {
        return false;
    }
    for (size_t bin = 0; bin < grid.rows; bin++) {
        bins[bin] = powf(10, bins[bin] / 20);
    }
    meters->values.sounding =
        notes_find(bins, cqt_plan_params(layer->subject.plan), scene->naming.a4_hz);
    meters->changed = true;
    return true;
}

/** The pixel under the pointer. Over the spectrum, its time is the spectrum's. */
static cqt_grid pointer_grid(const readout_query *query, area_kind area, double sample_rate) {
    const scene_layout *layout = &query->layout;
    const double x = floor(query->scene.pointer.x), y = floor(query->scene.pointer.y);
    const double hz[] = {layout_hz_at(layout, x, y), layout_hz_at(layout, x + 1, y + 1)};
    double time_seconds[] = {layout_time_at(layout, x, y), layout_time_at(layout, x + 1, y + 1)};
    if (area == AREA_SPECTRUM) {
        time_seconds[0] = query->scene.spectrum.time_seconds;
        time_seconds[1] = time_seconds[0] - query->scene.spectrum.span_seconds;
    }
    return (cqt_grid){
        .origin_sample = fmin(time_seconds[0], time_seconds[1]) * sample_rate,
        .samples_per_column = fmax(1, fabs(time_seconds[1] - time_seconds[0]) * sample_rate),
        .low_hz = fmin(hz[0], hz[1]),
        .high_hz = fmax(hz[0], hz[1]),
        .rows = 1,
        .sharpen = query->scene.sharpen && area == AREA_WATERFALL,
    };
}

static bool read_pointer(readouts *meters, cqt_error *error) {
    const scene_pointer *pointer = &meters->query.scene.pointer;
    const area_kind area = layout_hit_test(&meters->query.layout, pointer->x, pointer->y).area;
    if (!pointer->shown || (area != AREA_WATERFALL && area != AREA_SPECTRUM)) {
        return true;
    }
    analysis_layer *layer = &meters->layers[0];
    const cqt_grid grid = pointer_grid(&meters->query, area, layer_rate(layer));
    if (!move_probe(&meters->pointer_place, layer, grid)) {
        return true;
    }
    meters->changed = true;
    meters->values.has_pointer_level = true;
    const double reach =
        pow(grid.high_hz / grid.low_hz, POINTER_SNAP_POINTS * meters->query.layout.scale);
    cqt_grid near = grid;
    near.low_hz /= reach;
    near.high_hz *= reach;
    return layer_probe(layer, meters->cpu, &grid, &meters->values.pointer_db, error) &&
           partial_find(layer, meters->cpu, near, meters->query.scene.floor_db,
                        &meters->values.partial, error);
}

static bool read_tuner_layer(readouts *meters, size_t index, double time_seconds,
                             cqt_error *error) {
    analysis_layer *layer = &meters->layers[index];
    const double end_seconds = (double)layer->samples / layer_rate(layer);
    /* Well past its end a take has nothing to hear, as before its start. */
    const int64_t sample = time_seconds > end_seconds + PAST_END_SECONDS
                               ? -1
                               : llround(fmin(time_seconds, end_seconds) * layer_rate(layer));
    if (sample == meters->tuner_samples[index]) {
        return true;
    }
    const cqt_source source = layer_source_to_head(layer);
    cqt_tracker *tracker = layer_tracker(layer, TRACKER_TUNER, error);
    cqt_pitch reading;
    if (!tracker || !cqt_tuner_read(tracker, &source, sample, &reading, error)) {
        return false;
    }
    meters->tuner_samples[index] = sample;
    meters->changed = true;
    meters->values.pitches[index] = reading;
    return true;
}

static bool read_tuner(readouts *meters, cqt_error *error) {
    const readout_query *query = &meters->query;
    const double head_seconds = query->scene.layers[1].head_seconds;
    const double time_seconds =
        head_seconds > 0 ? head_seconds : query->scene.spectrum.time_seconds;
    /* The keys need the pitch too, to tell a note from its overtones. */
    const bool tuner = query->scene.tuner.shown,
               keys = lights_notes(&query->scene) && !query->scene.bare;
    return (!(tuner || keys) || read_tuner_layer(meters, 0, time_seconds, error)) &&
           (!tuner || !is_shown(&meters->layers[1]) ||
            read_tuner_layer(meters, 1, time_seconds, error));
}

static bool aim_trace(readouts *meters, analysis_layer *layer, cqt_error *error) {
    if (!meters->query.trace || !is_shown(layer)) {
        trace_clear(&layer->trace);
        return true;
    }
    const scene_view *view = &meters->query.scene.view;
    const sample_range range = {
        llround(view->start_seconds * layer_rate(layer)),
        llround((view->start_seconds + view->span_seconds) * layer_rate(layer))};
    const cqt_source source = layer_source(layer);
    return trace_aim(&layer->trace, range, layout_columns(&meters->query.layout), &source, error);
}

static void note_levels(readouts *meters) {
    const level_range old = meters->values.levels;
    const level_range found =
        survey_is_complete(&meters->survey) ? survey_range(&meters->survey) : old;
    if (found.found && (found.floor_db != old.floor_db || found.ceiling_db != old.ceiling_db)) {
        meters->values.levels = found;
        meters->changed = true;
    }
}

/** Whether the main take is flowing, and has hardly moved on since the last probe. */
static bool is_too_soon(const readouts *meters, const readout_query *next) {
    const scene_layer *layer = &next->scene.layers[0];
    return layer->growing && layer->samples > meters->query.scene.layers[0].samples &&
           (double)(layer->samples - meters->probed_samples) <
               LIVE_PROBE_SECONDS * layer->sample_rate;
}

bool readouts_ask(readouts *meters, const readout_query *query, cqt_error *error) {
    const bool too_soon = is_too_soon(meters, query);
    meters->query = *query;
    if (!is_shown(&meters->layers[0])) {
        return true;
    }
    if (query->auto_level) {
        survey_aim(&meters->survey, &meters->layers[0], &query->scene.view);
        note_levels(meters);
    }
    if (!too_soon) {
        meters->probed_samples = meters->layers[0].samples;
        if (!read_notes(meters, error) || !read_pointer(meters, error) ||
            !read_tuner(meters, error)) {
            return false;
        }
    }
    bool aimed = true;
    for (size_t i = 0; aimed && i < SCENE_LAYERS; i++) {
        aimed = aim_trace(meters, &meters->layers[i], error);
    }
    return aimed;
}

static bool tuning_is_due(const readouts *meters) {
    const analysis_layer *layer = &meters->layers[0];
    if (!meters->query.auto_tuning || !is_shown(layer)) {
        return false;
    }
    return layer->growing ? layer->samples >= 2 * meters->tuning_samples &&
                                (double)layer->samples >= FIRST_TUNING_SECONDS * layer_rate(layer)
                          : layer->samples > meters->tuning_samples;
}

static bool estimate_tuning(readouts *meters, cqt_error *error) {
    analysis_layer *layer = &meters->layers[0];
    const cqt_source source = layer_source(layer);
    double a4_hz = 0;
    if (!cqt_estimate_a4(&source, layer_rate(layer), &a4_hz, error)) {
        return false;
    }
    meters->tuning_samples = layer->samples;
    if (a4_hz > 0) {
        meters->values.a4_hz = a4_hz;
        meters->changed = true;
    }
    return true;
}

static bool survey_is_due(const readouts *meters) {
    return meters->query.auto_level && !survey_is_complete(&meters->survey);
}

bool readouts_are_complete(const readouts *meters) {
    bool complete = !tuning_is_due(meters) && !survey_is_due(meters);
    for (size_t i = 0; complete && i < SCENE_LAYERS; i++) {
        complete = trace_is_complete(&meters->layers[i].trace);
    }
    return complete;
}

static bool advance_trace(readouts *meters, analysis_layer *layer, cqt_error *error) {
    if (trace_is_complete(&layer->trace)) {
        return true;
    }
    const cqt_source source = layer_source(layer);
    cqt_tracker *tracker = layer_tracker(layer, TRACKER_TRACE, error);
    meters->changed = true;
    return tracker && trace_advance(&layer->trace, tracker, &source, layer_rate(layer), error);
}

bool readouts_advance(readouts *meters, cqt_error *error) {
    if (survey_is_due(meters)) {
        if (!survey_advance(&meters->survey, &meters->layers[0], meters->cpu, error)) {
            return false;
        }
        note_levels(meters);
    }
    bool advanced = !tuning_is_due(meters) || estimate_tuning(meters, error);
    for (size_t i = 0; advanced && i < SCENE_LAYERS; i++) {
        advanced = advance_trace(meters, &meters->layers[i], error);
    }
    return advanced;
}
