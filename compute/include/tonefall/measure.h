/** One voice or instrument, note by note: how each note was sung, and how that compares with what
 *  should have been sung.
 *
 *      audio - cqt_contour_track -> contour - cqt_measure_notes -> measurements
 *      measurements - cqt_judge, or with targets cqt_compare -> results - cqt_summarize -> summary
 *
 *  To measure live, call cqt_measure_notes on the contour since the last note that has settled. */
#ifndef TONEFALL_MEASURE_H
#define TONEFALL_MEASURE_H

#include <tonefall.h>
#include <tonefall/temperament.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- Measuring --------------------------------------------------------------------------- */

/** Evenly spaced pitches from cqt_track. Vibrato needs steps of 20 ms or less. */
typedef struct {
    cqt_pitch *pitches; /**< Only read, except by cqt_contour_track and cqt_contour_release. */
    size_t count;
    double start_seconds, step_seconds;
} cqt_contour;

/** The spacing of pitches for which the stated accuracy holds: about 5 ms. */
size_t cqt_contour_hop_samples(double sample_rate);

/** Tracks the whole of mono audio in memory. Release `contour` with cqt_contour_release. */
bool cqt_contour_track(const float *samples, size_t count, double sample_rate, cqt_contour *contour,
                       cqt_error *error);
void cqt_contour_release(cqt_contour *contour);

/** All but the first two describe the held part, which leaves out the scoop and the release. */
typedef struct {
    double start_seconds, end_seconds;
    double held_start_seconds, held_end_seconds;
    double hz; /**< The centre; 0 if nothing is pitched. */
    double drift_cents_per_second;
    double vibrato_hz;    /**< 0 where there is none. */
    double vibrato_cents; /**< Half the swing. */
    double db;            /**< A full-scale sine reads 0. */
} cqt_measurement;

/** Measures a stretch of the contour as one note. */
bool cqt_measure_span(cqt_contour contour, double start_seconds, double end_seconds,
                      cqt_measurement *measurement, cqt_error *error);

typedef struct {
    cqt_measurement *notes; /**< In order of time, and not overlapping. */
    size_t count;
} cqt_measurements;

/** Finds the notes and measures each. Release `found` with cqt_measurements_release. */
bool cqt_measure_notes(cqt_contour contour, double a4_hz, cqt_measurements *found,
                       cqt_error *error);
void cqt_measurements_release(cqt_measurements *found);

/* ---- Judging ----------------------------------------------------------------------------- */

enum { CQT_DEFAULT_TOLERANCE_CENTS = 25, CQT_WRONG_CENTS = 100 };

typedef enum { CQT_GOOD, CQT_FLAT, CQT_SHARP, CQT_WRONG, CQT_MISSED } cqt_verdict;

/** Good within the tolerance, flat or sharp up to CQT_WRONG_CENTS, and wrong beyond. */
cqt_verdict cqt_verdict_of(double cents, double tolerance_cents);

/** "good", "flat", "sharp", "wrong" or "missed". */
const char *cqt_verdict_name(cqt_verdict verdict);

typedef struct {
    cqt_measurement sung; /**< For a missed note only the times are set: where it was due. */
    int note;             /**< What it is judged against, */
    double target_hz;     /**< and that note's pitch in the octave nearest to the singer. */
    double cents;
    cqt_verdict verdict;
} cqt_result;

/** Judges a note against the nearest step of a temperament. */
cqt_result cqt_judge(cqt_measurement sung, const cqt_temperament *temperament, double a4_hz,
                     double tolerance_cents);

/** A note that should be sung. Any octave of `hz` counts. */
typedef struct {
    double start_seconds, end_seconds;
    int note;
    double hz;
} cqt_target;

typedef enum {
    /** The performance has its own start and tempo, and may leave notes out or add some. Memory
     *  grows with the number of notes; time with the product of the two numbers. */
    CQT_OWN_TIME,
    /** It was sung along with the target, and both have one clock. */
    CQT_TARGET_TIME,
} cqt_timing;

typedef struct {
    cqt_contour contour;
    cqt_measurements sung;     /**< From cqt_measure_notes on that contour. */
    const cqt_target *targets; /**< In order of their starts. */
    size_t target_count;
    cqt_timing timing;
    double tolerance_cents;
} cqt_comparison;

/** Writes one result for each target. To align two takes, make targets of the notes of one. */
bool cqt_compare(const cqt_comparison *comparison, cqt_result *results, cqt_error *error);

/** The moment of the performance that belongs to this moment of the target, and the reverse. */
double cqt_sung_seconds(const cqt_target *targets, const cqt_result *results, size_t count,
                        double target_seconds);
double cqt_target_seconds(const cqt_target *targets, const cqt_result *results, size_t count,
                          double sung_seconds);

typedef struct {
    size_t notes;
    size_t verdicts[CQT_MISSED + 1]; /**< How many notes have each. */
    double share_in_tune;            /**< Good notes among all, from 0 to 1. */
    /* The rest describe the notes that were sung, and are 0 if none was. */
    double mean_error_cents; /**< Without its sign. */
    double mean_cents;       /**< With it: below 0 for a singer who tends to be flat. */
    double lowest_hz, highest_hz;
    double drift_cents; /**< How far the tuning rose from the first note to the last. */
} cqt_summary;

/** `targeted` says that the results come from cqt_compare rather than cqt_judge. */
cqt_summary cqt_summarize(const cqt_result *results, size_t count, bool targeted);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
