/** A strobe tuner: the phase of a note against an exact reference. */
#pragma once

#include "render/practice_scene.h"

enum { STROBE_HISTORY = 64 };

/** All zeros has heard nothing. */
typedef struct {
    double reference_hz;
    int harmonic;   /**< The one whose phase is followed. */
    double seconds; /**< Of the latest reading. */
    double turns;   /**< How far the fundamental has run ahead of the reference. */
    double phase;   /**< Of the harmonic at the latest reading, in turns. */
    size_t count;
    double history_seconds[STROBE_HISTORY], history_turns[STROBE_HISTORY];
    scene_strobe shown;
} strobe_state;

/** Reads the audio just before `seconds`. `heard_hz` is the tuner's pitch, or 0, and
 *  `reference_hz` the pitch that is in tune. */
bool strobe_read(strobe_state *strobe, const cqt_source *source, double sample_rate, double seconds,
                 double heard_hz, double reference_hz, cqt_error *error);
