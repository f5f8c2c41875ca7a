#include "compute/pitch/period.h"

#include <complex.h>
#include <math.h>

#include "compute/pitch/dot.h"

enum { MOST_SAMPLES = 1024, MOST_HARMONICS = 16, USUAL_HARMONICS = 6 };

#define FEWEST_PERIOD_SAMPLES 32

#define SEARCH 0.06F                /* Of the period, to either side. */
#define SHORTEST_LAG_SECONDS 0.002F /* Any narrow noise repeats itself for less. */
#define SHORTEST_MATCH_SECONDS 0.018F
#define MATCH_PERIODS 2

#define SHORTEST_REFINING_SECONDS 0.028
#define REFINING_PERIODS 3

static unsigned level_for(float hz) {
    unsigned level = 0;
    while (level + 1 < PYRAMID_LEVELS && pyramid_rate(level + 1) / hz >= FEWEST_PERIOD_SAMPLES) {
        level++;
    }
    return level;
}

/** Takes out what lies below the pitch, by subtracting each period's mean, and softens the top,
 *  so that correlation is smooth from one lag to the next. Reads `count` + `period` + 2 samples. */
static void band_pass(const float *in, size_t period, size_t count, float *out) {
    double sum = 0;
    for (size_t i = 0; i < period; i++) {
        sum += in[i + 1];
    }
    const float *middle = in + period / 2;
    float scale = 1 / (float)period;
    for (size_t i = 0; i < count; i++) {
        out[i] = 0.5F * middle[i + 1] + 0.25F * (middle[i] + middle[i + 2]) - (float)sum * scale;
        sum += in[i + period + 1] - in[i + 1];
    }
}

/** Compares two stretches `lag` apart, placed evenly about the middle of `count` samples. */
static float correlate(const float *samples, size_t count, size_t length, size_t lag) {
    const float *early = samples + (count - length - lag) / 2, *late = early + lag;
    float scale = sqrtf(dot(early, early, length)) * sqrtf(dot(late, late, length));
    return scale > 0 ? dot(early, late, length) / scale : 0;
}

period_match period_find(pyramid *audio, int64_t tick, float hz) {
    unsigned level = level_for(hz);
    float rate = (float)pyramid_rate(level), period = rate / hz;
    float periods = ceilf(SHORTEST_LAG_SECONDS * hz);
    size_t lag = (size_t)(periods * period + 0.5F), slack = (size_t)(SEARCH * period) + 1;
    size_t shortest = lag - slack, longest = lag + slack, span = (size_t)(period + 0.5F);
    size_t length = dot_length(fmaxf(MATCH_PERIODS * period, SHORTEST_MATCH_SECONDS * rate));
    size_t count = length + longest + 1;
    float window[MOST_SAMPLES], samples[MOST_SAMPLES];
    pyramid_window(audio, level, tick, count + span + 2, window);
    band_pass(window, span, count, samples);

    float before = correlate(samples, count, length, lag - 1);
    float best = correlate(samples, count, length, lag);
    float after = correlate(samples, count, length, lag + 1);
    while (after > best && lag < longest) {
        before = best;
        best = after;
        after = correlate(samples, count, length, ++lag + 1);
    }
    while (before > best && lag > shortest) {
        after = best;
        best = before;
        before = correlate(samples, count, length, --lag - 1);
    }
    const float *middle = samples + (count - length) / 2;
    period_match match = {hz, best, dot(middle, middle, length) / (float)length};
    float curvature = 2 * best - before - after;
    if (best >= before && best >= after && curvature > 0) {
        float offset = (after - before) / (2 * curvature);
        match.hz = rate * periods / ((float)lag + offset);
        match.likeness = fminf(1, best + (after - before) * offset / 4);
    }
    return match;
}

typedef struct {
    float re[MOST_SAMPLES], im[MOST_SAMPLES];
} phasors;

/** exp(i `step` (n - `count` / 2)). Each comes from the one DOT_STEP before, which vectorises. */
static void make_phasors(phasors *out, double step, size_t count) {
    double complex phasor = cexp(-I * step * (double)count / 2), turn = cexp(I * step), stride = 1;
    for (size_t i = 0; i < DOT_STEP; i++) {
        out->re[i] = (float)creal(phasor * stride);
        out->im[i] = (float)cimag(phasor * stride);
        stride *= turn;
    }
    float re = (float)creal(stride), im = (float)cimag(stride);
    for (size_t i = DOT_STEP; i < count; i++) {
        out->re[i] = out->re[i - DOT_STEP] * re - out->im[i - DOT_STEP] * im;
        out->im[i] = out->re[i - DOT_STEP] * im + out->im[i - DOT_STEP] * re;
    }
}

static void turn_phasors(phasors *restrict turned, const phasors *restrict by, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float re = turned->re[i] * by->re[i] - turned->im[i] * by->im[i];
        turned->im[i] = turned->re[i] * by->im[i] + turned->im[i] * by->re[i];
        turned->re[i] = re;
    }
}

/** Audio under a Hann window, and under its slope. A whole number of periods long, both are deaf
 *  to every harmonic but the one that is being measured. */
typedef struct {
    float plain[MOST_SAMPLES], sloped[MOST_SAMPLES];
    size_t count;
    double tone_power; /**< What the harmonics' squared sums add up to, if they are all there is. */
} tapered;

static void taper(pyramid *audio, unsigned level, int64_t tick, double length, tapered *out) {
    phasors turn;
    size_t count = out->count = dot_length(length);
    pyramid_window(audio, level, tick, count, out->plain);
    make_phasors(&turn, 2 * M_PI / length, count);
    for (size_t i = 0; (double)(count - 2 * i) > length; i++) {
        out->plain[i] = out->plain[(count - i) % count] = 0; /* Past the window's two ends. */
    }
    float scale = (float)(1 / length);
    for (size_t i = 0; i < count; i++) {
        out->sloped[i] = out->plain[i] * turn.im[i] * scale;
        out->plain[i] *= (1 + turn.re[i]) * scale;
    }
    out->tone_power = dot(out->plain, out->plain, count) * length / 3;
}

static double refine_once(pyramid *audio, int64_t tick, double hz) {
    unsigned level = level_for((float)hz);
    double rate = pyramid_rate(level);
    double periods = fmax(REFINING_PERIODS, ceil(SHORTEST_REFINING_SECONDS * hz));
    tapered wave;
    phasors fundamental, harmonic;
    taper(audio, level, tick, periods * rate / hz, &wave);
    make_phasors(&fundamental, 2 * M_PI * hz / rate, wave.count);
    memcpy(harmonic.re, fundamental.re, wave.count * sizeof(float));
    memcpy(harmonic.im, fundamental.im, wave.count * sizeof(float));

    double heard = 0, weights = 0, shifts = 0;
    for (int number = 1; number <= MOST_HARMONICS && number * hz < 0.42 * rate; number++) {
        double re = dot(wave.plain, harmonic.re, wave.count);
        double im = dot(wave.plain, harmonic.im, wave.count);
        double power = re * re + im * im;
        /* The harmonic's distance from where it was looked for, in bins, times its power. */
        double pull = im * dot(wave.sloped, harmonic.re, wave.count) -
                      re * dot(wave.sloped, harmonic.im, wave.count);
        if (fabs(pull) < power * fmin(1.2, 0.06 * number * periods)) {
            weights += power * number;
            shifts += pull / periods;
            heard += power;
        }
        if (heard > wave.tone_power * (number < USUAL_HARMONICS ? 0.98 : 0.3)) {
            break;
        }
        turn_phasors(&harmonic, &fundamental, wave.count);
    }
    return heard > 0.02 * wave.tone_power ? hz * (1 + shifts / weights) : hz;
}

float period_refine(pyramid *audio, int64_t tick, float hz) {
    double refined = refine_once(audio, tick, hz);
    if (fabs(refined / hz - 1) > 0.003) {
        refined = refine_once(audio, tick, refined);
    }
    return (float)refined;
}
