/** Measures one note. Its held part starts as the middle, and grows to either side for as long as
 *  the pitch follows the model fitted so far, which a scoop or a release does not. */
#include "compute/measure/fit.h"

#include <math.h>
#include <stdlib.h>
#include <tonefall/measure.h>

enum { GROWTH_ROUNDS = 6, OUTLIER_CENTS = 550 };

/* The most that a scoop and a release can take of a note. */
#define SCOOP_SHARE 0.35
#define SCOOP_SECONDS 0.4
#define RELEASE_SHARE 0.25
#define RELEASE_SECONDS 0.3

#define HELD_DEVIATIONS 2.5
#define HELD_CENTS 1.5
#define VIBRATO_LEEWAY 0.08 /* Of its extent. */
#define DEPARTURE_SECONDS 0.08
#define RETURN_SECONDS 0.025
#define STRAIGHT_SECONDS 0.06

/* Real vibrato keeps its rate and phase for about this long, so longer notes are fitted in parts.
 */
#define WINDOW_SECONDS 0.8
#define VIBRATO_CYCLES 1.4
#define VIBRATO_SHARE 0.7
#define SHORTEST_VIBRATO_SECONDS 0.26

static int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/** Sorts `values`, of which there is at least one. */
static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static size_t steps_in(cents_curve curve, double seconds) {
    return (size_t)fmin(1e9, seconds / curve.step_seconds);
}

static step_range first_window(cents_curve curve, step_range range) {
    const size_t length = 1 + steps_in(curve, WINDOW_SECONDS);
    return range.end - range.first > length ? (step_range){range.first, range.first + length}
                                            : range;
}

static step_range last_window(cents_curve curve, step_range range) {
    return (step_range){range.end - (first_window(curve, range).end - range.first), range.end};
}

static bool follows(cents_curve curve, const note_fit *fit, size_t step) {
    const double limit = fmax(HELD_CENTS, HELD_DEVIATIONS * sqrt(fit->variance));
    return fabs(fit_residual(curve, fit, step)) <= limit;
}

/** How many steps beyond `edge`, of the `room` that lie in this direction, follow the model. Brief
 *  departures are passed over, and more is allowed in vibrato, whose rate is not yet exact. */
static size_t steps_that_follow(cents_curve curve, note_fit fit, size_t edge, int direction,
                                size_t room, bool strictly) {
    const double leeway = VIBRATO_LEEWAY * hypot(fit.cosine_cents, fit.sine_cents);
    fit.variance += strictly ? 0 : leeway * leeway;
    size_t reach = 0, run = 0;
    for (size_t i = 1; i <= room && i - run <= reach + steps_in(curve, DEPARTURE_SECONDS); i++) {
        run = follows(curve, &fit, direction > 0 ? edge + i : edge - i) ? run + 1 : 0;
        reach = run == i || run > steps_in(curve, RETURN_SECONDS) ? i : reach;
    }
    return reach;
}

static step_range find_held(cents_curve curve, size_t count) {
    const double seconds = (double)count * curve.step_seconds;
    const step_range core = {steps_in(curve, fmin(SCOOP_SECONDS, SCOOP_SHARE * seconds)),
                             count -
                                 steps_in(curve, fmin(RELEASE_SECONDS, RELEASE_SHARE * seconds))};
    if (isnan(fit_line(curve, core).centre_cents)) {
        return (step_range){0, count};
    }
    step_range held = core;
    for (int round = 0; round < GROWTH_ROUNDS; round++) {
        const bool strictly = round >= GROWTH_ROUNDS / 2;
        const step_range opening = first_window(curve, held);
        const note_fit head = fit_vibrato(curve, opening, 0.85, VIBRATO_SHARE);
        const note_fit tail = opening.end == held.end ? head
                                                      : fit_vibrato(curve, last_window(curve, held),
                                                                    0.85, VIBRATO_SHARE);
        held.first =
            core.first - steps_that_follow(curve, head, core.first, -1, core.first, strictly);
        held.end =
            core.end + steps_that_follow(curve, tail, core.end - 1, 1, count - core.end, strictly);
    }
    return held;
}

/** Finds vibrato in overlapping windows, and takes it out of `cents`. `scratch` is as long. */
static void remove_vibrato(double *cents, double step_seconds, step_range held, double *scratch,
                           cqt_measurement *out) {
    const cents_curve curve = {cents, step_seconds};
    const size_t length = first_window(curve, held).end - held.first;
    if ((double)length * step_seconds < SHORTEST_VIBRATO_SECONDS) {
        return;
    }
    const size_t slack = held.end - held.first - length;
    const size_t windows = 1 + (2 * slack + length - 1) / length;
    size_t found = 0, done = held.first;
    double weights = 0, hz = 0, extent = 0;
    for (size_t window = 0; window < windows; window++) {
        const size_t first = held.first + (window ? slack * window / (windows - 1) : 0);
        const step_range range = {first, first + length};
        const note_fit fit = fit_vibrato(curve, range, VIBRATO_CYCLES, VIBRATO_SHARE);
        const note_fit swing = {fit.middle, .vibrato_hz = fit.vibrato_hz, fit.cosine_cents,
                                fit.sine_cents, 0};
        const size_t end = window + 1 < windows ? first + length * 3 / 4 : held.end;
        for (; done < end; done++) {
            scratch[done] = fit_residual(curve, &swing, done);
        }
        if (fit.vibrato_hz > 0) {
            /* Windows in which the vibrato is still setting in fit worse, and count for less. */
            const double size = hypot(fit.cosine_cents, fit.sine_cents);
            const double weight = 1 / (1e-3 + fit.variance / (size * size));
            found++;
            weights += weight;
            hz += weight * fit.vibrato_hz;
            extent += weight * size;
        }
    }
    for (size_t step = held.first; step < held.end; step++) {
        cents[step] = scratch[step];
    }
    if (3 * found >= windows) {
        out->vibrato_hz = hz / weights;
        out->vibrato_cents = extent / weights;
    }
}

/** A note may be held straight before its vibrato sets in. Returns where that begins, and blanks
 *  what lies off the line from there to the rest of the held part. */
static size_t straight_start(double *cents, double step_seconds, step_range held) {
    const cents_curve curve = {cents, step_seconds};
    const note_fit line = fit_line(curve, held);
    size_t first = held.first, run = 0;
    for (size_t step = held.first; step-- > 0;) {
        run = follows(curve, &line, step) ? run + 1 : 0;
        first = run > steps_in(curve, STRAIGHT_SECONDS) ? step : first;
    }
    for (size_t step = first; step < held.first; step++) {
        cents[step] = follows(curve, &line, step) ? cents[step] : NAN;
    }
    return first;
}

static bool is_pitched(cqt_pitch pitch) {
    return pitch.hz > 0 && isfinite(pitch.hz);
}

/** Writes cents from the median pitch, which it returns; 0 if nothing is pitched. A tracker's slips
 *  of an octave or a fifth count as no pitch. */
static double to_cents(const cqt_pitch *pitches, size_t count, double *cents) {
    size_t pitched = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_pitched(pitches[i])) {
            cents[pitched++] = pitches[i].hz;
        }
    }
    if (!pitched) {
        return 0;
    }
    const double median_hz = median(cents, pitched - (pitched % 2 == 0));
    for (size_t i = 0; i < count; i++) {
        const double distance = 1200 * log2(pitches[i].hz / median_hz);
        cents[i] = fabs(distance) < OUTLIER_CENTS ? distance : NAN;
    }
    return median_hz;
}

static double level_db(const cqt_pitch *pitches, const double *cents, step_range range) {
    double power = 0, count = 0;
    for (size_t i = range.first; i < range.end; i++) {
        if (!isnan(cents[i])) {
            power += (double)pitches[i].amplitude * pitches[i].amplitude;
            count++;
        }
    }
    return fmax(CQT_SILENCE_DB, 10 * log10(power / count));
}

static size_t step_at(cqt_contour contour, double seconds) {
    const double step = round((seconds - contour.start_seconds) / contour.step_seconds);
    return (size_t)fmin((double)contour.count, fmax(0, step));
}

bool cqt_measure_span(cqt_contour contour, double start_seconds, double end_seconds,
                      cqt_measurement *measurement, cqt_error *error) {
    if (!measurement || (contour.count && !contour.pitches) || !(contour.step_seconds > 0)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "no contour to measure");
    }
    *measurement = (cqt_measurement){start_seconds, end_seconds, start_seconds, end_seconds,
                                     .db = CQT_SILENCE_DB};
    size_t first = step_at(contour, start_seconds), end = step_at(contour, end_seconds);
    while (first < end && !is_pitched(contour.pitches[first])) {
        first++;
    }
    while (first < end && !is_pitched(contour.pitches[end - 1])) {
        end--;
    }
    if (first >= end) {
        return true;
    }
    const size_t count = end - first;
    double *cents = calloc(2 * count, sizeof *cents);
    if (!cents) {
        return cqt_out_of_memory(error);
    }
    const cents_curve curve = {cents, contour.step_seconds};
    const double median_hz = to_cents(contour.pitches + first, count, cents);
    step_range held = find_held(curve, count);
    remove_vibrato(cents, contour.step_seconds, held, cents + count, measurement);
    if (measurement->vibrato_hz > 0) {
        held.first = straight_start(cents, contour.step_seconds, held);
    }
    const note_fit line = fit_line(curve, held);
    const double origin = contour.start_seconds + (double)first * contour.step_seconds;
    measurement->held_start_seconds = origin + (double)held.first * contour.step_seconds;
    measurement->held_end_seconds = origin + (double)held.end * contour.step_seconds;
    measurement->hz = median_hz * exp2(line.centre_cents / 1200);
    measurement->drift_cents_per_second = line.slope;
    measurement->db = level_db(contour.pitches + first, cents, held);
    free(cents);
    return true;
}
