/** Columns of a picture, from audio of any length. */
#include "compute/engine/engine.h"
#include "compute/engine/patch.h"
#include "compute/engine/schedule.h"

#include <stdlib.h>

_Static_assert((int)SILENCE_DB == (int)CQT_SILENCE_DB, "kernels and callers agree on silence");

static const double MAX_SAMPLE = 0x1p44, MAX_PATCH_PIXELS = 0x1p28, HAIR_CENTS = 1.25;

typedef struct {
    engine_task task;
    const cqt_source *source;
    const cqt_grid *grid;
    int64_t first_column;
    column_batch whole;
    size_t piece_columns;
    double chunk_samples;
} paint_task;

static double bin_at(const cqt_plan *plan, double hz) {
    return plan->params.bins_per_octave * log2(hz / plan->params.fmin_hz);
}

/** The bins from `low` to `high`. One on the line between two rows counts for both. */
static row_bins bins_between(const cqt_plan *plan, double low, double high, double place) {
    const double bins = (double)plan->params.bins, tie = 1e-6;
    return (row_bins){(int)fmin(fmax(ceil(low - tie), 0), bins),
                      (int)fmin(fmax(floor(high + tie) + 1, 0), bins), (float)place};
}

static row_bins map_row(const cqt_plan *plan, const column_batch *batch, double centre,
                        double height) {
    if (batch->sharpen) {
        const double reach = 1 + fmax(MAX_LINE_HALF_BINS, batch->hair_bins) + 1.5 * height;
        return bins_between(plan, centre - reach, centre + reach, centre);
    }
    const row_bins under = bins_between(plan, centre - height / 2, centre + height / 2, 0);
    const double top = (double)plan->params.bins - 1;
    if (under.low < under.high || centre < -0.5 || centre > top + 0.5) {
        return under;
    }
    const double inside = fmin(fmax(centre, 0), top);
    return (row_bins){(int)inside, (int)inside + 1, (float)(inside - floor(inside))};
}

static bool pool_stretch(const column_stretch *stretch, const column_batch *batch,
                         engine_seat *seat, cqt_error *error) {
    const cqt_source *source = stretch->source;
    const audio_chunk chunk = schedule_stretch(seat->worker->plan, stretch, seat->runs);
    const int64_t first = clamp_index(chunk.levels[0].first, 0, source->samples);
    const size_t count = (size_t)(clamp_index(chunk.levels[0].end, first, source->samples) - first);
    if (!count) {
        return true;
    }
    return float_buffer_reserve(&seat->audio, count, error) &&
           source->read(source->context, first, count, seat->audio.data, error) &&
           seat->worker->backend->pool(seat->worker, batch, &chunk,
                                       (cqt_audio){seat->audio.data, count, first}, seat->runs,
                                       error);
}

static bool paint_piece(const engine_task *base, engine_seat *seat, size_t piece,
                        cqt_error *error) {
    const paint_task *task = (const paint_task *)base;
    const compute_backend *backend = seat->worker->backend;
    column_batch batch = task->whole;
    batch.first = piece * task->piece_columns;
    batch.count = smaller_size(task->piece_columns, batch.count - batch.first);

    const double width = task->grid->samples_per_column, count = (double)batch.count;
    const double origin =
        task->grid->origin_sample + (double)(task->first_column + (int64_t)batch.first) * width;
    const double reach = (double)cqt_plan_reach_samples(seat->worker->plan);
    const double edge = ((double)task->source->samples - origin) / width;
    const double sounding = task->source->growing ? fmax(fmin(floor(edge) + 1, count), 0) : count;
    const double end = fmin(sounding, edge + reach / width);
    batch.sounding = (size_t)sounding;

    column_stretch stretch = {task->source, origin, width,
                              .to = fmax((-reach - origin) / width, 0)};
    const double stretches = ceil((end - stretch.to) * width / task->chunk_samples);
    const double length = (end - stretch.to) / stretches;
    bool ok = backend->clear(seat->worker, &batch, error);
    for (int64_t left = (int64_t)stretches; ok && left > 0; left--) {
        stretch.last = left == 1;
        stretch.from = stretch.to;
        stretch.to = stretch.last ? end : stretch.from + length;
        ok = pool_stretch(&stretch, &batch, seat, error);
    }
    return ok && backend->draw(seat->worker, &batch, error);
}

/** Sizes the pieces so that no buffer outgrows the back end's appetite, and paints them. */
static bool paint_all(cqt_engine *engine, paint_task *task, cqt_error *error) {
    const cqt_plan *plan = engine->plan;
    const backend_appetite *appetite = &engine->appetite;
    const size_t columns = task->whole.count, run_frames = appetite->buffer_floats / BAND_BINS / 2;
    const double width = task->grid->samples_per_column;
    const double spacing = schedule_spacing(plan, &plan->bands[plan->band_count - 1]);
    task->chunk_samples = fmin((double)appetite->chunk_samples, (double)run_frames * spacing / 2);

    const size_t pools = appetite->buffer_floats / pool_floats(plan, task->whole.sharpen);
    const size_t limit =
        (size_t)fmin(task->chunk_samples / width, (double)smaller_size(pools, run_frames));
    const double flop = (double)columns * fmax(width / spacing / 4, 1) * cqt_plan_flop(plan, 0);
    task->task.threads = engine_threads(flop / 4, appetite->painters);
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
    row_bins *rows = calloc(grid->rows, sizeof *rows);
    if (!rows) {
        out_of_memory(error);
        return NULL;
    }
    const cqt_plan *plan = engine->plan;
    const double bottom = bin_at(plan, grid->low_hz);
    const double height = (bin_at(plan, grid->high_hz) - bottom) / (double)grid->rows;
    const double hair_bins = HAIR_CENTS * plan->params.bins_per_octave / 1200;
    paint_task task = {{.run = paint_piece},
                       source,
                       grid,
                       first_column,
                       .whole = {.count = columns,
                                 .rows = rows,
                                 .sharpen = grid->sharpen,
                                 .row_height = (float)height,
                                 .hair_bins = (float)hair_bins}};
    for (size_t row = 0; row < grid->rows; row++) {
        rows[row] = map_row(plan, &task.whole, bottom + ((double)row + 0.5) * height, height);
    }
    cqt_error failure;
    while (!paint_all(engine, &task, &failure) && engine_recover(engine, &failure, error)) {
    }
    free(rows);
    return task.whole.patch;
}

int64_t cqt_settled_columns(const cqt_plan *plan, const cqt_grid *grid, int64_t samples) {
    const double settled = (double)samples - (double)cqt_plan_reach_samples(plan);
    const double columns = floor((settled - grid->origin_sample) / grid->samples_per_column);
    return (int64_t)fmin(fmax(columns, -0x1p62), 0x1p62);
}
