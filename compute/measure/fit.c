#include "compute/measure/fit.h"

#include <complex.h>
#include <math.h>

enum { LINE_TERMS = 2, TERMS = 4, REFINEMENTS = 7, LEAST_STEPS = 10 };

#define SLOWEST_VIBRATO_HZ 2.75
#define FASTEST_VIBRATO_HZ 12.0
#define NARROWEST_VIBRATO_CENTS 4.0

/** Solves normal equations whose right side is the last column. False if they are singular. */
static bool solve(double sums[TERMS][TERMS + 1], size_t terms, double solution[TERMS]) {
    for (size_t pivot = 0; pivot < terms; pivot++) {
        if (!(sums[pivot][pivot] > 1e-12)) {
            return false;
        }
        for (size_t row = 0; row < terms; row++) {
            const double factor = row == pivot ? 0 : sums[row][pivot] / sums[pivot][pivot];
            for (size_t column = pivot; column <= TERMS; column++) {
                sums[row][column] -= factor * sums[pivot][column];
            }
        }
    }
    for (size_t row = 0; row < terms; row++) {
        solution[row] = sums[row][TERMS] / sums[row][row];
    }
    return true;
}

static note_fit fit_at(cents_curve curve, step_range range, double vibrato_hz) {
    note_fit fit = {.middle = (double)(range.first + range.end - 1) / 2, .vibrato_hz = vibrato_hz};
    const size_t terms = vibrato_hz > 0 ? TERMS : LINE_TERMS;
    const double radians = 2 * M_PI * vibrato_hz * curve.step_seconds;
    const double complex turn = cexp(I * radians);
    double complex phase = cexp(I * radians * ((double)range.first - fit.middle));
    double sums[TERMS][TERMS + 1] = {{0}}, squares = 0;
    for (size_t step = range.first; step < range.end; step++, phase *= turn) {
        const double values[TERMS + 1] = {1, ((double)step - fit.middle) * curve.step_seconds,
                                          creal(phase), cimag(phase), curve.cents[step]};
        if (isnan(values[TERMS])) {
            continue;
        }
        squares += values[TERMS] * values[TERMS];
        for (size_t row = 0; row < terms; row++) {
            for (size_t column = 0; column <= TERMS; column++) {
                sums[row][column] += values[row] * values[column];
            }
        }
    }
    const double count = sums[0][0];
    const double moments[TERMS] = {sums[0][TERMS], sums[1][TERMS], sums[2][TERMS], sums[3][TERMS]};
    double solution[TERMS] = {count > 0 ? moments[0] / count : NAN};
    solve(sums, terms, solution); /* Where that fails, the mean stands. */
    for (size_t term = 0; term < terms; term++) {
        squares -= solution[term] * moments[term];
    }
    fit.centre_cents = solution[0];
    fit.slope = solution[1];
    fit.cosine_cents = solution[2];
    fit.sine_cents = solution[3];
    fit.variance = count > 0 ? fmax(0, squares / count) : 0;
    return fit;
}

note_fit fit_line(cents_curve curve, step_range range) {
    return fit_at(curve, range, 0);
}

static void try_rate(cents_curve curve, step_range range, double hz, note_fit *best) {
    const note_fit fit = fit_at(curve, range, hz);
    if (fit.variance < best->variance) {
        *best = fit;
    }
}

note_fit fit_vibrato(cents_curve curve, step_range range, double least_cycles, double least_share) {
    const note_fit line = fit_line(curve, range);
    const double seconds = (double)(range.end - range.first) * curve.step_seconds;
    const double slowest = fmax(SLOWEST_VIBRATO_HZ, least_cycles / seconds);
    const double fastest = fmin(FASTEST_VIBRATO_HZ, 0.25 / curve.step_seconds);
    if (range.end - range.first < LEAST_STEPS || slowest > fastest ||
        line.variance < NARROWEST_VIBRATO_CENTS) {
        return line;
    }
    note_fit best = {.variance = INFINITY};
    double spacing = 0.3 / seconds;
    for (int i = 0; slowest + i * spacing <= fastest; i++) {
        try_rate(curve, range, slowest + i * spacing, &best);
    }
    for (int i = 0; i < REFINEMENTS; i++) {
        const double hz = best.vibrato_hz;
        spacing /= 2;
        try_rate(curve, range, hz - spacing, &best);
        try_rate(curve, range, hz + spacing, &best);
    }
    const bool found = best.vibrato_hz >= slowest && best.vibrato_hz <= fastest &&
                       best.variance <= (1 - least_share) * line.variance &&
                       hypot(best.cosine_cents, best.sine_cents) >= NARROWEST_VIBRATO_CENTS;
    return found ? best : line;
}

double fit_residual(cents_curve curve, const note_fit *fit, size_t step) {
    const double seconds = ((double)step - fit->middle) * curve.step_seconds;
    const double radians = 2 * M_PI * fit->vibrato_hz * seconds;
    return curve.cents[step] - fit->centre_cents - fit->slope * seconds -
           fit->cosine_cents * cos(radians) - fit->sine_cents * sin(radians);
}
