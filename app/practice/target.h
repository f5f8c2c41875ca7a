/** What should be sung: one part of a MIDI file, or the melody of a recording. */
#pragma once

#include "app/formats/midi_reader.h"
#include "app/practice/performance.h"

typedef struct {
    song *music; /**< NULL for a recording. */
    size_t part;
    cqt_measurements melody; /**< Of a recording. */
} target_file;

/** `part` is as song_find_part has it; a recording has one. Errors name the file. Release `out`
 *  with target_release, whether or not this fails. */
bool target_open(const char *path, const char *part, progress_hook progress, target_file *out,
                 cqt_error *error);
void target_release(target_file *target);

/** A MIDI file's notes are tuned to the temperament, and a recording's keep their own pitch.
 *  Release with free. */
cqt_target *target_notes(const target_file *target, const cqt_temperament *temperament,
                         double a4_hz, size_t *count, cqt_error *error);
