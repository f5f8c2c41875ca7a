/** The discrete Fourier transform of complex signals whose length is a power of two. */
#pragma once

#include <tonefall.h>

/** A signal and the tables to transform it in place. The caller fills `re` and `im`. */
typedef struct {
    size_t size;
    float *re, *im;
    float *spare, *turns; /**< fft.c's own. */
} fft;

/** The least size that holds `count` values. */
size_t fft_size_for(size_t count);

/** `size` comes from fft_size_for. The signal starts as zeros. */
bool fft_init(fft *signal, size_t size, cqt_error *error);

/** Accepts all zeros, and an fft whose fft_init failed. */
void fft_free(fft *signal);

void fft_clear(fft *signal);

/** X[k] = sum_n x[n] exp(-2 pi i k n / size). */
void fft_forward(fft *signal);

/** The same with the opposite sign, so forward and back multiplies a signal by `size`. */
void fft_backward(fft *signal);
