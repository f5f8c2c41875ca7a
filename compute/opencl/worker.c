#include "compute/opencl/worker.h"

#include "compute/memory.h"

#include <stdlib.h>

/** A GPU adds this much audio to kept levels sooner with one work-group than with many launches. */
enum { TOP_UP_SAMPLES = 16384 };

static const char *const kernel_names[KERNEL_COUNT] = {
    "clean", "decimate", "decimate_all", "frames", "measure", "sharpen", "pool", "finish", "draw"};

static bool set_up(opencl_worker *worker, cqt_error *error) {
    const opencl_context *context = worker->context;
    const cqt_plan *plan = worker->base.plan;
    worker->jobs = calloc(JOBS_PER_BAND * plan->band_count, sizeof *worker->jobs);
    worker->pool_jobs = calloc(plan->band_count, sizeof *worker->pool_jobs);
    if (!worker->jobs || !worker->pool_jobs) {
        return cqt_out_of_memory(error);
    }
    cl_int status = CL_SUCCESS;
    worker->queue = clCreateCommandQueue(context->context, context->id,
                                         worker->log ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    bool ok = opencl_check(status, "clCreateCommandQueue", error);
    for (size_t i = 0; ok && i < KERNEL_COUNT; i++) {
        worker->kernels[i] = clCreateKernel(context->program, kernel_names[i], &status);
        ok = opencl_check(status, "clCreateKernel", error);
    }
    const kernel_argument tables[] = {
        [BUFFER_KERNELS] = {plan->kernels, plan->kernel_floats * sizeof(float)},
        [BUFFER_GROUPS] = {plan->groups, plan->group_count * sizeof(bin_group)},
        [BUFFER_TRAITS] = {plan->traits, TRAIT_COUNT * plan->params.bins * sizeof(float)},
        [BUFFER_HALF_BAND] = STRUCT(plan->half_band),
        [BUFFER_DELAYS] = STRUCT(plan->delays),
    };
    for (size_t i = 0; ok && i < sizeof tables / sizeof *tables; i++) {
        worker->buffers[i] = opencl_buffer(context, tables[i].size, tables[i].value, error);
        ok = worker->buffers[i] != NULL;
    }
    return ok;
}

opencl_worker *worker_create(const opencl_context *context, const cqt_plan *plan, launch_log *log,
                             cqt_error *error) {
    opencl_worker *worker = malloc(sizeof *worker);
    if (!worker) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *worker = (opencl_worker){{&opencl_backend, plan}, context, .log = log};
    if (!set_up(worker, error)) {
        opencl_explain(context, error);
        worker_destroy(worker);
        return NULL;
    }
    return worker;
}

void worker_destroy(opencl_worker *worker) {
    if (worker->queue) {
        clFinish(worker->queue);
        clReleaseCommandQueue(worker->queue);
    }
    for (size_t i = 0; i < KERNEL_COUNT && worker->kernels[i]; i++) {
        clReleaseKernel(worker->kernels[i]);
    }
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        opencl_release(worker->buffers[i]);
    }
    cqt_pinned_destroy(worker->staging);
    free(worker->jobs);
    free(worker->pool_jobs);
    free(worker);
}

bool worker_reserve(opencl_worker *worker, buffer_id buffer, size_t bytes, cqt_error *error) {
    if (bytes > worker->buffer_bytes[buffer]) {
        /* Chunks differ a little in size; the spare room saves growing for each. */
        const size_t roomy = bytes + smaller_size(bytes / 16, 1 << 16);
        opencl_release(worker->buffers[buffer]);
        worker->buffers[buffer] = opencl_buffer(worker->context, roomy, NULL, error);
        worker->buffer_bytes[buffer] = worker->buffers[buffer] ? roomy : 0;
    }
    return bytes <= worker->buffer_bytes[buffer];
}

static size_t group_size(const opencl_context *context, kernel_id kernel) {
    if (kernel != KERNEL_FRAMES) {
        return context->group_size;
    }
    return context->tiled ? TILE_ITEMS : 1;
}

bool worker_launch(opencl_worker *worker, kernel_id kernel, size_t items, size_t layers,
                   const kernel_argument *arguments, cqt_error *error) {
    for (cl_uint i = 0; arguments[i].size; i++) {
        if (!OPENCL_TRY(error, clSetKernelArg, worker->kernels[kernel], i, arguments[i].size,
                        arguments[i].value)) {
            return false;
        }
    }
    launch_log *log = worker->log;
    const size_t local[] = {group_size(worker->context, kernel),
                            kernel == KERNEL_FRAMES && worker->context->tiled ? layers : 1};
    const size_t global[] = {round_up(items, local[0]), layers};
    cl_event event = NULL;
    if (items && !OPENCL_TRY(error, clEnqueueNDRangeKernel, worker->queue, worker->kernels[kernel],
                             2, NULL, global, local, 0, NULL, log ? &event : NULL)) {
        return false;
    }
    if (log && event) {
        log->launches[log->count].event = event;
        log->launches[log->count++].kernel = kernel;
    }
    return true;
}

bool worker_write(opencl_worker *worker, buffer_id buffer, const void *bytes, size_t size,
                  cqt_error *error) {
    return worker_reserve(worker, buffer, size, error) &&
           (!size || OPENCL_TRY(error, clEnqueueWriteBuffer, worker->queue, worker->buffers[buffer],
                                CL_FALSE, 0, size, bytes, 0, NULL, NULL));
}

void worker_add_job(opencl_worker *worker, const bin_band *band, frames_job job) {
    if (job.run.count) {
        const size_t per_tile = worker->context->tiled ? TILE_FRAMES : LONE_FRAMES;
        job.first_tile = (int)worker->tiles;
        job.first_group = (int)band->first_group;
        job.groups = (int)band->groups;
        worker->jobs[worker->job_count++] = job;
        worker->tiles += round_up((size_t)job.run.count, per_tile) / per_tile;
        worker->layers = band->groups > worker->layers ? band->groups : worker->layers;
    }
}

bool worker_upload(opencl_worker *worker, const audio_chunk *chunk, cqt_audio audio, bool wait,
                   cqt_error *error) {
    const size_t offset = (size_t)chunk_index(chunk, 0, audio.first) * sizeof(float);
    if (!worker_write(worker, BUFFER_FRAMES_JOBS, worker->jobs,
                      worker->job_count * sizeof *worker->jobs, error) ||
        !worker_reserve(worker, BUFFER_LEVELS, chunk->floats * sizeof(float), error)) {
        return false;
    }
    if (!audio.count) {
        return !wait || OPENCL_TRY(error, clFinish, worker->queue);
    }
    return OPENCL_TRY(error, clEnqueueWriteBuffer, worker->queue, worker->buffers[BUFFER_LEVELS],
                      wait, offset, audio.count * sizeof(float), audio.samples, 0, NULL, NULL);
}

size_t worker_items(const opencl_worker *worker, size_t count, size_t lone) {
    return worker->context->tiled ? count : round_up(count, lone) / lone;
}

static level_jobs list_levels(const cqt_plan *plan, const audio_chunk *chunk) {
    level_jobs jobs = {.count = 0};
    for (int level = 1; level < plan->levels; level++) {
        if (chunk_due(chunk, level)) {
            jobs.levels[jobs.count++] =
                (level_job){(int)chunk_due(chunk, level), (int)chunk_due_centre(chunk, level),
                            (int)chunk_due_index(chunk, level)};
        }
    }
    return jobs;
}

static bool decimate(opencl_worker *worker, const audio_chunk *chunk, cqt_error *error) {
    const opencl_context *context = worker->context;
    const level_jobs jobs = list_levels(worker->base.plan, chunk);
    const kernel_argument levels = BUFFER(worker, BUFFER_LEVELS);
    const kernel_argument filter = BUFFER(worker, BUFFER_HALF_BAND);
    const kernel_argument taps = INT(worker->base.plan->half_band_taps);
    const bool tops_up = chunk->levels[0].due_first > chunk->levels[0].first &&
                         chunk_due(chunk, 0) <= TOP_UP_SAMPLES;
    if (context->tiled && tops_up) {
        return worker_launch(worker, KERNEL_DECIMATE_ALL, jobs.count ? context->group_size : 0, 1,
                             ARGUMENTS(levels, STRUCT(jobs), filter, taps), error);
    }
    bool ok = true;
    for (const level_job *job = jobs.levels; ok && job < jobs.levels + jobs.count; job++) {
        ok = worker_launch(worker, KERNEL_DECIMATE,
                           worker_items(worker, (size_t)job->count, LONE_SAMPLES), 1,
                           ARGUMENTS(levels, STRUCT(*job), filter, taps), error);
    }
    return ok;
}

static bool make_levels(opencl_worker *worker, const audio_chunk *chunk, cqt_audio audio,
                        cqt_error *error) {
    const int64_t due = chunk_due_index(chunk, 0);
    const int64_t start = chunk_index(chunk, 0, audio.first);
    return worker_launch(
               worker, KERNEL_CLEAN, worker_items(worker, chunk_due(chunk, 0), LONE_SAMPLES), 1,
               ARGUMENTS(BUFFER(worker, BUFFER_LEVELS), INT(due), INT(chunk_due(chunk, 0)),
                         INT(start), INT(start + (int64_t)audio.count)),
               error) &&
           decimate(worker, chunk, error);
}

bool worker_make_frames(opencl_worker *worker, const audio_chunk *chunk, cqt_audio audio,
                        bool complex_values, buffer_id buffer, cqt_error *error) {
    const size_t items = worker->tiles * group_size(worker->context, KERNEL_FRAMES);
    return make_levels(worker, chunk, audio, error) &&
           worker_launch(worker, KERNEL_FRAMES, items, worker->layers,
                         ARGUMENTS(BUFFER(worker, BUFFER_LEVELS), BUFFER(worker, BUFFER_KERNELS),
                                   BUFFER(worker, BUFFER_GROUPS), BUFFER(worker, BUFFER_DELAYS),
                                   BUFFER(worker, BUFFER_FRAMES_JOBS), INT(worker->job_count),
                                   INT(complex_values), BUFFER(worker, buffer)),
                         error);
}

static bool sharpen_frames(opencl_worker *worker, size_t count, cqt_error *error) {
    const cqt_plan *plan = worker->base.plan;
    const size_t bins = plan->params.bins;
    return worker_launch(worker, KERNEL_MEASURE, worker_items(worker, bins, LONE_BINS), count,
                         ARGUMENTS(BUFFER(worker, BUFFER_VALUES), BUFFER(worker, BUFFER_TRAITS),
                                   INT(bins), FLOAT(plan_bins_per_neper(plan))),
                         error) &&
           worker_launch(
               worker, KERNEL_SHARPEN, bins, count,
               ARGUMENTS(BUFFER(worker, BUFFER_VALUES), INT(bins), BUFFER(worker, BUFFER_RESULT)),
               error);
}

bool worker_transform(opencl_worker *worker, const frame_batch *batch, cqt_error *error) {
    const cqt_plan *plan = worker->base.plan;
    const size_t bins = plan->params.bins, values = batch->count * bins;
    const bool sharpen = batch->output == CQT_SHARPENED, pairs = batch->output != CQT_MAGNITUDE;
    worker_forget_jobs(worker);
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        frames_job job = {
            .run = chunk_frames(&batch->chunk, plan, band->level, batch->first, batch->count),
            .delay_taps = plan_needs_delay(plan, band->level) ? plan->delay_taps : 0,
            .stride = (int)bins * (pairs ? 2 : 1)};
        worker_add_job(worker, band, job);
        if (sharpen) {
            job.run = run_successors(job.run);
            job.out = (int)(2 * values);
            worker_add_job(worker, band, job);
        }
    }
    const buffer_id buffer = sharpen ? BUFFER_VALUES : BUFFER_RESULT;
    const size_t result_bytes = values * output_floats(batch->output) * sizeof(float);
    return worker_reserve(worker, BUFFER_RESULT, result_bytes, error) &&
           (!sharpen || worker_reserve(worker, buffer, 4 * result_bytes, error)) &&
           worker_upload(worker, &batch->chunk, batch->audio, worker->log != NULL, error) &&
           worker_make_frames(worker, &batch->chunk, batch->audio, pairs, buffer, error) &&
           (!sharpen || sharpen_frames(worker, batch->count, error));
}
