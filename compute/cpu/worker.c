/** The CPU back end: a worker is one thread's buffers. */
#include "compute/device.h"
#include "compute/engine/backend.h"
#include "compute/engine/patch.h"
#include "compute/memory.h"

#include <stdlib.h>
#include <string.h>

/** Frames made at a time where a further step follows, so that they are still in the cache. */
enum { BLOCK_FRAMES = 96 };

typedef struct {
    compute_worker base;
    const cpu_routines *routines;
    float_buffer levels, frames, pools;
} cpu_worker;

void cpu_supported_routines(const cpu_routines *list[static 4]) {
    extern const cpu_routines routines_baseline;
#ifdef __x86_64__
    extern const cpu_routines routines_avx512, routines_avx2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl")) {
        *list++ = &routines_avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        *list++ = &routines_avx2;
    }
#endif
    *list++ = &routines_baseline;
    *list = NULL;
}

static backend_limits limits(const cqt_device *device, const cqt_plan *plan) {
    /* Small chunks stay in the cache, but each decimates its margins over again. */
    const double reach = (double)cqt_plan_reach_samples(plan);
    const double samples = fmin(fmax(9 * reach, 0x1p18), 0x1p21);
    const double worker_bytes = 3 * sizeof(float) * (samples + 2 * reach);
    const size_t threads = (size_t)fmax(fmin(0x1p27 / worker_bytes, device->options.threads), 1);
    return (backend_limits){threads,         threads, (size_t)samples,
                            (size_t)1 << 20, false,   device->routines->lanes};
}

static compute_worker *create(cqt_device *device, const cqt_plan *plan, cqt_error *error) {
    cpu_worker *worker = malloc(sizeof *worker);
    if (!worker) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *worker = (cpu_worker){{&cpu_backend, plan}, .routines = device->routines};
    return &worker->base;
}

static void destroy(compute_worker *base) {
    cpu_worker *worker = (cpu_worker *)base;
    free(worker->levels.data);
    free(worker->frames.data);
    free(worker->pools.data);
    free(worker);
}

/** Makes what it can of the deeper levels, of which `made` samples are made beyond those that were
 *  not due. Until the `last` call it makes only whole runs. */
static void decimate_levels(const cpu_worker *worker, const audio_chunk *chunk, size_t *made,
                            bool last, upcoming_audio *upcoming) {
    const cqt_plan *plan = worker->base.plan;
    for (int level = 1; level < plan->levels; level++) {
        const int64_t known = chunk->levels[level - 1].due_first + (int64_t)made[level - 1];
        const int64_t possible =
            (known - plan->half_band_taps) / 2 - 1 - chunk->levels[level].due_first;
        const size_t due = chunk_due(chunk, level);
        const size_t end = last ? due
                                : (size_t)clamp_index(possible, 0, (int64_t)due) /
                                      DECIMATE_SAMPLES * DECIMATE_SAMPLES;
        if (end > made[level]) {
            worker->routines->decimate(
                plan, worker->levels.data + chunk_due_centre(chunk, level) + 2 * made[level],
                end - made[level],
                worker->levels.data + chunk_due_index(chunk, level) + made[level], upcoming);
            made[level] = end;
        } else if (!last) {
            return;
        }
    }
}

/** Goes through the audio a little at a time, so that each level reads the last from the cache. */
static bool make_levels(cpu_worker *worker, const audio_chunk *chunk, cqt_audio audio,
                        cqt_error *error) {
    if (!float_buffer_reserve(&worker->levels, chunk->floats, error)) {
        return false;
    }
    float *levels = worker->levels.data;
    const size_t start = (size_t)chunk_index(chunk, 0, audio.first), end = start + audio.count;
    const size_t due = (size_t)chunk_due_index(chunk, 0), step = (size_t)2 * DECIMATE_SAMPLES;
    upcoming_audio upcoming = {audio.samples, 0, audio.count};
    size_t made[MAX_LEVELS] = {start - due};
    memset(levels + due, 0, made[0] * sizeof(float));
    for (size_t done = 0; done < audio.count; done += step) {
        const size_t count = smaller_size(step, audio.count - done);
        worker->routines->clean(audio.samples + done, count, levels + start + done);
        made[0] += count;
        upcoming.next = upcoming.next < done + step ? done + 2 * step : upcoming.next;
        decimate_levels(worker, chunk, made, false, &upcoming);
    }
    memset(levels + end, 0, (due + chunk_due(chunk, 0) - end) * sizeof(float));
    decimate_levels(worker, chunk, made, true, &upcoming);
    return true;
}

/** A band's frames and, `next` floats further on unless that is 0, the same a sample later. */
static void make_band(const cpu_worker *worker, const bin_band *band, frame_run run, bool delay,
                      frame_sink sink, size_t next) {
    worker->routines->frames(worker->base.plan, band, worker->levels.data, run, delay, sink);
    if (next) {
        sink.values += next;
        worker->routines->frames(worker->base.plan, band, worker->levels.data, run_successors(run),
                                 delay, sink);
    }
}

/** Some of a batch's frames, in every band. */
static void make_frames(const cpu_worker *worker, const frame_batch *batch, size_t skipped,
                        size_t count, frame_sink sink, size_t next) {
    const cqt_plan *plan = worker->base.plan;
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        const frame_run run =
            chunk_frames(&batch->chunk, plan, band->level, batch->first + (int64_t)skipped, count);
        make_band(worker, band, run, true, sink, next);
        sink.values += band->bins * (sink.complex_values ? 2 : 1);
    }
}

/** All of a batch's frames: in blocks on the levels that have them, else one by one. */
static bool transform_plain(cpu_worker *worker, const frame_batch *batch, cqt_error *error) {
    const cqt_plan *plan = worker->base.plan;
    if (!float_buffer_reserve(&worker->frames,
                              block_scratch_floats(worker->routines, batch->blocks), error)) {
        return false;
    }
    const size_t floats = output_floats(batch->output);
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        const block_level *level = &batch->blocks->levels[band->level];
        const frame_run run =
            chunk_frames(&batch->chunk, plan, band->level, batch->first, batch->count);
        const frame_sink sink = {batch->out + band->first_bin * floats, plan->params.bins * floats,
                                 batch->output == CQT_COMPLEX};
        if (!level->bins) {
            make_band(worker, band, run, true, sink, 0);
        } else if (band->first_bin == level->first_bin) {
            worker->routines->block_frames(batch->blocks, level,
                                           worker->levels.data + (run.first >> POSITION_BITS),
                                           batch->first, batch->count, worker->frames.data, sink);
        }
    }
    return true;
}

static bool transform_sharpened(cpu_worker *worker, const frame_batch *batch, cqt_error *error) {
    const size_t bins = worker->base.plan->params.bins, stride = 2 * bins;
    const size_t block = BLOCK_FRAMES * stride, scratch_floats = 2 * (bins + 2);
    if (!float_buffer_reserve(&worker->frames, 2 * block + scratch_floats, error)) {
        return false;
    }
    float *frames = worker->frames.data, *next = frames + block, *scratch = next + block;
    memset(scratch, 0, scratch_floats * sizeof(float));
    for (size_t done = 0; done < batch->count; done += BLOCK_FRAMES) {
        const size_t count = smaller_size(BLOCK_FRAMES, batch->count - done);
        make_frames(worker, batch, done, count, (frame_sink){frames, stride, true}, block);
        for (size_t i = 0; i < count; i++) {
            worker->routines->sharpen(worker->base.plan, frames + i * stride, next + i * stride,
                                      scratch, batch->out + (done + i) * bins);
        }
    }
    return true;
}

static bool transform(compute_worker *base, const frame_batch *batch, cqt_error *error) {
    cpu_worker *worker = (cpu_worker *)base;
    if (!make_levels(worker, &batch->chunk, batch->audio, error)) {
        return false;
    }
    return batch->output == CQT_SHARPENED ? transform_sharpened(worker, batch, error)
                                          : transform_plain(worker, batch, error);
}

static bool hold(cqt_device *device, cqt_patch *patch, cqt_error *error) {
    patch->device = device;
    patch->values = reallocarray(NULL, patch->columns * patch->rows, sizeof(float));
    return patch->values || cqt_out_of_memory(error);
}

static bool clear(compute_worker *base, const column_batch *batch, cqt_error *error) {
    cpu_worker *worker = (cpu_worker *)base;
    const size_t floats = batch->count * pool_floats(base->plan, batch->sharpen);
    if (!float_buffer_reserve(&worker->pools, floats, error) ||
        !float_buffer_reserve(&worker->frames, (size_t)4 * BLOCK_FRAMES * BAND_BINS, error)) {
        return false;
    }
    memset(worker->pools.data, 0, floats * sizeof(float));
    return true;
}

/** Makes at most BLOCK_FRAMES complex frames of a band, for pool_frame. */
static void make_block(const cpu_worker *worker, const column_batch *batch, const bin_band *band,
                       frame_run run) {
    const frame_sink sink = {worker->frames.data, (size_t)2 * BAND_BINS, true};
    make_band(worker, band, run, false, sink, batch->sharpen ? BLOCK_FRAMES * sink.stride : 0);
}

/** Adds the band's bins `low` up to `high` of one frame of the block to a column. */
static void pool_frame(const cpu_worker *worker, const column_batch *batch, const bin_band *band,
                       int64_t frame, size_t low, size_t high, int64_t column) {
    const cqt_plan *plan = worker->base.plan;
    const float *values = worker->frames.data + 2 * ((size_t)frame * BAND_BINS + low);
    worker->routines->pool(plan, band->first_bin + low, high - low, values,
                           batch->sharpen ? values + (size_t)2 * BLOCK_FRAMES * BAND_BINS : NULL,
                           worker->pools.data + (size_t)column * pool_floats(plan, batch->sharpen));
}

/** Fills each bin's columns past its last complete frame with its newest held one. Both counts
 *  rise with the bin, so `band` needs only some of the frames, and neighbours that agree go
 *  together. */
static void pool_held(const cpu_worker *worker, const column_batch *batch, const bin_band *band,
                      const column_run *run, const int64_t *complete, const int64_t *held) {
    const int64_t oldest = held[0] - 1;
    make_block(worker, batch, band,
               (frame_run){run->held.first + oldest * run->held.step, run->held.step,
                           held[band->bins - 1] - oldest});
    const int64_t sounding = (int64_t)batch->sounding;
    for (int64_t column = clamp_index((complete[0] + run->skipped) / run->per_column, 0, sounding);
         column < sounding; column++) {
        const int64_t column_end = (column + 1) * run->per_column - run->skipped;
        for (size_t low = 0, high = 0; low < band->bins && complete[low] < column_end; low = high) {
            while (high < band->bins && held[high] == held[low] && complete[high] < column_end) {
                high++;
            }
            pool_frame(worker, batch, band, held[low] - 1 - oldest, low, high, column);
        }
    }
}

static void pool_band(const cpu_worker *worker, const column_batch *batch, const bin_band *band,
                      const column_run *run) {
    const cqt_plan *plan = worker->base.plan;
    const float *halves = plan->traits + TRAIT_HALF * plan->params.bins + band->first_bin;
    int64_t complete[BAND_BINS] = {0}, held[BAND_BINS] = {0};
    for (size_t i = 0; i < band->bins; i++) {
        complete[i] = count_complete(run, halves[i]);
        held[i] = count_held(run, halves[i]);
    }
    size_t low = 0;
    for (int64_t done = 0; done < run->frames.count; done += BLOCK_FRAMES) {
        const frame_run block = {run->frames.first + done * run->frames.step, run->frames.step,
                                 clamp_index(run->frames.count - done, 0, BLOCK_FRAMES)};
        make_block(worker, batch, band, block);
        for (int64_t i = 0; i < block.count; i++) {
            while (low < band->bins && complete[low] <= done + i) {
                low++;
            }
            pool_frame(worker, batch, band, i, low, band->bins,
                       (run->skipped + done + i) / run->per_column);
        }
    }
    bin_band part = {band->level, band->first_bin, .groups = 1, .margin = band->margin};
    for (size_t i = 0; run->held.count && i < band->groups; i++, part.first_bin += part.bins) {
        part.first_group = band->first_group + i;
        part.bins = (size_t)plan->groups[part.first_group].bins;
        const size_t skipped = part.first_bin - band->first_bin;
        pool_held(worker, batch, &part, run, complete + skipped, held + skipped);
    }
}

static bool pool(compute_worker *base, const column_batch *batch, const audio_chunk *chunk,
                 cqt_audio audio, const column_run *runs, cqt_error *error) {
    cpu_worker *worker = (cpu_worker *)base;
    if (!make_levels(worker, chunk, audio, error)) {
        return false;
    }
    for (size_t i = 0; i < base->plan->band_count; i++) {
        pool_band(worker, batch, &base->plan->bands[i], &runs[i]);
    }
    return true;
}

/** Most bins have no line, so it is quicker to go by bins than by rows. */
static void draw_lines(const column_batch *batch, const float *pooled, int bins, int rows,
                       float *out) {
    const row_bins *map = batch->rows;
    const float height = batch->row_height, per_bin = 1 / height;
    for (int row = 0; row < rows; row++) {
        out[row] = haze_pixel(pooled, bins, map[row].place);
    }
    for (const float *bin = pooled + map->low; bin < pooled + map[rows - 1].high; bin++) {
        if (bin[POOL_LINE * bins] > SILENCE_DB) {
            const float reach = line_reach(bin, bins, height, batch->hair_bins);
            const float middle = (bin[POOL_OFFSET * bins] - map->place) * per_bin;
            const float half = reach * per_bin + 1;
            const int end = (int)lesser(greater(middle + half + 1, 0), (float)rows);
            for (int row = (int)lesser(greater(middle - half + 1, 0), (float)rows); row < end;
                 row++) {
                out[row] = greater(out[row], line_pixel(bin, bins, reach, map[row].place, height));
            }
        }
    }
}

static void draw_column(const cpu_worker *worker, const column_batch *batch, size_t column) {
    const cqt_plan *plan = worker->base.plan;
    const size_t rows = batch->patch->rows, in_patch = batch->first + column;
    float *pooled = worker->pools.data + column * pool_floats(plan, batch->sharpen);
    float *out = batch->patch->values + in_patch * rows;
    worker->routines->finish(plan, batch->sharpen, pooled);
    /* Higher rows settle sooner, so those that are copied are all at the top. */
    size_t row = 0;
    while (row < rows && batch->rows[row].copied <= (int)in_patch) {
        row++;
    }
    if (batch->sharpen && row) {
        draw_lines(batch, pooled, (int)plan->params.bins, (int)row, out);
    } else {
        for (size_t i = 0; i < row; i++) {
            out[i] = plain_pixel(pooled, batch->rows[i]);
        }
    }
    if (row < rows) {
        memcpy(out + row, batch->earlier->values + (batch->earlier_column + in_patch) * rows + row,
               (rows - row) * sizeof *out);
    }
}

static bool draw(compute_worker *base, const column_batch *batch, cqt_error *error) {
    (void)error;
    for (size_t column = 0; column < batch->count; column++) {
        draw_column((const cpu_worker *)base, batch, column);
    }
    return true;
}

const compute_backend cpu_backend = {limits, create, destroy, NULL, transform,
                                     hold,   clear,  pool,    draw};
