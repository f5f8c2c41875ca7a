#include "app/practice/strobe.h"

#include <complex.h>
#include <math.h>

enum { MOST_SAMPLES = 32768, BLOCK_SAMPLES = 1024, HARMONICS = 3, WINDOW_CYCLES = 6 };

#define SHORTEST_WINDOW_SECONDS 0.06
#define LONGEST_GAP_SECONDS 0.5
#define HISTORY_STEP_SECONDS 0.016
#define NEW_PITCH_CENTS                                                                            \
    3.0 /* Further than this from the tuner, the history is of another pitch.                      \
         */

/** Each harmonic of the reference, under a Hann window that ends at sample `end`. */
static bool demodulate(const cqt_source *source, int64_t end, size_t count, double turns_per_sample,
                       double complex sums[HARMONICS], cqt_error *error) {
    const int64_t first = end - (int64_t)count;
    const double complex turn = cexp(-2 * M_PI * I * turns_per_sample);
    const double complex window_turn = cexp(2 * M_PI * I / (double)count);
    double complex phase = cexp(-2 * M_PI * I * fmod(turns_per_sample * (double)first, 1));
    double complex window = 1;
    for (size_t done = 0; done < count; done += BLOCK_SAMPLES) {
        float samples[BLOCK_SAMPLES];
        const size_t block = count - done < BLOCK_SAMPLES ? count - done : BLOCK_SAMPLES;
        if (!source->read(source->context, first + (int64_t)done, block, samples, error)) {
            return false;
        }
        for (size_t i = 0; i < block; i++, phase *= turn, window *= window_turn) {
            double complex term = samples[i] * (1 - creal(window));
            for (size_t harmonic = 0; harmonic < HARMONICS; harmonic++) {
                term *= phase;
                sums[harmonic] += term;
            }
        }
    }
    return true;
}

static void remember(strobe_state *strobe) {
    const size_t last = (strobe->count + STROBE_HISTORY - 1) % STROBE_HISTORY;
    if (!strobe->count || strobe->seconds - strobe->history_seconds[last] >= HISTORY_STEP_SECONDS) {
        strobe->history_seconds[strobe->count % STROBE_HISTORY] = strobe->seconds;
        strobe->history_turns[strobe->count++ % STROBE_HISTORY] = strobe->turns;
    }
}

/** From the phase gained over the history; the tuner's figure until there is some. */
static double measure_cents(strobe_state *strobe, double heard_cents) {
    const size_t oldest = strobe->count < STROBE_HISTORY ? 0 : strobe->count % STROBE_HISTORY;
    const double span = strobe->seconds - strobe->history_seconds[oldest];
    if (span < 10 * HISTORY_STEP_SECONDS) {
        return heard_cents;
    }
    const double beat_hz = (strobe->turns - strobe->history_turns[oldest]) / span;
    const double cents = 1200 * log2(1 + beat_hz / strobe->reference_hz);
    if (!(fabs(cents - heard_cents) < NEW_PITCH_CENTS)) {
        strobe->count = 0;
        return heard_cents;
    }
    return cents;
}

bool strobe_read(strobe_state *strobe, const cqt_source *source, double sample_rate, double seconds,
                 double heard_hz, double reference_hz, cqt_error *error) {
    const int64_t end = (int64_t)fmin((double)source->samples, seconds * sample_rate);
    const size_t count = (size_t)fmin(
        MOST_SAMPLES, sample_rate * fmax(SHORTEST_WINDOW_SECONDS, WINDOW_CYCLES / reference_hz));
    strobe->shown.pitched = heard_hz > 0 && reference_hz > 0 && end >= (int64_t)count;
    const double elapsed = (double)end / sample_rate - strobe->seconds;
    if (!strobe->shown.pitched || (elapsed == 0 && reference_hz == strobe->reference_hz)) {
        return true;
    }
    double complex sums[HARMONICS] = {0};
    if (!demodulate(source, end, count, reference_hz / sample_rate, sums, error)) {
        return false;
    }
    const bool goes_on =
        reference_hz == strobe->reference_hz && elapsed > 0 && elapsed < LONGEST_GAP_SECONDS;
    if (!goes_on) {
        strobe->reference_hz = reference_hz;
        strobe->count = 0;
        strobe->harmonic = 1;
        for (int harmonic = 2; harmonic <= HARMONICS; harmonic++) {
            if (2 * harmonic * reference_hz < sample_rate &&
                cabs(sums[harmonic - 1]) > 2 * cabs(sums[strobe->harmonic - 1])) {
                strobe->harmonic = harmonic;
            }
        }
    }
    const double phase = carg(sums[strobe->harmonic - 1]) / (2 * M_PI);
    if (goes_on) { /* The tuner's pitch tells how many whole turns have passed. */
        const double expected = strobe->harmonic * (heard_hz - reference_hz) * elapsed;
        strobe->turns +=
            (expected + remainder(phase - strobe->phase - expected, 1)) / strobe->harmonic;
    }
    strobe->phase = phase;
    strobe->seconds = (double)end / sample_rate;
    remember(strobe);
    strobe->shown.cents = measure_cents(strobe, 1200 * log2(heard_hz / reference_hz));
    for (int band = 0; band < STROBE_BANDS; band++) {
        const double stripes = ldexp(strobe->turns, band);
        strobe->shown.phases[band] = stripes - floor(stripes);
    }
    return true;
}
