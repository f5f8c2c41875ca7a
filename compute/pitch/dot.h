/** The inner product, which most of pitch analysis is made of. */
#pragma once

#include <stddef.h>
#include <string.h>

/** Lengths are multiples of this, so that loops need no scalar tail. */
enum { DOT_STEP = 8, DOT_LANES = 4 };

/** Four lanes is what every x86-64 and 64-bit ARM has, and it is fast enough here. */
typedef float quad __attribute__((vector_size(DOT_LANES * sizeof(float))));

static inline quad quad_at(const float *values) {
    quad loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static inline size_t dot_length(double at_least) {
    return ((size_t)at_least / DOT_STEP + 1) * DOT_STEP;
}

static inline float dot(const float *a, const float *b, size_t length) {
    quad sums[2] = {{0}};
    for (size_t i = 0; i < length; i += DOT_STEP) {
        sums[0] += quad_at(a + i) * quad_at(b + i);
        sums[1] += quad_at(a + i + DOT_LANES) * quad_at(b + i + DOT_LANES);
    }
    quad sum = sums[0] + sums[1];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/** Four products at once, which is quicker when they are short. */
static inline void dot_four(const float *const a[DOT_LANES], const float *const b[DOT_LANES],
                            size_t length, float out[DOT_LANES]) {
    quad sums[DOT_LANES] = {{0}};
    for (size_t i = 0; i < length; i += DOT_STEP) {
        for (size_t k = 0; k < DOT_LANES; k++) {
            sums[k] += quad_at(a[k] + i) * quad_at(b[k] + i) +
                       quad_at(a[k] + i + DOT_LANES) * quad_at(b[k] + i + DOT_LANES);
        }
    }
    quad total = {0};
    for (size_t lane = 0; lane < DOT_LANES; lane++) {
        total += (quad){sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]};
    }
    memcpy(out, &total, sizeof total);
}
