/** An OpenCL worker: a queue with its own kernels and buffers. Calls block, so workers on
 *  several threads are what overlaps transfers with arithmetic. */
#pragma once

#include "compute/engine/backend.h"
#include "compute/kernels/tiling.h"
#include "compute/opencl/opencl.h"

typedef enum {
    KERNEL_CLEAN,
    KERNEL_DECIMATE,
    KERNEL_DECIMATE_ALL,
    KERNEL_FRAMES,
    KERNEL_MEASURE,
    KERNEL_SHARPEN,
    KERNEL_POOL,
    KERNEL_FINISH,
    KERNEL_DRAW,
    KERNEL_COUNT,
} kernel_id;

typedef enum {
    /* The plan's tables. */
    BUFFER_KERNELS,
    BUFFER_GROUPS,
    BUFFER_TRAITS,
    BUFFER_HALF_BAND,
    BUFFER_DELAYS,
    /* Grown on demand. */
    BUFFER_LEVELS,
    BUFFER_VALUES, /**< Frames on their way to another kernel. */
    BUFFER_RESULT, /**< Frames on their way to the host. */
    BUFFER_POOLS,
    BUFFER_ROWS,
    BUFFER_FRAMES_JOBS,
    BUFFER_POOL_JOBS,
    BUFFER_COUNT,
} buffer_id;

/** Frames and held frames, and the successors of both. */
enum { JOBS_PER_BAND = 4 };

/** The launches made since profiling began. */
typedef struct {
    struct {
        cl_event event;
        kernel_id kernel;
    } launches[MAX_LEVELS + 1];
    size_t count;
} launch_log;

typedef struct {
    compute_worker base;
    const opencl_context *context;
    cl_command_queue queue;
    cl_kernel kernels[KERNEL_COUNT];
    cl_mem buffers[BUFFER_COUNT];
    size_t buffer_bytes[BUFFER_COUNT];
    /** The next launch of the frames kernel: up to JOBS_PER_BAND jobs for each band. */
    frames_job *jobs;
    size_t job_count, tiles, layers;
    pool_job *pool_jobs; /**< One a band. */
    launch_log *log;     /**< NULL unless profiling. */
    cqt_device *device;  /**< NULL if profiling. */
    /** Pinned memory that a transform's audio and result pass through, if they are not pinned. */
    cqt_pinned *staging;
    size_t staging_floats;
} opencl_worker;

opencl_worker *worker_create(const opencl_context *context, const cqt_plan *plan, launch_log *log,
                             cqt_error *error);
void worker_destroy(opencl_worker *worker);

/** Makes a buffer at least this large. Growing loses the contents. */
bool worker_reserve(opencl_worker *worker, buffer_id buffer, size_t bytes, cqt_error *error);

typedef struct {
    const void *value;
    size_t size;
} kernel_argument;

#define BUFFER(worker, id) ((kernel_argument){&(worker)->buffers[id], sizeof(cl_mem)})
#define INT(number) ((kernel_argument){&(cl_int){(cl_int)(number)}, sizeof(cl_int)})
#define FLOAT(number) ((kernel_argument){&(cl_float){number}, sizeof(cl_float)})
#define STRUCT(variable) ((kernel_argument){&(variable), sizeof(variable)})
#define ARGUMENTS(...) ((const kernel_argument[]){__VA_ARGS__, {0}})

/** The work-items for `count` things: one each, or without tiles, one for every `lone`. */
size_t worker_items(const opencl_worker *worker, size_t count, size_t lone);

/** Enqueues a kernel on at least `items` work-items, `layers` deep. */
bool worker_launch(opencl_worker *worker, kernel_id kernel, size_t items, size_t layers,
                   const kernel_argument *arguments, cqt_error *error);

/** Enqueues a copy to a buffer, which grows to fit. `bytes` must stay until the queue has run. */
bool worker_write(opencl_worker *worker, buffer_id buffer, const void *bytes, size_t size,
                  cqt_error *error);

static inline void worker_forget_jobs(opencl_worker *worker) {
    worker->job_count = worker->tiles = worker->layers = 0;
}

/** Adds a run of a band to the next launch. `job` has its run, delay and place in the output. */
void worker_add_job(opencl_worker *worker, const bin_band *band, frames_job job);

/** Sends the jobs and a chunk's audio. With `wait`, the host's memory is free on return. */
bool worker_upload(opencl_worker *worker, const audio_chunk *chunk, cqt_audio audio, bool wait,
                   cqt_error *error);

/** Enqueues the levels of an uploaded chunk, and then the jobs, whose frames go to `buffer`. */
bool worker_make_frames(opencl_worker *worker, const audio_chunk *chunk, cqt_audio audio,
                        bool complex_values, buffer_id buffer, cqt_error *error);

/** Uploads a batch and enqueues all that leads to its frames in BUFFER_RESULT. */
bool worker_transform(opencl_worker *worker, const frame_batch *batch, cqt_error *error);
