/** Ways to make a block of consecutive frames with less arithmetic than a sum for each.
 *
 *  They serve the levels on which frames overlap much. Blocks start at multiples of their length,
 *  counted from frame 0, and read no further from any of their frames than the plan's reach, so a
 *  frame still does not depend on how the work was cut up. */
#pragma once

#include "compute/plan/plan.h"

enum {
    LONGEST_BLOCK_FRAMES = 96, /**< Every block's length divides this. */
    DIRECT_BINS = 4,
    SPECTRUM_BINS = 6, /**< In a tile: bins that are summed together. */
    DIRECT_FRAMES = 3,
    HANN_WAVES = 3, /**< A Hann kernel is this many waves under a rectangular window. */
    WAVE_FLOATS = 2 * HANN_WAVES,
    WEIGHTS_AHEAD = 256, /**< How far beyond the weights in use a routine may prefetch. */
    SLIDE_STEPS = 4,     /**< A sliding block's length is a multiple of this. */
};

typedef enum {
    /** A sum for each frame, as elsewhere, but with no lanes or taps to spare. */
    BLOCK_DIRECT,
    /** The block's audio goes through an FFT. Each bin weights that spectrum and adds up its
     *  columns, of `rows` values each, and an FFT of `rows` points then gives its frames. */
    BLOCK_SPECTRUM,
    /** Each wave is summed in full for the middle frame. From one frame to the next it is turned,
     *  gains the samples that enter its window, and loses those that leave. */
    BLOCK_SLIDING,
} block_method;

/** For direct sums: one tile, with [tap][DIRECT_BINS] weights for the real part and then for the
 *  imaginary. For a spectrum: one tile, whose weights are [row][column][SPECTRUM_BINS].
 *
 *  For sliding: one bin, whose weights are rows of the waves' three real and then three imaginary
 *  parts. The first row is their turn over a hop and the second over half a hop, where the outer
 * waves' is relative to the middle one's. Then come `hop` rows for the ends of the window, and
 * `half` + 1 for the window from its centre out. */
typedef struct {
    int first_column, columns;
    int half;
    size_t weights; /**< Where they start in the block plan's. */
} block_kernel;

/** All the bins of one level. Lengths are in that level's samples. */
typedef struct {
    block_method method;
    size_t first_bin, bins; /**< No bins means that the level is summed frame by frame. */
    int hop, frames;
    int half; /**< Of the longest window. */
    int fft_size, rows, first_column, columns;
    block_kernel *kernels;
    /** For each [row][column], where cpu/blocks.h holds that value of the spectrum. */
    int *places;
} block_level;

typedef struct {
    block_level levels[MAX_LEVELS];
    size_t span_frames;     /**< Frames are best asked for in stretches of this many. */
    size_t scratch_vectors; /**< The working memory that any level needs, beside its results. */
    int fft_size;           /**< The largest. */
    float *turns;           /**< Pairs that make exp(-2 pi i k / fft_size). */
    int *reversed;          /**< Numbers below fft_size with their bits in reverse. */
    block_kernel *kernels;
    float *weights;
} block_plan;

/** Gives each level the cheapest method, for vectors that hold `lanes` blocks side by side. */
block_plan *block_plan_create(const cqt_plan *plan, size_t lanes, cqt_error *error);
void block_plan_destroy(block_plan *blocks);

/** How many bins share a block_kernel. */
static inline size_t block_tile_bins(const block_level *level) {
    return level->method == BLOCK_DIRECT     ? DIRECT_BINS
           : level->method == BLOCK_SPECTRUM ? SPECTRUM_BINS
                                             : 1;
}

/** How many samples a block reads, from `half` before its first frame. */
static inline int block_samples(const block_level *level) {
    return (level->frames - 1) * level->hop + 2 * level->half + 1;
}

/** The FFT gives the spectrum below half the rate. Any other values that a level uses are mirror
 *  images of those, and are held after them: `lower` from negative frequencies, then the upper. */
static inline int block_lower_mirrors(const block_level *level) {
    return level->first_column < 0 ? -level->first_column * level->rows : 0;
}

static inline int block_upper_mirrors(const block_level *level) {
    const int beyond = (level->first_column + level->columns) * level->rows - level->fft_size / 2;
    return beyond > 0 ? beyond : 0;
}

/** Where value k of the spectrum lies, from 0 to half the FFT's size inclusive. */
static inline int block_spectrum_place(const block_plan *blocks, const block_level *level, int k) {
    return 2 * k == level->fft_size
               ? k
               : blocks->reversed[2 * k * (blocks->fft_size / level->fft_size)];
}

/** The first frame of the block of this length that holds `frame`, which may be negative. */
static inline int64_t block_start(int64_t frame, int64_t frames) {
    return frame - (frame % frames + frames) % frames;
}
