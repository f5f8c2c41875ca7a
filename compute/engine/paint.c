/** Columns of a picture, from audio of any length. */
#include "compute/engine/engine.h"
#include "compute/engine/patch.h"
#include "compute/engine/rows.h"
#include "compute/engine/schedule.h"

#include <stdlib.h>

_Static_assert((int)SILENCE_DB == (int)CQT_SILENCE_DB, "kernels and callers agree on silence");

static const double MAX_SAMPLE = 0x1p44, MAX_PATCH_PIXELS = 0x1p28;

typedef struct {
    engine_task task;
    const cqt_source *source;
    const cqt_grid *grid;
    int64_t first_column;
    column_batch whole;
    row_bins *rows;
    int *band_starts;
    size_t piece_columns;
    double chunk_samples;
} paint_task;

/** Reads the part of the source that the slot's levels lack. */
static bool read_due(worker_slot *slot, const cqt_source *source, cqt_audio *audio,
                     cqt_error *error) {
    *audio = chunk_audio(&slot->levels.chunk, (cqt_audio){.count = (size_t)source->samples});
    if (!audio->count) {
        return true;
    }
    cqt_fail(error, CQT_ERROR_IO, "the source cannot be read"); /* Unless it says more itself. */
    const bool read =
        float_buffer_reserve(&slot->audio, audio->count, error) &&
        source->read(source->context, audio->first, audio->count, slot->audio.data, error);
    audio->samples = slot->audio.data;
    return read;
}

static bool pool_stretch(const paint_task *task, const column_stretch *stretch,
                         const column_batch *batch, worker_slot *slot, cqt_error *error) {
    const cqt_plan *plan = slot->worker->plan;
    const cqt_source *source = task->source;
    const audio_chunk wanted = schedule_chunk(plan, stretch);
    if (!chunk_audio(&wanted, (cqt_audio){.count = (size_t)source->samples}).count) {
        return true;
    }
    /* A full chunk is one of a series that hardly overlap, unless the source is growing. */
    const double length = (double)chunk_length(&wanted, 0);
    const bool lingers = source->growing || length < task->chunk_samples / 2;
    const double room = lingers ? fmin(2 * length, task->chunk_samples / 4) : 0;
    chunk_cache_cover(&slot->levels, plan, source, &wanted, (int64_t)room);
    const audio_chunk *chunk = &slot->levels.chunk;
    schedule_runs(plan, stretch, chunk, slot->runs);
    cqt_audio audio;
    return read_due(slot, source, &audio, error) &&
           slot->worker->backend->pool(slot->worker, batch, chunk, audio, slot->runs, error);
}

static bool paint_piece(const engine_task *base, worker_slot *slot, size_t piece,
                        cqt_error *error) {
    const paint_task *task = (const paint_task *)base;
    const compute_backend *backend = slot->worker->backend;
    column_batch batch = task->whole;
    batch.first = piece * task->piece_columns;
    batch.count = smaller_size(task->piece_columns, batch.count - batch.first);

    const double width = task->grid->samples_per_column, count = (double)batch.count;
    const double origin =
        task->grid->origin_sample + (double)(task->first_column + (int64_t)batch.first) * width;
    const double reach = (double)cqt_plan_reach_samples(slot->worker->plan);
    const double edge = ((double)task->source->samples - origin) / width;
    const double sounding = task->source->growing ? fmax(fmin(floor(edge) + 1, count), 0) : count;
    const double end = fmin(sounding, edge + reach / width);
    batch.sounding = (size_t)sounding;

    column_stretch stretch = {task->source,
                              origin,
                              width,
                              .to = fmax((-reach - origin) / width, 0),
                              .band_starts = task->band_starts,
                              .skipped = batch.first};
    const double stretches = ceil((end - stretch.to) * width / task->chunk_samples);
    const double length = (end - stretch.to) / stretches;
    bool ok = backend->clear(slot->worker, &batch, error);
    for (int64_t left = (int64_t)stretches; ok && left > 0; left--) {
        stretch.last = left == 1;
        stretch.from = stretch.to;
        stretch.to = stretch.last ? end : stretch.from + length;
        ok = pool_stretch(task, &stretch, &batch, slot, error);
    }
    if (ok && backend->draw(slot->worker, &batch, error)) {
        return true;
    }
    slot->levels = (chunk_cache){0};
    return false;
}

static int64_t columns_before(const cqt_grid *grid, double sample) {
    const double columns = floor((sample - grid->origin_sample) / grid->samples_per_column);
    return (int64_t)fmin(fmax(columns, -0x1p61), 0x1p61);
}

/** Decides what is copied from an earlier patch, and what is left for each band to make. */
static void find_needs(const cqt_engine *engine, paint_task *task) {
    const cqt_plan *plan = engine->plan;
    const recent_patch *earlier = recent_find(
        &engine->recent, &(recent_patch){NULL, *task->source, *task->grid, task->first_column});
    const int64_t shift = earlier ? task->first_column - earlier->first_column : 0;
    task->whole.earlier = earlier ? earlier->patch : NULL;
    task->whole.earlier_column = (size_t)shift;
    double reach = 0;
    for (size_t i = plan->band_count; i-- > 0;) {
        reach = fmax(reach, schedule_reach(plan, &plan->bands[i]));
        task->band_starts[i] = 0;
        if (earlier) {
            const int64_t settled =
                columns_before(task->grid, (double)earlier->source.samples - reach);
            task->band_starts[i] = (int)clamp_index(settled - task->first_column, 0,
                                                    (int64_t)earlier->patch->columns - shift);
        }
    }
    rows_find_needs(plan, task->rows, task->grid->rows, task->band_starts);
}

/** Sizes the pieces so that no buffer outgrows the back end's limits, and paints them. */
static bool paint_all(cqt_engine *engine, paint_task *task, cqt_error *error) {
    const cqt_plan *plan = engine->plan;
    const backend_limits *limits = &engine->limits;
    const size_t columns = task->whole.count;
    const double width = task->grid->samples_per_column, floats = (double)limits->buffer_floats;
    double values_per_column = 0, flop_per_column = 0;
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        const double values = ceil(width / schedule_spacing(plan, band)) * (double)band->bins;
        values_per_column += values;
        flop_per_column += values * 4 * plan->groups[band->first_group].taps;
    }
    task->chunk_samples = (double)limits->chunk_samples;
    if (limits->keeps_frames) {
        task->chunk_samples = fmin(task->chunk_samples, width * floats / 2 / values_per_column);
    }
    const size_t limit = (size_t)fmin(task->chunk_samples / width,
                                      floats / (double)pool_floats(plan, task->whole.sharpen));
    find_needs(engine, task);
    const double flop = task->whole.earlier ? 0 : (double)columns * flop_per_column;
    task->task.threads = engine_threads(flop, limits->painters);
    task->piece_columns = engine_piece_size(columns, limit, task->task.threads);
    task->task.pieces = (columns + task->piece_columns - 1) / task->piece_columns;

    task->whole.patch = patch_create(columns, task->grid->rows, error);
    if (task->whole.patch && engine->backend->hold(engine->device, task->whole.patch, error) &&
        engine_run(engine, &task->task, error)) {
        return true;
    }
    cqt_patch_destroy(task->whole.patch);
    task->whole.patch = NULL;
    return false;
}

static bool check_request(const cqt_source *source, const cqt_grid *grid, int64_t first_column,
                          size_t columns, cqt_error *error) {
    if (!source || !source->read || source->samples < 0 || !grid) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "painting needs a source and a grid");
    }
    if (!columns || !grid->rows || grid->rows > CQT_MAX_ROWS ||
        (double)columns * (double)grid->rows > MAX_PATCH_PIXELS) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "a patch has 1 to %d rows and at most 2^28 pixels, not %zu by %zu",
                        CQT_MAX_ROWS, columns, grid->rows);
    }
    if (!(grid->low_hz >= 1e-9 && grid->high_hz > grid->low_hz && grid->high_hz <= 1e12)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "a picture cannot span %g to %g Hz",
                        grid->low_hz, grid->high_hz);
    }
    const double span = (fabs((double)first_column) + (double)columns) * grid->samples_per_column;
    if (!(grid->samples_per_column >= 1.0 / 256 &&
          fabs(grid->origin_sample) + span <= MAX_SAMPLE)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "columns must be 1/256 sample or wider, and lie within 2^44 samples");
    }
    return true;
}

cqt_patch *cqt_paint(cqt_engine *engine, const cqt_source *source, const cqt_grid *grid,
                     int64_t first_column, size_t columns, cqt_error *error) {
    if (!engine) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "painting needs an engine");
        return NULL;
    }
    if (!check_request(source, grid, first_column, columns, error)) {
        return NULL;
    }
    paint_task task = {{.run = paint_piece},
                       source,
                       grid,
                       first_column,
                       .whole = {.count = columns, .sharpen = grid->sharpen},
                       .rows = calloc(grid->rows, sizeof(row_bins)),
                       .band_starts = calloc(engine->plan->band_count, sizeof(int))};
    if (task.rows && task.band_starts) {
        rows_map(engine->plan, grid, task.rows, &task.whole);
        engine_follow_device(engine);
        cqt_error failure;
        while (!paint_all(engine, &task, &failure) && engine_recover(engine, &failure, error)) {
        }
    } else {
        cqt_out_of_memory(error);
    }
    if (task.whole.patch && first_column + (int64_t)columns >
                                cqt_settled_columns(engine->plan, grid, source->samples)) {
        recent_add(&engine->recent,
                   &(recent_patch){task.whole.patch, *source, *grid, first_column});
    }
    free(task.rows);
    free(task.band_starts);
    return task.whole.patch;
}

int64_t cqt_settled_columns(const cqt_plan *plan, const cqt_grid *grid, int64_t samples) {
    if (!plan || !grid) {
        return 0;
    }
    double reach = 0;
    for (size_t i = 0; i < plan->band_count; i++) {
        reach = fmax(reach, schedule_reach(plan, &plan->bands[i]));
    }
    return columns_before(grid, (double)samples - reach);
}
