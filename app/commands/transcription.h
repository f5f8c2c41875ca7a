/** The notes, beats, key and chords of one input, for the commands that write them. */
#pragma once

#include "app/commands/note_device.h"
#include "app/project/music_edits.h"

/** It covers --start and --duration, in the file's own times. What the command does not write
 *  may be empty. */
typedef struct {
    cqt_note_list notes;
    cqt_key key;
    cqt_beats beats;
    cqt_chords chords;
    beat_list beat_memory;
    chord_list chord_memory;
} transcription;

/** Reads and analyses the job's input, showing progress, and applies a project's corrections. Call
 * transcription_free either way. */
bool transcription_run(batch_lane *lane, batch_job *job, transcription *result, cqt_error *error);
void transcription_free(transcription *result);
