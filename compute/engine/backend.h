/** What the CPU and OpenCL back ends each provide. The engine cuts work into chunks and hands
 *  them to **workers**, each used by one thread at a time. */
#pragma once

#include "compute/engine/chunk.h"

/** Frames of the plan's own grid, all in one chunk. */
typedef struct {
    audio_chunk chunk;
    cqt_audio audio; /**< The part that lies in the chunk. */
    int64_t first;
    size_t count;
    cqt_output output;
    float *out;
    const block_plan *blocks; /**< NULL if every frame is to be summed by itself. */
} frame_batch;

/** Columns of a patch whose frames are pooled together. */
typedef struct {
    cqt_patch *patch;
    size_t first, count; /**< Within the patch. */
    size_t sounding;     /**< Columns from this one of the batch on lie past the audio's edge. */
    const row_bins *rows;
    /** What rows copy from, if any do, and its column that is the patch's first. */
    const cqt_patch *earlier;
    size_t earlier_column;
    bool sharpen;
    float row_height, hair_bins; /**< As line_reach takes them. */
} column_batch;

typedef struct compute_backend compute_backend;

/** The start of each back end's own worker. */
typedef struct {
    const compute_backend *backend;
    const cqt_plan *plan;
} compute_worker;

/** How a back end likes its work cut up. */
typedef struct {
    size_t workers, painters; /**< Workers that may transform at once, and paint at once. */
    size_t chunk_samples;
    size_t buffer_floats; /**< The most that one buffer should hold. */
    bool keeps_frames;    /**< It makes all of a chunk's frames before it pools any. */
    size_t block_lanes; /**< How many blocks of frames it makes side by side; 0 if it makes none. */
} backend_limits;

struct compute_backend {
    backend_limits (*limits)(const cqt_device *device, const cqt_plan *plan);
    compute_worker *(*create)(cqt_device *device, const cqt_plan *plan, cqt_error *error);
    void (*destroy)(compute_worker *worker);
    /** How many workers may share these frames, or NULL if that is always the limits' number. */
    size_t (*transform_workers)(const cqt_device *device, const cqt_plan *plan,
                                const frame_batch *whole);
    bool (*transform)(compute_worker *worker, const frame_batch *batch, cqt_error *error);

    /** Gives a patch its memory. */
    bool (*hold)(cqt_device *device, cqt_patch *patch, cqt_error *error);
    /** Painting a batch is `clear`, `pool` for each chunk with a run per band, then `draw`. From
     *  one `pool` to the next, a worker keeps the levels of a chunk whose size is the same. */
    bool (*clear)(compute_worker *worker, const column_batch *batch, cqt_error *error);
    bool (*pool)(compute_worker *worker, const column_batch *batch, const audio_chunk *chunk,
                 cqt_audio audio, const column_run *runs, cqt_error *error);
    bool (*draw)(compute_worker *worker, const column_batch *batch, cqt_error *error);
};

extern const compute_backend cpu_backend, opencl_backend;

static inline size_t output_floats(cqt_output output) {
    return output == CQT_COMPLEX ? 2 : 1;
}

static inline size_t pool_rows(bool sharpen) {
    return sharpen ? POOL_COUNT : 1;
}

/** The size of one column's pool. */
static inline size_t pool_floats(const cqt_plan *plan, bool sharpen) {
    return plan->params.bins * pool_rows(sharpen);
}

/** As find_partial takes it. */
static inline float plan_bins_per_neper(const cqt_plan *plan) {
    return (float)(plan->params.bins_per_octave / M_LN2);
}
