#include "compute/pitch/period.h"

#include <complex.h>
#include <math.h>

#include "compute/pitch/dot.h"

enum { MOST_SAMPLES = 1024, MOST_HARMONICS = 16, USUAL_HARMONICS = 6 };

#define FEWEST_PERIOD_SAMPLES 32
#define SHORTEST_SOFTENED_PERIOD 8

#define SEARCH 0.06F                /* Of the period, to either side. */
#define SHORTEST_LAG_SECONDS 0.002F /* Any narrow noise repeats itself for less. */
#define SHORTEST_MATCH_SECONDS 0.018F
#define MATCH_PERIODS 2

/* Pitches above the piano's sweep so fast that a longer lag would not match. */
#define BIRDSONG_HZ 4400
#define BIRDSONG_PERIODS 7

#define SHORTEST_REFINING_SECONDS 0.028
#define REFINING_PERIODS 3

static unsigned level_for(float hz) {
    unsigned level = 0;
    while (level + 1 < PYRAMID_LEVELS && pyramid_rate(level + 1) / hz >= FEWEST_PERIOD_SAMPLES) {
        level++;
    }
    return level;
}

/** Takes out what lies below the pitch, and leaves its harmonics as they are, by subtracting the
 *  mean of the odd `period` around each sample. Reads `count` + `period` samples. */
static void high_pass(const float *restrict in, size_t period, size_t count, float *restrict out) {
    const float scale = 1 / (float)period;
    float sum = 0;
    for (size_t i = 0; i < period; i++) {
        sum += in[i] - in[0];
    }
    /* Four samples to a step, so that few additions wait for the one before. */
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const float a = in[i + period] - in[i], b = a + in[i + 1 + period] - in[i + 1];
        const float c = b + in[i + 2 + period] - in[i + 2], d = c + in[i + 3 + period] - in[i + 3];
        out[i] = sum;
        out[i + 1] = sum + a;
        out[i + 2] = sum + b;
        out[i + 3] = sum + c;
        sum += d;
    }
    for (; i < count; i++) {
        out[i] = sum;
        sum += in[i + period] - in[i];
    }
    for (i = 0; i < count; i++) {
        out[i] = in[i + period / 2] - in[0] - out[i] * scale;
    }
}

/** Takes rumble out, and softens the top so that correlation is smooth from one lag to the next,
 *  unless the pitch itself lies there. Reads `count` + 2 `period` + 2 samples. */
static void band_pass(const float *in, size_t period, size_t count, float *out) {
    const float side = period < SHORTEST_SOFTENED_PERIOD ? 0 : 0.25F;
    float once[MOST_SAMPLES], twice[MOST_SAMPLES];
    high_pass(in, period, count + period + 2, once);
    high_pass(once, period, count + 2, twice);
    for (size_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no count wraps. */
        out[i] = (1 - 2 * side) * twice[i + 1] + side * (twice[i] + twice[i + 2]);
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
    float periods = hz > BIRDSONG_HZ ? BIRDSONG_PERIODS : ceilf(SHORTEST_LAG_SECONDS * hz);
    size_t lag = (size_t)(periods * period + 0.5F), slack = (size_t)(SEARCH * period) + 1;
    size_t shortest = lag - slack, longest = lag + slack, span = (size_t)period | 1;
    size_t length = dot_length(fmaxf(MATCH_PERIODS * period, SHORTEST_MATCH_SECONDS * rate));
    size_t count = length + longest + 1;
    float window[MOST_SAMPLES], samples[MOST_SAMPLES];
    pyramid_window(audio, level, tick, count + 2 * span + 2, window);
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
    /* The peak is that of a cosine through the three, which holds for the shortest periods too. */
    float cosine = (before + after) / (2 * best);
    if (best >= before && best >= after && best > 0 && fabsf(cosine) < 1) {
        float step = acosf(cosine), quadrature = (after - before) / (2 * sinf(step));
        match.hz = rate * periods / ((float)lag + atanf(quadrature / best) / step);
        match.likeness = fminf(1, sqrtf(best * best + quadrature * quadrature));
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
