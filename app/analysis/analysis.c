#include "app/analysis/analysis.h"

#include "app/analysis/layer_plans.h"
#include "app/analysis/opener.h"
#include "app/platform/clock.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_GAPS_SHOWN = 1024 };

/** A later estimate of the tuning repaints everything, so it must differ by this much. */
static const double RETUNE_CENTS = 1;

struct analysis {
    device_opener opener;
    worker *work;
    tile_cache *tiles;
    bool connected;

    layer_plans plans;
    double estimated_a4_hz; /**< 0 until there is an estimate. */
    readout_copy readouts;
    uint64_t rewrites_seen[SCENE_LAYERS];
    sample_range last_rewritten[SCENE_LAYERS];
    scene_interval gaps[SCENE_LAYERS][MAX_GAPS_SHOWN];
    int64_t samples_shown;
    bool outdated; /**< The last update brought something that only the next one can use. */
    run_stats times;

    /* Too large for the stack. */
    work_order order;
    work_results results;
};

analysis *analysis_create(const analysis_setup *setup, cqt_error *error) {
    analysis *an = calloc(1, sizeof *an);
    if (!an) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const worker_options working = {
        .start_on_cpu = setup->device.backend != CQT_BACKEND_OPENCL && !setup->device.device &&
                        setup->interop != INTEROP_SHARE,
        .wake = setup->wake,
        .context = setup->context,
    };
    an->tiles = tile_cache_create(error);
    an->work = an->tiles ? worker_start(&working, error) : NULL;
    an->opener = (device_opener){.setup = *setup, .work = an->work};
    if (!an->work || !opener_start(&an->opener, error)) {
        analysis_destroy(an);
        return NULL;
    }
    return an;
}

void analysis_destroy(analysis *an) {
    if (an) {
        opener_join(&an->opener);
        worker_stop(an->work);
        readout_copy_clear(&an->readouts);
        tile_cache_destroy(an->tiles);
        cqt_device_close(an->opener.device);
        free(an);
    }
}

bool analysis_configure(analysis *an, const user_settings *settings,
                        take *const takes[SCENE_LAYERS], cqt_error *error) {
    layer_plans next = an->plans;
    next.chosen = *settings;
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        next.layers[i].audio = takes[i];
    }
    const bool new_take = takes[0] != an->plans.layers[0].audio;
    if (settings->a4_auto && an->estimated_a4_hz > 0 && !new_take) {
        next.chosen.naming.a4_hz = an->estimated_a4_hz;
    }
    const bool new_input = layer_plans_change_input(&an->plans, &next);
    if (new_input || layer_plans_change_transform(&an->plans, &next)) {
        const double began_seconds = clock_seconds();
        layer_subject subjects[SCENE_LAYERS];
        if (!layer_plans_make(&next, subjects, error)) {
            return false;
        }
        worker_assign(an->work, subjects, new_input);
        stats_add_time(&an->times, "plan", clock_seconds() - began_seconds);
    }
    for (size_t i = 0; new_input && i < SCENE_LAYERS; i++) {
        an->rewrites_seen[i] = 0;
    }
    if (new_take) {
        tile_cache_clear(an->tiles);
        readout_copy_clear(&an->readouts);
        an->estimated_a4_hz = 0;
        an->samples_shown = 0;
    }
    an->plans = next;
    return true;
}

static void apply_levels(const analysis *an, render_scene *scene) {
    const level_range *levels = &an->readouts.values.levels;
    if (an->plans.chosen.auto_level && levels->found) {
        scene->floor_db = levels->floor_db;
        scene->ceiling_db = levels->ceiling_db;
    }
}

render_scene analysis_describe(analysis *an) {
    render_scene scene = layer_plans_scene(&an->plans);
    apply_levels(an, &scene);
    return scene;
}

static scene_interval in_seconds(sample_range range, double sample_rate) {
    return (scene_interval){(double)range.first / sample_rate, (double)range.end / sample_rate};
}

static void invalidate_tiles(analysis *an, const render_scene *scene, size_t index,
                             sample_range rewritten) {
    const layer_settings *layer = &an->plans.layers[index];
    if (layer->audio && rewritten.end > rewritten.first) {
        const sample_range affected = {rewritten.first - layer->reach_samples,
                                       rewritten.end + layer->reach_samples};
        tile_cache_invalidate(an->tiles, scene, index,
                              in_seconds(affected, layer->params.sample_rate));
    }
}

static void prepare_order(analysis *an, const render_scene *scene,
                          const analysis_request *request) {
    const user_settings *chosen = &an->plans.chosen;
    work_order *order = &an->order;
    an->outdated = false;
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        take *audio = an->plans.layers[i].audio;
        order->rewritten[i] =
            audio ? take_rewritten(audio, &an->rewrites_seen[i]) : (sample_range){0};
        invalidate_tiles(an, scene, i, order->rewritten[i]);
        /* Again, as the last update may have stored patches from before that change. */
        invalidate_tiles(an, scene, i, an->last_rewritten[i]);
        an->last_rewritten[i] = order->rewritten[i];
        an->outdated |= order->rewritten[i].end > order->rewritten[i].first;
    }
    order->wants.count =
        tile_cache_wants(an->tiles, scene, request->piece, order->wants.wants, BACKLOG_CAPACITY);
    order->query = (readout_query){
        .scene = *scene,
        .layout = layout_scene(scene),
        .trace = chosen->pitch_trace,
        .auto_level = chosen->auto_level,
        .auto_tuning = chosen->a4_auto,
    };
    order->complete = request->complete;
    order->to_host = an->connected && tile_cache_interop(an->tiles) == INTEROP_COPY;
    an->outdated |= order->wants.count == BACKLOG_CAPACITY;
}

static bool connect_tiles(analysis *an, cqt_error *error) {
    cqt_device *device = an->connected ? NULL : worker_check(an->work).device;
    an->connected |= device != NULL;
    return !device || tile_cache_connect(an->tiles, device, an->opener.setup.interop, error);
}

static bool store_tiles(analysis *an, const render_scene *scene, cqt_error *error) {
    const work_results *results = &an->results;
    for (size_t i = 0; i < results->delivery_count; i++) {
        const tile_delivery *delivery = &results->deliveries[i];
        const scene_layer heard = {.samples = delivery->samples,
                                   .growing = scene->layers[0].growing};
        if (delivery->want.layer == 0 && want_is_urgent(&delivery->want, &heard)) {
            an->samples_shown = delivery->samples;
        }
    }
    const double began_seconds = clock_seconds();
    const bool stored =
        tile_cache_store(an->tiles, results->deliveries, results->delivery_count, error);
    stats_add_time(&an->times, "upload", clock_seconds() - began_seconds);
    return stored;
}

static void keep_readouts(analysis *an) {
    if (!an->results.readouts.present) {
        return;
    }
    readout_copy_clear(&an->readouts);
    an->readouts = an->results.readouts;
    an->results.readouts = (readout_copy){0};
    const double a4_hz = an->readouts.values.a4_hz;
    if (a4_hz > 0 && (an->estimated_a4_hz == 0 ||
                      fabs(cqt_folded_cents(a4_hz, an->estimated_a4_hz)) > RETUNE_CENTS)) {
        an->estimated_a4_hz = a4_hz;
        an->outdated = true;
    }
}

/** Those of the whole take, as the overview shows them too. */
static void show_gaps(analysis *an, size_t index, render_scene *scene) {
    scene_layer *layer = &scene->layers[index];
    take *audio = an->plans.layers[index].audio;
    const sample_range kept = take_measure(audio).kept;
    sample_range gaps[MAX_GAPS_SHOWN];
    layer->kept_from_seconds = in_seconds(kept, layer->sample_rate).start_seconds;
    layer->gap_count = take_gaps(audio, kept, gaps, MAX_GAPS_SHOWN);
    for (size_t i = 0; i < layer->gap_count; i++) {
        gaps[i].first = gaps[i].first > kept.first ? gaps[i].first : kept.first;
        an->gaps[index][i] = in_seconds(gaps[i], layer->sample_rate);
    }
    layer->gaps = an->gaps[index];
}

/** With two takes the tuner follows the second, and the first is its reference. */
static void show_pitches(const analysis *an, render_scene *scene) {
    const readings *values = &an->readouts.values;
    const cqt_pitch main = values->pitches[0];
    notes_light(&values->sounding, main, scene);
    scene->tuner.hz = scene->tuner.shown ? main.hz : 0;
    if (scene->tuner.shown && an->plans.layers[1].audio) {
        const float hz = values->pitches[1].hz;
        scene->tuner.hz = hz;
        scene->tuner.reference_hz = main.hz;
        scene->second_note = cqt_nearest_note(hz, scene->naming.a4_hz).number;
    }
}

static void show_readouts(analysis *an, render_scene *scene) {
    const readings *values = &an->readouts.values;
    apply_levels(an, scene);
    show_pitches(an, scene);
    scene->pointer.has_level = values->has_pointer_level;
    scene->pointer.level_db = values->pointer_db;
    scene->pointer.partial_hz = values->partial.hz;
    scene->pointer.partial_db = values->partial.level_db;
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        if (an->plans.layers[i].audio) {
            show_gaps(an, i, scene);
            scene->layers[i].trace = an->readouts.traces[i];
            scene->layers[i].trace_count =
                an->plans.chosen.pitch_trace ? an->readouts.trace_counts[i] : 0;
        }
    }
}

bool analysis_update(analysis *an, render_scene *scene, const analysis_request *request,
                     cqt_error *error) {
    prepare_order(an, scene, request);
    const bool updated =
        worker_exchange(an->work, &an->order, request->wait_seconds, &an->results, error) &&
        connect_tiles(an, error) && store_tiles(an, scene, error);
    keep_readouts(an);
    show_readouts(an, scene);
    stats_add_time(&an->times, "transform", an->results.paint_seconds);
    stats_add_time(&an->times, "readouts", an->results.readout_seconds);
    results_clear(&an->results);
    return updated;
}

tile_cache *analysis_tiles(const analysis *an) {
    return an->tiles;
}

analysis_status analysis_check(analysis *an) {
    const worker_status status = worker_check(an->work);
    return (analysis_status){
        .news = status.news || an->outdated,
        .busy = status.busy || an->outdated,
        .progress = status.progress,
        .samples_shown = an->samples_shown,
        .device = status.painting_device,
        .tuned = an->plans.chosen.a4_auto && an->estimated_a4_hz > 0,
    };
}

const cqt_params *analysis_params(const analysis *an) {
    return &an->plans.layers[0].params;
}

void analysis_add_stats(analysis *an, run_stats *stats) {
    const cqt_device *device = analysis_check(an).device;
    if (device) {
        stats_set_device(stats, device);
    }
    stats->shared = tile_cache_interop(an->tiles) == INTEROP_SHARE;
    for (size_t i = 0; i < STATS_MAX_STAGES && an->times.stages[i].name; i++) {
        stats_add_time(stats, an->times.stages[i].name, an->times.stages[i].seconds);
    }
    an->times = (run_stats){0};
}
