/** The OpenCL back end, as the engine calls it. */
#include "compute/device.h"
#include "compute/engine/patch.h"
#include "compute/memory.h"
#include "compute/opencl/worker.h"

static backend_appetite appetite(const cqt_device *device, const cqt_plan *plan) {
    const opencl_context *context = device->opencl;
    const size_t floats = smaller_size(context->buffer_floats / 4, (size_t)1 << 22);
    /* On a GPU one worker uploads, one computes and one downloads. A patch is one buffer, which
     * only one queue may write at a time. */
    const bool overlap = !context->is_cpu && plan->kernel_floats <= floats;
    return (backend_appetite){overlap ? 3 : 1, 1, smaller_size(floats, 3 << 19), floats};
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
        worker_upload(worker, &batch->chunk, batch->audio, false, error) &&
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
        worker_reserve(worker, BUFFER_ROWS, map_bytes, error) &&
        OPENCL_TRY(error, clEnqueueWriteBuffer, worker->queue, worker->buffers[BUFFER_ROWS],
                   CL_TRUE, 0, map_bytes, batch->rows, 0, NULL, NULL) &&
        OPENCL_TRY(error, clEnqueueFillBuffer, worker->queue, worker->buffers[BUFFER_POOLS],
                   &(float){0}, sizeof(float), 0, bytes, 0, NULL, NULL);
    return conclude(worker, ok, error);
}

static int pool_rows(const column_batch *batch) {
    return batch->sharpen ? POOL_COUNT : 1;
}

static bool pool_band(opencl_worker *worker, const column_batch *batch, const bin_band *band,
                      const column_run *run, cqt_error *error) {
    const cqt_plan *plan = worker->base.plan;
    const frame_run runs[] = {run->frames, run->held, run_successors(run->frames),
                              run_successors(run->held)};
    const size_t values = (size_t)(run->frames.count + run->held.count) * BAND_BINS;
    const size_t run_count = batch->sharpen ? 4 : 2;
    frames_launch launch = {
        .out = -2 * (int)band->first_bin, .stride = 2 * BAND_BINS, .complex_values = true};
    bool ok = worker_reserve(worker, BUFFER_VALUES, values * run_count * sizeof(float), error);
    for (size_t i = 0; ok && i < run_count; i++) {
        launch.run = runs[i];
        ok = worker_make_frames(worker, band, launch, BUFFER_VALUES, error);
        launch.out += (int)runs[i].count * launch.stride;
    }
    return ok &&
           (!values ||
            worker_launch(worker, KERNEL_POOL, batch->sounding * band->bins, 1,
                          ARGUMENTS(BUFFER(worker, BUFFER_VALUES), INT(batch->sharpen ? values : 0),
                                    STRUCT(*run), INT(band->first_bin), INT(band->bins),
                                    INT(batch->sounding), BUFFER(worker, BUFFER_TRAITS),
                                    INT(plan->params.bins), FLOAT(plan_bins_per_neper(plan)),
                                    BUFFER(worker, BUFFER_POOLS), INT(pool_rows(batch))),
                          error));
}

static bool pool(compute_worker *base, const column_batch *batch, const audio_chunk *chunk,
                 cqt_audio audio, const column_run *runs, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    bool ok = worker_upload(worker, chunk, audio, true, error) &&
              worker_make_levels(worker, chunk, audio, error);
    for (size_t i = 0; ok && i < base->plan->band_count; i++) {
        ok = pool_band(worker, batch, &base->plan->bands[i], &runs[i], error);
    }
    return conclude(worker, ok && OPENCL_TRY(error, clFlush, worker->queue), error);
}

static bool draw(compute_worker *base, const column_batch *batch, cqt_error *error) {
    opencl_worker *worker = (opencl_worker *)base;
    const size_t bins = base->plan->params.bins, height = batch->patch->rows;
    const kernel_argument patch = {&batch->patch->buffer, sizeof(cl_mem)};
    const kernel_argument earlier = {batch->earlier ? &batch->earlier->buffer : patch.value,
                                     patch.size};
    const bool ok =
        worker_launch(worker, KERNEL_FINISH, batch->count * bins, 1,
                      ARGUMENTS(BUFFER(worker, BUFFER_POOLS), INT(pool_rows(batch)), INT(bins),
                                INT(batch->count)),
                      error) &&
        worker_launch(worker, KERNEL_DRAW, batch->count * height, 1,
                      ARGUMENTS(BUFFER(worker, BUFFER_POOLS), INT(pool_rows(batch)), INT(bins),
                                INT(batch->count), BUFFER(worker, BUFFER_ROWS), INT(height),
                                FLOAT(batch->row_height), FLOAT(batch->hair_bins), patch,
                                INT(batch->first), earlier, INT(batch->earlier_column)),
                      error) &&
        OPENCL_TRY(error, clFinish, worker->queue);
    return conclude(worker, ok, error);
}

const compute_backend opencl_backend = {appetite, create, destroy, transform,
                                        hold,     clear,  pool,    draw};
