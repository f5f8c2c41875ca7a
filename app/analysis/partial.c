#include "app/analysis/partial.h"

#include <math.h>

/** A peak this far under the strongest in reach is a side lobe or noise. */
static const float MASKED_DB = 18;

/** The top of a peak is what lies this near to its greatest level. */
static const float TOP_DB = 3;

/** The rows that the two bins about a peak are divided into. */
enum { FINE_ROWS = 256 };

/** The peak nearest to `middle`, or 0. The rows at either end cannot be one. */
static size_t nearest_peak(const float *levels_db, size_t rows, double middle, float floor_db) {
    for (size_t row = 1; row + 1 < rows; row++) {
        floor_db = fmaxf(floor_db, levels_db[row] - MASKED_DB);
    }
    size_t best = 0;
    for (size_t row = 1; row + 1 < rows; row++) {
        if (levels_db[row] > floor_db && levels_db[row] >= levels_db[row - 1] &&
            levels_db[row] > levels_db[row + 1] &&
            (best == 0 || fabs((double)row - middle) < fabs((double)best - middle))) {
            best = row;
        }
    }
    return best;
}

static bool refine(analysis_layer *layer, cqt_device *cpu, cqt_grid grid, double bin,
                   found_partial *found, cqt_error *error) {
    grid.low_hz = cqt_plan_bin_hz(layer->subject.plan, bin - 1);
    grid.high_hz = cqt_plan_bin_hz(layer->subject.plan, bin + 1);
    grid.rows = FINE_ROWS;
    grid.sharpen = true;
    float levels_db[FINE_ROWS];
    if (!layer_probe(layer, cpu, &grid, levels_db, error)) {
        return false;
    }
    size_t best = 0;
    for (size_t row = 1; row < FINE_ROWS; row++) {
        best = levels_db[row] > levels_db[best] ? row : best;
    }
    /* A sharpened partial has a flat top, of which the middle is wanted. */
    size_t first = best, end = best + 1;
    while (first > 0 && levels_db[first - 1] > levels_db[best] - TOP_DB) {
        first--;
    }
    while (end < FINE_ROWS && levels_db[end] > levels_db[best] - TOP_DB) {
        end++;
    }
    if (levels_db[best] > CQT_SILENCE_DB) {
        found->hz = (float)(grid.low_hz * pow(grid.high_hz / grid.low_hz,
                                              (double)(first + end) / (2 * FINE_ROWS)));
        found->level_db = levels_db[best];
    }
    return true;
}

bool partial_find(analysis_layer *layer, cqt_device *cpu, cqt_grid near, float floor_db,
                  found_partial *found, cqt_error *error) {
    const cqt_plan *plan = layer->subject.plan;
    const cqt_params *params = cqt_plan_params(plan);
    const double low = params->bins_per_octave * log2(near.low_hz / params->fmin_hz),
                 high = params->bins_per_octave * log2(near.high_hz / params->fmin_hz);
    const double first = fmax(floor(low) - 1, 0),
                 last = fmin(ceil(high) + 1, (double)params->bins - 1);
    *found = (found_partial){0};
    if (!(last >= first + 2)) {
        return true;
    }
    near.low_hz = cqt_plan_bin_hz(plan, first - 0.5);
    near.high_hz = cqt_plan_bin_hz(plan, last + 0.5);
    near.rows = (size_t)(last - first) + 1;
    near.sharpen = false;
    float levels_db[CQT_MAX_BINS];
    if (!layer_probe(layer, cpu, &near, levels_db, error)) {
        return false;
    }
    const size_t peak = nearest_peak(levels_db, near.rows, (low + high) / 2 - first, floor_db);
    return peak == 0 || refine(layer, cpu, near, first + (double)peak, found, error);
}
