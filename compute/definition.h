/** The transform summed term by term in float64: slow, and plainly right. */
#pragma once

#include <tonefall.h>

#include <complex.h>

/** X[bin, frame] of `count` samples. */
double complex definition_value(const cqt_plan *plan, const float *samples, size_t count,
                                size_t bin, int64_t frame);
