/** The OpenCL back end, as the engine calls it. */
#include "compute/device.h"
#include "compute/engine/patch.h"
#include "compute/memory.h"
#include "compute/opencl/worker.h"

static backend_limits limits(const cqt_device *device, const cqt_plan *plan) {
    const opencl_context *context = device->opencl;
    const size_t floats = smaller_size(context->buffer_floats / 4, (size_t)1 << 23);
    /* On a GPU one worker uploads, one computes and one downloads. A patch is one buffer, which
     * only one queue may write at a time. */
    const bool overlap = !context->is_cpu && plan->kernel_floats <= floats;
    return (backend_limits){overlap ? 3 : 1, 1, smaller_size(floats, 3 << 19), floats, true, 0};
}

static compute_worker *create(cqt_device *device, const cqt_plan *plan, cqt_error *error) {
    opencl_worker *worker = worker_create(device->opencl, plan, NULL, error);
    return worker ? &worker->base : NULL;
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

static bool transform(compute_worker *base, const frame_batch *batch, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    const size_t floats = batch->count * base->plan->params.bins * output_floats(batch->output);
    const bool ok =
        worker_transform(worker, batch, error) &&
        OPENCL_TRY(error, clEnqueueReadBuffer, worker->queue, worker->buffers[BUFFER_RESULT],
                   CL_TRUE, 0, floats * sizeof(float), batch->out, 0, NULL, NULL);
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

const compute_backend opencl_backend = {limits, create, destroy, transform,
                                        hold,   clear,  pool,    draw};
