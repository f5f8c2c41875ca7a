/** An FFT of as many signals at once as a vector has lanes. */
#pragma once

#include "compute/cpu/vector.h"
#include "compute/plan/blocks.h"

typedef struct {
    vector re, im;
} complex_vector;

static ALWAYS_INLINE complex_vector plus(complex_vector a, complex_vector b) {
    return (complex_vector){a.re + b.re, a.im + b.im};
}

static ALWAYS_INLINE complex_vector minus(complex_vector a, complex_vector b) {
    return (complex_vector){a.re - b.re, a.im - b.im};
}

static ALWAYS_INLINE complex_vector times(complex_vector a, float re, float im) {
    return (complex_vector){a.re * re - a.im * im, a.re * im + a.im * re};
}

static ALWAYS_INLINE complex_vector times_plus(complex_vector a, float re, float im,
                                               complex_vector b) {
    return (complex_vector){b.re + a.re * re - a.im * im, b.im + a.re * im + a.im * re};
}

/** Two halvings at once, on values `gap` apart. Their turns are at one, two and three times `step`
 *  in `turns`, unless that is NULL. */
static ALWAYS_INLINE void butterfly(complex_vector *restrict at, ptrdiff_t gap,
                                    const float *restrict turns, ptrdiff_t step) {
    const complex_vector even_sum = plus(at[0], at[2 * gap]), even = minus(at[0], at[2 * gap]);
    const complex_vector odd_sum = plus(at[gap], at[3 * gap]), odd = minus(at[gap], at[3 * gap]);
    const complex_vector first = {even.re + odd.im, even.im - odd.re};
    const complex_vector second = minus(even_sum, odd_sum);
    const complex_vector third = {even.re - odd.im, even.im + odd.re};
    at[0] = plus(even_sum, odd_sum);
    at[gap] = turns ? times(second, turns[4 * step], turns[4 * step + 1]) : second;
    at[2 * gap] = turns ? times(first, turns[2 * step], turns[2 * step + 1]) : first;
    at[3 * gap] = turns ? times(third, turns[6 * step], turns[6 * step + 1]) : third;
}

static ALWAYS_INLINE void quarter_runs(const block_plan *blocks, complex_vector *values,
                                       ptrdiff_t size, ptrdiff_t count) {
    const ptrdiff_t gap = size / 4, step = blocks->fft_size / size;
    const float *turns = blocks->turns;
    for (complex_vector *run = values; run < values + count; run += size) {
        butterfly(run, gap, NULL, 0);
        for (ptrdiff_t i = 1; i < gap && turns; i++) {
            butterfly(run + i, gap, turns, i * step);
        }
    }
}

/** Transforms each run of `size` values among `count`, in place. Value k of a spectrum is left at
 *  the place whose bits are k's in reverse. */
static void fft(const block_plan *blocks, complex_vector *values, int size, int count) {
    enum { CACHED_VALUES = 16384 / sizeof *values };
    for (; size > CACHED_VALUES; size /= 4) {
        quarter_runs(blocks, values, size, count);
    }
    for (int done = 0; done < count; done += CACHED_VALUES) {
        complex_vector *cached = values + done;
        const int part = count - done < CACHED_VALUES ? count - done : CACHED_VALUES;
        int left = size;
        for (; left >= 4; left /= 4) {
            quarter_runs(blocks, cached, left, part);
        }
        for (int i = 0; left == 2 && i < part; i += 2) {
            const complex_vector sum = plus(cached[i], cached[i + 1]);
            cached[i + 1] = minus(cached[i], cached[i + 1]);
            cached[i] = sum;
        }
    }
}
