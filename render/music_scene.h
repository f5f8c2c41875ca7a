/** The beats and chords in a scene. */
#pragma once

#include <tonefall/harmony.h>

/** Where beats lie closer than this, only bars are drawn and snapped to. */
enum { LEAST_BEAT_GAP_POINTS = 12 };

typedef struct {
    bool shows_beats, shows_chords; /**< Each brings its lane beside the waterfall. */
    bool bar_axis;                  /**< The time axis counts bars, where there are beats. */
    cqt_beats beats;                /**< All of them, as bars are counted from the first. */
    const cqt_beat *pointed;        /**< The one that a press would take hold of, or NULL. */
    cqt_chords chords;
    cqt_key key;        /**< It spells the chords. */
    const char *status; /**< In an empty lane: why it is empty. */
    const char *typed;  /**< If not NULL, the name that is being typed for `renamed`. */
    cqt_chord_span renamed;
} scene_music;
