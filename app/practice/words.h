/** A song's syllables, laid on the notes of a target as they are drawn. */
#pragma once

#include "app/formats/midi_reader.h"
#include "app/practice/assessment.h"

/** All zeros has none. They point into the song. */
typedef struct {
    scene_syllable *syllables;
    size_t count;
    bool right_to_left;
} target_words;

/** Replaces `words`, and gives each target in `judged` its syllable. `music` may be NULL, and
 * starts at `offset_seconds`. */
bool words_lay(target_words *words, const song *music, size_t part, double offset_seconds,
               cqt_timing timing, assessment *judged, cqt_error *error);
void words_release(target_words *words);
