/** What the beat network reads: a row of cues for each frame, from the sound and from its notes.
 *  compute/training/beats calls these same functions, so any change here needs new weights. */
#pragma once

#include <tonefall/transcribe.h>

enum {
    BEAT_FRAMES_PER_SECOND = 50,
    SOUND_FEATURES = 20,
    NOTE_FEATURES = 20,
    BEAT_FEATURES = SOUND_FEATURES + NOTE_FEATURES,
};

/** A frame is centred on its index / BEAT_FRAMES_PER_SECOND. */
typedef struct {
    float sound[SOUND_FEATURES], notes[NOTE_FEATURES];
} beat_frame;

/** Each fills its half of `frames`, which start as zeros. Neither depends on the level. */
bool beat_sound_features(const cqt_source *source, double sample_rate, beat_frame *frames,
                         size_t count, cqt_error *error);
bool beat_note_features(const cqt_heard_note *notes, size_t note_count, beat_frame *frames,
                        size_t count, cqt_error *error);

/** Whether a sound or a note plainly starts in the frame. */
bool beat_sound_starts(const beat_frame *frame);
bool beat_note_starts(const beat_frame *frame);

typedef struct {
    float classes[CQT_PITCH_CLASSES];
} chroma_frame;

/** From 0 to 1: how unlike the `span` frames from `at` are to the `span` before. */
float chroma_change(const chroma_frame *chroma, size_t count, size_t at, size_t span);

/** Replaces each value by the greatest within about three seconds. */
void spread_maximum(float *values, size_t count);
