/** Writes notes as a standard MIDI file of one track. */
#pragma once

#include "app/platform/output.h"

#include <tonefall/rhythm.h>

/** The notes are kept in memory until they are written. */
typedef struct midi_track midi_track;

midi_track *midi_create(cqt_error *error);
void midi_destroy(midi_track *track);

typedef struct {
    double start_seconds, end_seconds;
    int note;     /**< One outside 0 to 127 is left out. */
    int velocity; /**< From 1 to 127. */
} midi_note;

/** Notes come in any order and may overlap. A note ends where the next of its pitch starts. */
void midi_add_note(midi_track *track, midi_note note);

/** The same, with velocity from amplitude, and times that count from `origin_seconds`. */
void midi_add(midi_track *track, cqt_note_event note, double origin_seconds);

/** All zeros is the notes as played, at 120 beats a minute, with no metre and no key. */
typedef struct {
    cqt_beats beats; /**< Two or more give the tempo map and the metre. */
    cqt_key key;
    bool quantise;      /**< Moves notes to quarters or thirds of a beat, or halves of those. */
    unsigned beat_grid; /**< If not 0, quantising divides every beat in this many parts. */
    /** Starts the file at the first note's beat. Otherwise notes keep the recording's times. */
    bool trim;
    double latest_start_seconds; /**< If above 0, a trimmed file starts no later than this. */
} midi_score;

/** Writes the file. Fails too if memory ran out for a note. */
bool midi_write_score(midi_track *track, const midi_score *score, output *out, cqt_error *error);

/** The same, with a score of all zeros. */
bool midi_write(midi_track *track, output *out, cqt_error *error);
