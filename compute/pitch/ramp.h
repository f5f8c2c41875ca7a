/** Tolerant comparisons. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "compute/kernels/common.h"

/** 0 at `zero_at`, 1 at `one_at`, straight between them and level beyond. */
static inline float ramp(float value, float zero_at, float one_at) {
    return lesser(greater((value - zero_at) / (one_at - zero_at), 0), 1);
}

static inline bool is_near(float value, float target, float ratio) {
    return fabsf(value - target) < ratio * target;
}
