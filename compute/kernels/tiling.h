/** How the kernels share out their work. This file is C and OpenCL C at once. */
#ifndef TONEFALL_KERNELS_TILING_H
#define TONEFALL_KERNELS_TILING_H

#ifndef __OPENCL_VERSION__
#include "compute/kernels/common.h"
#endif

enum {
    /* With TILED, a work-group makes TILE_FRAMES frames of a band, with TILE_ITEMS work-items
     * for each of its groups. */
    TILE_ITEMS = 64,
    TILE_FRAMES = 64,
    TILE_LOCAL_BYTES = 20 * 1024,
    /* Without, a work-item takes this many frames, samples or bins, in wide vectors. */
    LONE_FRAMES = 6,
    LONE_SAMPLES = 16,
    LONE_BINS = BAND_BINS,
    /* Sums start afresh after this many taps, or rounding would pile up in long windows. */
    SUM_TAPS = 1024,
};

#ifdef __OPENCL_VERSION__
#ifdef TILED
#define ITEM_SAMPLES 1
#define ITEM_BINS 1
#define INDEPENDENT
#else
#define ITEM_SAMPLES LONE_SAMPLES
#define ITEM_BINS LONE_BINS
/** No pass of the loop reads what another writes. Other compilers ignore it. */
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#endif
#endif

/** Makes `count` samples of a level at `to` from those about `from`. */
typedef struct {
    int count, from, to;
} level_job;

/** The levels from 1 on. */
typedef struct {
    level_job levels[MAX_LEVELS - 1];
    int count;
} level_jobs;

/** One run for the frames kernel, which takes those of all bands in a single launch. */
typedef struct {
    frame_run run;
    int first_tile; /**< The work-groups taken by the jobs before this one. */
    int first_group, groups;
    int delay_taps;  /**< Zero where frames lie on samples. */
    int out, stride; /**< In floats: where bin 0 of the first frame would go, and frame to frame. */
} frames_job;

/** One band for the pool kernel. Its frames and then its held ones lie in a row, `bins` apart. */
typedef struct {
    column_run run;
    int first_bin, bins;
    int values; /**< In complex values: where its frames start. */
    int next;   /**< From a value to its successor; zero unless sharpening. */
} pool_job;

/** The job that a work-group belongs to. */
static inline frames_job find_job(GLOBAL const frames_job *jobs, int count, int tile) {
    int low = 0;
    for (int high = count; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (jobs[middle].first_tile <= tile) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return jobs[low];
}

#endif
