/** The least-squares model of a held note: a straight line, and perhaps a sine for vibrato. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/** Cents at even steps. NaN stands for no pitch. */
typedef struct {
    const double *cents;
    double step_seconds;
} cents_curve;

/** Steps `first` to `end` - 1. */
typedef struct {
    size_t first, end;
} step_range;

typedef struct {
    double middle;       /**< The step at which time is 0. */
    double centre_cents; /**< NaN if the range has no pitch. */
    double slope;        /**< In cents a second. */
    double vibrato_hz;   /**< 0 for a line alone. */
    double cosine_cents, sine_cents;
    double variance; /**< Of what the model leaves. */
} note_fit;

note_fit fit_line(cents_curve curve, step_range range);

/** The best model with vibrato, if the range holds `least_cycles` of it and it explains
 *  `least_share` of what a line leaves. Otherwise the line. */
note_fit fit_vibrato(cents_curve curve, step_range range, double least_cycles, double least_share);

/** How far the curve lies above the model at this step. */
double fit_residual(cents_curve curve, const note_fit *fit, size_t step);
