/** The CPU back end's inner loops. routines.c is compiled once for each instruction set. */
#pragma once

#include "compute/plan/blocks.h"

/** The decimator makes this many samples at a time. */
enum { DECIMATE_SAMPLES = 768 };

/** Floats of each frame that are made in blocks before any is written out. */
enum { BLOCK_RESULT_COLUMNS = 48 };

/** Where a band's values go: its lowest bin of the first frame, and floats from frame to frame. */
typedef struct {
    float *values;
    size_t stride;
    bool complex_values;
} frame_sink;

/** A neural network's layer works on rows of DENSE_COLUMNS floats, DENSE_STRIDE apart. The floats
 *  between rows stay zero. Weights are stored for DENSE_GROUP outputs together, input by input. */
enum { DENSE_COLUMNS = 88, DENSE_STRIDE = 144, DENSE_GROUP = 4 };

/** Each row of `out` is a weighted sum of `rows`, plus its row of `added` or else its bias. */
typedef struct {
    const float *const *rows;
    size_t inputs, outputs;
    const float *weights, *added, *biases;
    bool rectify; /**< Makes negative results zero. */
    float *out;
} dense_layer;

/** Audio that will be read soon. Samples from `next` on have not yet been asked of the memory. */
typedef struct {
    const float *samples;
    size_t next, count;
} upcoming_audio;

typedef struct {
    const char *name;
    size_t lanes;
    void (*clean)(const float *samples, size_t count, float *out);
    /** `centre` is the input sample under `out[0]`. May write LEVEL_SLACK / 4 samples too many.
     * Meanwhile it prefetches about `count` samples of `upcoming`. */
    void (*decimate)(const cqt_plan *plan, const float *centre, size_t count, float *out,
                     upcoming_audio *upcoming);
    /** With `delay`, frames lie exactly at their positions; without, on the sample before. */
    void (*frames)(const cqt_plan *plan, const bin_band *band, const float *levels, frame_run run,
                   bool delay, frame_sink sink);
    /** Frames `first` to `first + count - 1` of a level, of which the first lies on `centre`. The
     *  audio of all their blocks must be there. `scratch` holds block_scratch_floats. */
    void (*block_frames)(const block_plan *blocks, const block_level *level, const float *centre,
                         int64_t first, size_t count, float *scratch, frame_sink sink);
    /** One frame of CQT_SHARPENED from two complex ones. `scratch` holds 2 x (bins + 2) zeros. */
    void (*sharpen)(const cqt_plan *plan, const float *frame, const float *next, float *scratch,
                    float *out);
    /** Adds `count` bins from `first_bin` of a complex frame to a column's pool. `frame` points
     *  at the first of them, as does `next`, which is NULL unless sharpening. */
    void (*pool)(const cqt_plan *plan, size_t first_bin, size_t count, const float *frame,
                 const float *next, float *pool);
    /** Turns a column's pool into dB and, if sharpened, lines. */
    void (*finish)(const cqt_plan *plan, bool sharpen, float *pool);
    void (*dense)(const dense_layer *layer);
} cpu_routines;

static inline size_t block_scratch_floats(const cpu_routines *routines, const block_plan *blocks) {
    return (blocks->scratch_vectors + (size_t)LONGEST_BLOCK_FRAMES * BLOCK_RESULT_COLUMNS) *
           routines->lanes;
}

/** The sets that this processor runs, fastest first, ended by NULL. */
void cpu_supported_routines(const cpu_routines *list[static 4]);
