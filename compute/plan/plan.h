/** What a plan holds. Both back ends compute from these same tables.
 *
 *  Audio is halved in rate again and again, into **levels**. Each bin is summed directly on a
 *  level that still holds its band. Bins go in **groups** that fill a vector's lanes, and groups
 *  on one level go in **bands** that share the work of preparing a frame. */
#pragma once

#include <tonefall.h>

#include "compute/kernels/common.h"

enum {
    FILTER_ROW = 8, /**< Both filters' lengths are multiples of this. */
    MAX_HALF_BAND_TAPS = 3 * FILTER_ROW,
};

typedef struct {
    int level;
    size_t first_bin, bins;
    size_t first_group, groups;
    int margin; /**< Level samples that a frame may read on each side of its centre. */
} bin_band;

struct cqt_plan {
    cqt_params params;
    int levels;
    bin_band *bands; /**< From the bass up. */
    size_t band_count;
    bin_group *groups;
    size_t group_count;
    float *kernels; /**< See bin_group. */
    size_t kernel_floats;
    float *traits; /**< TRAIT_COUNT rows of a value per bin. */

    /** The decimator's taps at odd distances, left to right. Its centre is 0.5, the rest zero. */
    float half_band[MAX_HALF_BAND_TAPS];
    int half_band_taps;
    /** Row p reads a signal p / DELAY_PHASES of a sample late, from 1 - delay_taps / 2 on. */
    float delays[DELAY_PHASES + 1][MAX_DELAY_TAPS];
    int delay_taps;
};

/** Sorts the bins into levels, groups and bands, and designs the filters between them. */
bool plan_arrange(cqt_plan *plan, cqt_error *error);

/** A bin's kernel on a level, in that level's samples. */
typedef struct {
    double window;
    double angle; /**< In radians a sample. */
    double gain;
    int half; /**< Whole samples in the window on each side of its centre. */
} bin_kernel;

bin_kernel plan_bin_kernel(const cqt_plan *plan, size_t bin, int level);

/** Writes a kernel's real and imaginary taps, from its centre out, `stride` floats apart. */
void plan_write_kernel(bin_kernel kernel, int stride, float *cosines, float *sines);

/** Fills the tables of an arranged plan. */
bool plan_tabulate(cqt_plan *plan, cqt_error *error);

/** A decimator that is clean up to `edge`, in cycles per output sample. */
void plan_design_half_band(cqt_plan *plan, double edge);

/** Fractional delays that are true up to `edge`, in cycles per sample. */
void plan_design_delays(cqt_plan *plan, double edge);

/** Whether frames a hop apart fall between the samples of this level. */
static inline bool plan_needs_delay(const cqt_plan *plan, int level) {
    return plan->params.hop_samples % ((size_t)1 << level) != 0;
}
