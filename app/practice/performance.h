/** One voice's contour and notes, from audio that has ended. */
#pragma once

#include <tonefall/measure.h>

/** Told how far the work has come, from 0 to 1. It stops the work by failing. */
typedef struct {
    bool (*report)(void *context, double fraction, cqt_error *error);
    void *context;
} progress_hook;

typedef struct {
    cqt_contour contour;
    cqt_measurements notes;
} performance;

typedef struct {
    const cqt_source *source;
    double sample_rate;
    double start_seconds, end_seconds; /**< The end may be INFINITY. */
    double a4_hz;
    progress_hook progress; /**< May be zero. */
} performance_request;

/** Release `out` with performance_release, whether or not this fails. */
bool performance_measure(const performance_request *request, performance *out, cqt_error *error);
void performance_release(performance *sung);
