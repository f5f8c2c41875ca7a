/** Verdicts on notes, and the summary of a performance. */
#include <math.h>
#include <stdlib.h>
#include <tonefall/measure.h>

#define TUNING_GAIN 0.15 /* How quickly the tuning is taken to follow each note. */

cqt_verdict cqt_verdict_of(double cents, double tolerance_cents) {
    if (fabs(cents) <= tolerance_cents) {
        return CQT_GOOD;
    }
    return !(fabs(cents) <= CQT_WRONG_CENTS) ? CQT_WRONG : cents < 0 ? CQT_FLAT : CQT_SHARP;
}

const char *cqt_verdict_name(cqt_verdict verdict) {
    static const char *const names[] = {"good", "flat", "sharp", "wrong", "missed"};
    return (unsigned)verdict <= CQT_MISSED ? names[verdict] : "";
}

cqt_result cqt_judge(cqt_measurement sung, const cqt_temperament *temperament, double a4_hz,
                     double tolerance_cents) {
    const cqt_step step = cqt_temperament_nearest(temperament, sung.hz, a4_hz);
    if (!(step.hz > 0)) {
        return (cqt_result){.sung = sung, .verdict = CQT_MISSED};
    }
    const double cents = 1200 * log2(sung.hz / step.hz);
    return (cqt_result){sung, step.note, step.hz, cents, cqt_verdict_of(cents, tolerance_cents)};
}

/** Lists the errors and their times, and returns how many. The tuning is followed from note to
 *  note, so that a singer may sink past the next semitone, and so that wrong notes are left out. */
static size_t follow_tuning(const cqt_result *results, size_t count, bool targeted, double *times,
                            double *errors) {
    double tuning = NAN;
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const cqt_result *result = &results[i];
        if (result->verdict == CQT_MISSED || (isnan(tuning) && result->verdict == CQT_WRONG)) {
            continue;
        }
        if (isnan(tuning)) {
            tuning = targeted ? 0 : result->cents / 2;
        }
        const double step = result->cents - tuning;
        const double cents = tuning + (targeted ? step : remainder(step, 100));
        if (result->verdict != CQT_WRONG || fabs(cents - tuning) <= 0.75 * CQT_WRONG_CENTS) {
            tuning += TUNING_GAIN * (cents - tuning);
            times[listed] = (result->sung.start_seconds + result->sung.end_seconds) / 2;
            errors[listed++] = cents;
        }
    }
    return listed;
}

static int compare_values(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double sort_for_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/** The rise of a line through the medians of the first and last thirds, which one bad note does
 *  not move. */
static double tuning_drift(const cqt_result *results, size_t count, bool targeted) {
    double *times = calloc(2 * count + 1, sizeof *times), drift = 0;
    const size_t listed = times ? follow_tuning(results, count, targeted, times, times + count) : 0;
    if (listed > 1) {
        double *errors = times + count;
        const size_t third = (listed + 2) / 3, last = listed - third;
        const double seconds = times[listed - 1] - times[0];
        const double run = sort_for_median(times + last, third) - sort_for_median(times, third);
        const double rise = sort_for_median(errors + last, third) - sort_for_median(errors, third);
        drift = run > 0 ? seconds * rise / run : 0;
    }
    free(times);
    return drift;
}

cqt_summary cqt_summarize(const cqt_result *results, size_t count, bool targeted) {
    cqt_summary summary = {.notes = results ? count : 0};
    double sung = 0;
    for (size_t i = 0; i < summary.notes; i++) {
        const cqt_result *result = &results[i];
        summary.verdicts[(unsigned)result->verdict < CQT_MISSED ? result->verdict : CQT_MISSED]++;
        if (result->verdict != CQT_MISSED) {
            summary.lowest_hz =
                sung > 0 ? fmin(summary.lowest_hz, result->sung.hz) : result->sung.hz;
            summary.highest_hz = fmax(summary.highest_hz, result->sung.hz);
            summary.mean_error_cents += fabs(result->cents);
            summary.mean_cents += result->cents;
            sung++;
        }
    }
    if (sung > 0) {
        summary.share_in_tune = (double)summary.verdicts[CQT_GOOD] / (double)count;
        summary.mean_error_cents /= sung;
        summary.mean_cents /= sung;
        summary.drift_cents = tuning_drift(results, summary.notes, targeted);
    }
    return summary;
}
