/** The inner product, which most of pitch analysis is made of. */
#pragma once

#include <stddef.h>
#include <string.h>

/** Lengths are multiples of this, so that loops need no scalar tail. */
enum { DOT_STEP = 8 };

static inline size_t dot_length(double at_least) {
    return ((size_t)at_least / DOT_STEP + 1) * DOT_STEP;
}

/** Four lanes is what every x86-64 and 64-bit ARM has, and it is fast enough here. */
static inline float dot(const float *a, const float *b, size_t length) {
    typedef float quad __attribute__((vector_size(4 * sizeof(float))));
    quad sums[2] = {{0}};
    for (size_t i = 0; i < length; i += DOT_STEP) {
        for (size_t half = 0; half < 2; half++) {
            quad left, right;
            memcpy(&left, a + i + 4 * half, sizeof left);
            memcpy(&right, b + i + 4 * half, sizeof right);
            sums[half] += left * right;
        }
    }
    quad sum = sums[0] + sums[1];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}
