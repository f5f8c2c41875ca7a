/** The OpenCL back end, as the engine calls it. */
#include "compute/device.h"
#include "compute/engine/patch.h"
#include "compute/memory.h"
#include "compute/opencl/worker.h"

#include <string.h>

enum {
    /** The driver's own copying is as quick for less. */
    LEAST_STAGED_FLOATS = 1 << 18,
    /** One core copies at a fraction of the speed of a GPU's bus. */
    MOST_STAGING_WORKERS = 8,
    MOST_BUFFER_FLOATS = 1 << 23,
};

static backend_limits limits(const cqt_device *device, const cqt_plan *plan) {
    const opencl_context *context = device->opencl;
    const size_t floats = smaller_size(context->buffer_floats / 4, MOST_BUFFER_FLOATS);
    /* On a GPU one worker uploads, one computes and one downloads. A patch is one buffer, which
     * only one queue may write at a time. */
    const bool overlap = !context->is_cpu && plan->kernel_floats <= floats;
    return (backend_limits){overlap ? 3 : 1, 1, smaller_size(floats, 3 << 19), floats, true, 0};
}

static compute_worker *create(cqt_device *device, const cqt_plan *plan, cqt_error *error) {
    opencl_worker *worker = worker_create(device->opencl, plan, NULL, error);
    if (!worker) {
        return NULL;
    }
    worker->device = device;
    return &worker->base;
}

static void destroy(compute_worker *worker) {
    worker_destroy((opencl_worker *)worker);
}

/** After a failure, nothing in the queue may go on using the caller's memory. */
static bool conclude(const opencl_worker *worker, bool ok, cqt_error *error) {
    if (!ok) {
        clFinish(worker->queue);
    }
    return ok || opencl_explain(worker->context, error);
}

/** How many of these floats should pass through pinned memory: all or none. */
static size_t count_staged(opencl_context *context, const float *floats, size_t count) {
    return context->has_own_memory && count >= LEAST_STAGED_FLOATS &&
                   !opencl_is_pinned(context, floats)
               ? count
               : 0;
}

static size_t result_floats(const cqt_plan *plan, const frame_batch *batch) {
    return batch->count * plan->params.bins * output_floats(batch->output);
}

static size_t transform_workers(const cqt_device *device, const cqt_plan *plan,
                                const frame_batch *whole) {
    const backend_limits usual = limits(device, plan);
    const size_t samples =
        smaller_size(whole->audio.count, whole->count * plan->params.hop_samples);
    const size_t staged = count_staged(device->opencl, whole->audio.samples, samples) +
                          count_staged(device->opencl, whole->out, result_floats(plan, whole));
    /* A worker takes time to set up, and memory that only a large GPU can spare. */
    const size_t useful = smaller_size(
        smaller_size(staged / usual.chunk_samples, device->options.threads), MOST_STAGING_WORKERS);
    const bool roomy = usual.workers > 1 && usual.buffer_floats == MOST_BUFFER_FLOATS;
    return roomy && useful > usual.workers ? useful : usual.workers;
}

/** NULL if none is needed or none can be had, which only makes the transfers slower. */
static float *reserve_staging(opencl_worker *worker, size_t floats) {
    if (floats > worker->staging_floats) {
        cqt_pinned_destroy(worker->staging);
        worker->staging_floats = floats + floats / 8;
        worker->staging = cqt_pinned_create(worker->device, worker->staging_floats, NULL);
    }
    return floats ? cqt_pinned_floats(worker->staging) : NULL;
}

/** A driver copies ordinary memory on one thread at a time, so each worker does its own copying. */
static bool transform(compute_worker *base, const frame_batch *batch, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    opencl_context *context = worker->device->opencl;
    const size_t floats = result_floats(base->plan, batch);
    const size_t staged_in = count_staged(context, batch->audio.samples, batch->audio.count);
    const size_t staged_out = count_staged(context, batch->out, floats);
    float *staging = reserve_staging(worker, staged_in + staged_out);
    frame_batch sent = *batch;
    if (staging && staged_in) {
        sent.audio.samples = memcpy(staging, batch->audio.samples, staged_in * sizeof(float));
    }
    if (staging && staged_out) {
        sent.out = staging + staged_in;
    }
    const bool ok =
        worker_transform(worker, &sent, error) &&
        OPENCL_TRY(error, clEnqueueReadBuffer, worker->queue, worker->buffers[BUFFER_RESULT],
                   CL_TRUE, 0, floats * sizeof(float), sent.out, 0, NULL, NULL);
    if (ok && sent.out != batch->out) {
        memcpy(batch->out, sent.out, floats * sizeof(float));
    }
    return conclude(worker, ok, error);
}

static bool hold(cqt_device *device, cqt_patch *patch, cqt_error *error) {
    patch->device = device;
    patch->buffer =
        opencl_buffer(device->opencl, patch->columns * patch->rows * sizeof(float), NULL, error);
    return patch->buffer || opencl_explain(device->opencl, error);
}

static bool clear(compute_worker *base, const column_batch *batch, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    const size_t bytes = batch->count * pool_floats(base->plan, batch->sharpen) * sizeof(float);
    const size_t map_bytes = batch->patch->rows * sizeof(row_bins);
    const bool ok =
        worker_reserve(worker, BUFFER_POOLS, bytes, error) &&
        worker_write(worker, BUFFER_ROWS, batch->rows, map_bytes, error) &&
        OPENCL_TRY(error, clEnqueueFillBuffer, worker->queue, worker->buffers[BUFFER_POOLS],
                   &(float){0}, sizeof(float), 0, bytes, 0, NULL, NULL);
    return conclude(worker, ok, error);
}

/** Lists every band's jobs. Returns how many complex values they make. */
static size_t add_jobs(opencl_worker *worker, const column_batch *batch, const column_run *runs) {
    const cqt_plan *plan = worker->base.plan;
    int values = 0;
    worker_forget_jobs(worker);
    for (size_t i = 0; i < plan->band_count; i++) {
        const bin_band *band = &plan->bands[i];
        const int bins = (int)band->bins, first_bin = (int)band->first_bin;
        const int next = (int)(runs[i].frames.count + runs[i].held.count) * bins;
        worker->pool_jobs[i] =
            (pool_job){runs[i], first_bin, bins, values, batch->sharpen ? next : 0};
        const frame_run parts[JOBS_PER_BAND] = {runs[i].frames, runs[i].held,
                                                run_successors(runs[i].frames),
                                                run_successors(runs[i].held)};
        for (size_t part = 0; part < (batch->sharpen ? JOBS_PER_BAND : JOBS_PER_BAND / 2); part++) {
            worker_add_job(
                worker, band,
                (frames_job){parts[part], .out = 2 * (values - first_bin), .stride = 2 * bins});
            values += (int)parts[part].count * bins;
        }
    }
    return (size_t)values;
}

static bool pool(compute_worker *base, const column_batch *batch, const audio_chunk *chunk,
                 cqt_audio audio, const column_run *runs, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    const cqt_plan *plan = base->plan;
    const size_t values = add_jobs(worker, batch, runs);
    const bool ok =
        worker_reserve(worker, BUFFER_VALUES, 2 * values * sizeof(float), error) &&
        worker_write(worker, BUFFER_POOL_JOBS, worker->pool_jobs,
                     plan->band_count * sizeof(pool_job), error) &&
        worker_upload(worker, chunk, audio, true, error) &&
        worker_make_frames(worker, chunk, audio, true, BUFFER_VALUES, error) &&
        worker_launch(worker, KERNEL_POOL,
                      batch->sounding * worker_items(worker, BAND_BINS, LONE_BINS),
                      plan->band_count,
                      ARGUMENTS(BUFFER(worker, BUFFER_VALUES), BUFFER(worker, BUFFER_POOL_JOBS),
                                INT(batch->sounding), BUFFER(worker, BUFFER_TRAITS),
                                INT(plan->params.bins), FLOAT(plan_bins_per_neper(plan)),
                                BUFFER(worker, BUFFER_POOLS), INT(pool_rows(batch->sharpen))),
                      error) &&
        OPENCL_TRY(error, clFlush, worker->queue);
    return conclude(worker, ok, error);
}

static bool draw(compute_worker *base, const column_batch *batch, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    const size_t bins = base->plan->params.bins, height = batch->patch->rows;
    const kernel_argument patch = {&batch->patch->buffer, sizeof(cl_mem)};
    const kernel_argument earlier = {batch->earlier ? &batch->earlier->buffer : patch.value,
                                     patch.size};
    const bool ok =
        worker_launch(worker, KERNEL_FINISH, batch->count * bins, 1,
                      ARGUMENTS(BUFFER(worker, BUFFER_POOLS), INT(pool_rows(batch->sharpen)),
                                INT(bins), INT(batch->count)),
                      error) &&
        worker_launch(worker, KERNEL_DRAW, batch->count * height, 1,
                      ARGUMENTS(BUFFER(worker, BUFFER_POOLS), INT(pool_rows(batch->sharpen)),
                                INT(bins), INT(batch->count), BUFFER(worker, BUFFER_ROWS),
                                INT(height), FLOAT(batch->row_height), FLOAT(batch->hair_bins),
                                patch, INT(batch->first), earlier, INT(batch->earlier_column)),
                      error) &&
        OPENCL_TRY(error, clFinish, worker->queue);
    return conclude(worker, ok, error);
}

const compute_backend opencl_backend = {limits, create, destroy, transform_workers, transform, hold,
                                        clear,  pool,   draw};
