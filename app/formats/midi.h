/** Notes as a standard MIDI file: one track, at 120 beats a minute. */
#pragma once

#include "app/platform/output.h"

/** The track is kept in memory, at about ten bytes a note, because its length comes first. */
typedef struct midi_track midi_track;

midi_track *midi_create(cqt_error *error);
void midi_destroy(midi_track *track);

/** Notes come in order and do not overlap. Their times count from `origin_seconds`. */
void midi_add(midi_track *track, cqt_note_event note, double origin_seconds);

/** Ends the track and writes the file. Fails too if memory ran out for a note. */
bool midi_write(midi_track *track, output *out, cqt_error *error);
