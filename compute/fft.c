#include "compute/fft.h"

#include "compute/memory.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_SIZE = 16 };

typedef struct {
    float *re, *im;
} split;

size_t fft_size_for(size_t count) {
    size_t size = SMALLEST_SIZE;
    while (size < count) {
        size *= 2;
    }
    return size;
}

bool fft_init(fft *signal, size_t size, cqt_error *error) {
    *signal = (fft){.size = size, .re = allocate_floats(4 * size + size / 2, error)};
    if (!signal->re) {
        return false;
    }
    signal->im = signal->re + size;
    signal->spare = signal->re + 2 * size;
    signal->turns = signal->re + 4 * size;
    /* The first quarter of the circle: cosines, then sines. */
    const double complex step = cexp(-2 * M_PI * I / (double)size);
    double complex turn = 1;
    for (size_t i = 0; i < size / 4; i++) {
        signal->turns[i] = (float)creal(turn);
        signal->turns[size / 4 + i] = (float)cimag(turn);
        turn *= step;
    }
    return true;
}

void fft_free(fft *signal) {
    free(signal->re);
    *signal = (fft){0};
}

void fft_clear(fft *signal) {
    memset(signal->re, 0, 2 * signal->size * sizeof *signal->re);
}

/** Transforms the four values `quarter` apart from `from`, turns them by the powers of (c, s), and
 *  stores them `stride` apart from `to`. */
__attribute__((always_inline)) static inline void butterfly(split in, size_t from, size_t quarter,
                                                            float c, float s, split out, size_t to,
                                                            size_t stride) {
    const float *re = in.re + from, *im = in.im + from;
    const float ar = re[0] + re[2 * quarter], ai = im[0] + im[2 * quarter];
    const float br = re[0] - re[2 * quarter], bi = im[0] - im[2 * quarter];
    const float cr = re[quarter] + re[3 * quarter], ci = im[quarter] + im[3 * quarter];
    const float dr = im[quarter] - im[3 * quarter], di = re[3 * quarter] - re[quarter];
    const float c2 = c * c - s * s, s2 = 2 * c * s, c3 = c2 * c - s2 * s, s3 = c2 * s + s2 * c;
    out.re[to] = ar + cr;
    out.im[to] = ai + ci;
    out.re[to + stride] = (br + dr) * c - (bi + di) * s;
    out.im[to + stride] = (br + dr) * s + (bi + di) * c;
    out.re[to + 2 * stride] = (ar - cr) * c2 - (ai - ci) * s2;
    out.im[to + 2 * stride] = (ar - cr) * s2 + (ai - ci) * c2;
    out.re[to + 3 * stride] = (br - dr) * c3 - (bi - di) * s3;
    out.im[to + 3 * stride] = (br - dr) * s3 + (bi - di) * c3;
}

/** One radix-4 pass of Stockham's algorithm, which needs no reordering at the end. */
static void pass(const fft *signal, size_t stride, split in, split out) {
    const size_t quarter = signal->size / 4;
    const float *cosines = signal->turns, *sines = signal->turns + quarter;
    if (stride == 1) {
#pragma omp simd
        for (size_t i = 0; i < quarter; i++) {
            butterfly(in, i, quarter, cosines[i], sines[i], out, 4 * i, 1);
        }
        return;
    }
    for (size_t first = 0; first < quarter; first += stride) {
        const float c = cosines[first], s = sines[first];
#pragma omp simd
        for (size_t i = 0; i < stride; i++) {
            butterfly(in, first + i, quarter, c, s, out, 4 * first + i, stride);
        }
    }
}

static void last_radix_2(const float *in, size_t half, float *out) {
#pragma omp simd
    for (size_t i = 0; i < half; i++) {
        const float a = in[i], b = in[half + i];
        out[i] = a + b;
        out[half + i] = a - b;
    }
}

static void transform(const fft *signal, split values) {
    const size_t size = signal->size;
    split in = values, out = {signal->spare, signal->spare + size};
    size_t stride = 1;
    for (; 4 * stride <= size; stride *= 4) {
        pass(signal, stride, in, out);
        const split written = out;
        out = in;
        in = written;
    }
    if (stride < size) {
        last_radix_2(in.re, stride, values.re);
        last_radix_2(in.im, stride, values.im);
    } else if (in.re != values.re) {
        memcpy(values.re, in.re, size * sizeof *in.re);
        memcpy(values.im, in.im, size * sizeof *in.im);
    }
}

void fft_forward(fft *signal) {
    transform(signal, (split){signal->re, signal->im});
}

void fft_backward(fft *signal) {
    transform(signal, (split){signal->im, signal->re});
}
