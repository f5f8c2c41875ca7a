/** What a scene shows of practice: measured notes, the target's notes and words, and the strobe. */
#pragma once

#include <tonefall/measure.h>

/** A sung note. One that answers no note of the target is `extra`, and has no verdict. */
typedef struct {
    cqt_result result;
    bool extra;
} scene_bar;

/** A note to sing, on the scene's clock and in the singer's octave. */
typedef struct {
    cqt_target note;
    bool missed;
    double sung_hz;       /**< 0 if it was not. */
    const char *syllable; /**< May be NULL. */
} scene_target;

typedef struct {
    double seconds, end_seconds;
    const char *text; /**< With a space at one end where a word ends. */
    bool starts_line;
} scene_syllable;

/** Each list is in order of time. */
typedef struct {
    bool shown; /**< Notes are being measured, although there may be none yet. */
    const scene_bar *bars;
    const scene_target *targets;
    const scene_syllable *syllables;
    size_t bar_count, target_count, syllable_count;
    double low_hz, high_hz; /**< The range of the targets, and of what was sung to them. */
    bool right_to_left;     /**< The words are. */
    double tolerance_cents;
    const scene_bar *selection; /**< The selected stretch, measured as one note. May be NULL. */
    cqt_summary passage;        /**< Or the notes in it, if there are several. */
    /** How fast the music went while it was sung over, which the take was compressed by. 0 is 1. */
    double speed;
    unsigned count_in_beat; /**< From 1 during a count-in, else 0. */
    bool legend;            /**< Explains the colours, for a reader with no pointer. */
} scene_practice;

enum { STROBE_BANDS = 4 };

/** Band n follows harmonic 2^n. Its stripes stand still while the pitch is exact. */
typedef struct {
    bool shown, pitched;
    double cents; /**< Measured from the phase, to well under 0.1. */
    double
        phases[STROBE_BANDS]; /**< In stripes, from 0 to 1; they rise while the pitch is sharp. */
} scene_strobe;
