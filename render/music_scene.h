/** The beats and chords in a scene. */
#pragma once

#include <tonefall/harmony.h>

/** How near to a beat in its lane the pointer takes hold of it. */
enum { BEAT_GRIP_POINTS = 6 };

typedef struct {
    bool shows_beats, shows_chords; /**< Each brings its lane beside the waterfall. */
    bool bar_axis;                  /**< The time axis counts bars, where there are beats. */
    cqt_beats beats;                /**< All of them, as bars are counted from the first. */
    cqt_chords chords;
    cqt_key key;        /**< It spells the chords. */
    const char *status; /**< In an empty lane: why it is empty. */
    const char *typed;  /**< If not NULL, the name that is being typed for `renamed`. */
    cqt_chord_span renamed;
} scene_music;
