/** Recordings made of harmonic tones, for the tests of pitch analysis. */
#pragma once

#include "tests/unit/engines.h"

typedef struct {
    double sample_rate;
    size_t count;
    float *samples;
} recording;

/** Harmonic k has amplitude 0.2 / k. */
typedef struct {
    double hz, from_seconds, to_seconds;
    int lowest_harmonic, highest_harmonic; /**< Default 1 and 8. */
    double vibrato_cents;                  /**< To either side, 5.5 times a second. */
} tone;

/** Silence, whose samples the caller frees. */
recording make_recording(double sample_rate, double seconds);
void add_tone(recording audio, tone sound);

/** White noise this far below a tone with the default harmonics. */
void add_hiss(recording audio, double below_db);

/** The whole recording, which must outlive the source. */
cqt_source recording_source(recording *audio);

cqt_tracker *start_tracker(recording audio);
