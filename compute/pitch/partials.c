#include "compute/pitch/partials.h"

#include <math.h>

#include "compute/kernels/common.h"
#include "compute/memory.h"
#include "compute/pitch/dot.h"

enum {
    HALF = PARTIALS_WINDOW / 2,
    QUARTER = PARTIALS_WINDOW / 4,
    BINS = 408,       /* PYRAMID_BANDWIDTH of the window, and on to the third harmonic of C8. */
    LOWEST_BIN = 2,   /* Below it, a constant offset shows. */
    FLOOR_VALLEYS = 6 /* To either side of a peak. */
};

#define NOISE_MARGIN 1.5F /* A peak counts by what it has over this many times its valleys, */
#define FAINTEST 0.003F   /* and over this part of the highest. */
#define BASS_HZ 150
#define TREBLE_HZ 4000

void partials_prepare(partial_finder *finder) {
    for (unsigned i = 0; i < PARTIALS_WINDOW; i++) {
        finder->window[i] = (float)(1 - cos(2 * M_PI * i / PARTIALS_WINDOW)) / PARTIALS_WINDOW;
    }
    for (unsigned i = 0; i < HALF; i++) {
        finder->split_re[i] = (float)cos(2 * M_PI * i / PARTIALS_WINDOW);
        finder->split_im[i] = (float)-sin(2 * M_PI * i / PARTIALS_WINDOW);
        finder->place[i] = i ? (uint16_t)(finder->place[i / 2] / 2 + i % 2 * QUARTER) : 0;
    }
    for (unsigned pass = 0; pass < PARTIALS_FFT_PASSES; pass++) {
        for (unsigned i = 0; i < QUARTER; i++) {
            finder->turn_re[pass][i] = finder->split_re[2 * (i >> pass << pass)];
            finder->turn_im[pass][i] = finder->split_im[2 * (i >> pass << pass)];
        }
    }
}

typedef struct {
    float re[HALF], im[HALF];
} complex_block;

/** One pass of Pease's FFT, whose passes all have the same shape, so compilers vectorise it. */
static void butterflies(const complex_block *restrict in, const float *turn_re,
                        const float *turn_im, complex_block *restrict out) {
    for (size_t i = 0; i < QUARTER; i++) {
        float re = in->re[i] - in->re[i + QUARTER], im = in->im[i] - in->im[i + QUARTER];
        out->re[2 * i] = in->re[i] + in->re[i + QUARTER];
        out->im[2 * i] = in->im[i] + in->im[i + QUARTER];
        out->re[2 * i + 1] = re * turn_re[i] - im * turn_im[i];
        out->im[2 * i + 1] = re * turn_im[i] + im * turn_re[i];
    }
}

/** Transforms the even samples as real parts and the odd as imaginary, then separates them.
 *  Returns what the squares of all magnitudes up to half the rate would add up to. */
static float measure_spectrum(const partial_finder *finder, const float *samples,
                              float magnitudes[BINS]) {
    complex_block blocks[2];
    for (size_t i = 0; i < HALF; i++) {
        blocks[0].re[i] = samples[2 * i] * finder->window[2 * i];
        blocks[0].im[i] = samples[2 * i + 1] * finder->window[2 * i + 1];
    }
    const float power =
        2 * PARTIALS_WINDOW *
        (dot(blocks[0].re, blocks[0].re, HALF) + dot(blocks[0].im, blocks[0].im, HALF));
    for (size_t pass = 0; pass < PARTIALS_FFT_PASSES; pass++) {
        butterflies(&blocks[pass % 2], finder->turn_re[pass], finder->turn_im[pass],
                    &blocks[1 - pass % 2]);
    }
    const complex_block *z = &blocks[PARTIALS_FFT_PASSES % 2];
    for (size_t bin = 0; bin < BINS; bin++) {
        size_t up = finder->place[bin], down = finder->place[(HALF - bin) % HALF];
        float odd_re = z->im[up] + z->im[down], odd_im = z->re[down] - z->re[up];
        float turn_re = finder->split_re[bin], turn_im = finder->split_im[bin];
        float re = z->re[up] + z->re[down] + odd_re * turn_re - odd_im * turn_im;
        float im = z->im[up] - z->im[down] + odd_re * turn_im + odd_im * turn_re;
        magnitudes[bin] = sqrtf(re * re + im * im);
    }
    return power;
}

/** Where a spectrum turns. Branches would be guesswork in noise, so there are none. */
typedef struct {
    size_t peaks, valleys;
    uint16_t peak_bin[BINS], valleys_below[BINS];
    float valley_sums[BINS]; /* Of the first 0, 1, 2 and so on. */
    float highest;
} relief;

static void survey(const float magnitudes[BINS], relief *found) {
    size_t peaks = 0, valleys = 0;
    float highest = 0;
    for (size_t bin = LOWEST_BIN; bin + 1 < BINS; bin++) {
        bool rose = magnitudes[bin] > magnitudes[bin - 1];
        bool rises = magnitudes[bin + 1] > magnitudes[bin];
        found->peak_bin[peaks] = (uint16_t)bin;
        found->valleys_below[peaks] = (uint16_t)valleys;
        found->valley_sums[valleys + 1] = magnitudes[bin];
        peaks += rose & !rises;
        valleys += rises & !rose;
        highest = greater(magnitudes[bin], highest);
    }
    found->valley_sums[0] = 0;
    for (size_t i = 0; i < valleys; i++) {
        found->valley_sums[i + 1] += found->valley_sums[i];
    }
    found->peaks = peaks;
    found->valleys = valleys;
    found->highest = highest;
}

static float noise_floor(const relief *spectrum, size_t peak) {
    size_t below = spectrum->valleys_below[peak];
    size_t from = below > FLOOR_VALLEYS ? below - FLOOR_VALLEYS : 0;
    size_t to = smaller_size(below + FLOOR_VALLEYS, spectrum->valleys);
    if (from == to) {
        return 0;
    }
    return (spectrum->valley_sums[to] - spectrum->valley_sums[from]) / (float)(to - from);
}

static void keep_if_strong(partial_list *list, float hz, float weight) {
    if (weight <= list->weight[PARTIALS_MOST - 1]) {
        return;
    }
    list->count += list->count < PARTIALS_MOST;
    size_t place = list->count - 1;
    for (; place > 0 && list->weight[place - 1] < weight; place--) {
        list->hz[place] = list->hz[place - 1];
        list->weight[place] = list->weight[place - 1];
    }
    list->hz[place] = hz;
    list->weight[place] = weight;
}

void partials_find(const partial_finder *finder, pyramid *audio, unsigned level, int64_t tick,
                   partial_list *found) {
    float samples[PARTIALS_WINDOW], magnitudes[BINS];
    relief spectrum;
    pyramid_window(audio, level, tick, PARTIALS_WINDOW, samples);
    const float power = measure_spectrum(finder, samples, magnitudes);
    survey(magnitudes, &spectrum);

    *found =
        (partial_list){.above_band = power > 0 ? 1 - dot(magnitudes, magnitudes, BINS) / power : 0};
    float bin_hz = (float)pyramid_rate(level) / PARTIALS_WINDOW;
    for (size_t peak = 0; peak < spectrum.peaks; peak++) {
        size_t bin = spectrum.peak_bin[peak];
        float left = magnitudes[bin - 1], top = magnitudes[bin], right = magnitudes[bin + 1];
        if (top <= FAINTEST * spectrum.highest) {
            continue;
        }
        float height =
            top - NOISE_MARGIN * noise_floor(&spectrum, peak) - FAINTEST * spectrum.highest;
        if (height > 0) {
            /* Exact for a steady sinusoid under a Hann window. */
            float hz = bin_hz * ((float)bin + 2 * (right - left) / (left + 2 * top + right));
            float sureness = height * height / (top * top);
            keep_if_strong(found, hz,
                           sureness * sqrtf(height / (1 + hz / TREBLE_HZ + BASS_HZ / hz)));
        }
    }
    for (size_t i = 0; i < found->count; i++) {
        found->total += found->weight[i];
    }
    for (size_t i = 0; i < found->count; i++) {
        found->weight[i] /= found->total;
    }
}
