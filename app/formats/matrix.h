/** Writes frames of numbers with their axes, as they come: NumPy's .npy, or CSV.
 *
 *  A .npy holds three arrays, one after another: the values shaped (bins, frames), each bin's
 *  frequency, and each frame's time. A CSV has a header of bins, then a row per frame. */
#pragma once

#include "app/platform/output.h"

typedef struct {
    bool csv;
    bool complex_values; /**< Two floats a bin. */
    bool no_axes;        /**< A .npy holds the values alone. */
    size_t bins;
    const double *hz;      /**< One a bin. */
    const cqt_name *names; /**< One a bin, to head a CSV instead of `hz`. May be NULL. */
    int64_t first_frame;
    size_t hop_samples;
    unsigned sample_rate;
} matrix_shape;

typedef struct matrix matrix;

/** `out` and the shape's arrays must outlive the matrix. */
matrix *matrix_create(output *out, const matrix_shape *shape, cqt_error *error);
void matrix_destroy(matrix *table);

/** `values` is frame after frame, each from its lowest bin up. */
bool matrix_write(matrix *table, const float *values, size_t frames, cqt_error *error);
bool matrix_finish(matrix *table, cqt_error *error);
