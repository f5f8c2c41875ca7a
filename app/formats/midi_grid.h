/** Places notes among beats for a MIDI file: the bars, the tempo map and quantising. */
#pragma once

#include "app/formats/midi.h"

/** Beats from the file's start, at beat 0, to past its last note. Times are the recording's. */
typedef struct {
    cqt_beat *beats;
    size_t count;
    bool compound; /**< Whether beats divide in three, as in 6/8. */
} midi_grid;

/** `notes` are sorted by start, and the score has two beats or more. Release with free(beats). */
bool midi_grid_create(const midi_score *score, const midi_note *notes, size_t count,
                      midi_grid *grid, cqt_error *error);

/** Moves beats by up to `tolerance_beats` so that the tempo changes seldom. */
void midi_grid_steady(midi_grid *grid, double tolerance_beats);

/** Rounds notes, sorted by start and timed in beats instead of seconds, to parts of a beat:
 * `beat_grid` of them, or with 0 those that suit each beat. */
void midi_quantise(midi_note *notes, size_t count, bool compound, unsigned beat_grid);
