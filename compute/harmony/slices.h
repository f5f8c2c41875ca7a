/** Time divided wherever a chord might change, with what sounds in each part. */
#pragma once

#include <tonefall/harmony.h>

typedef struct {
    double start_seconds;
    /** Seconds of evidence for each pitch class. Together they are at most the slice's length. */
    float classes[CQT_PITCH_CLASSES];
    /** The share of each in the seconds around, from 0 to 1 for the commonest. It stands for the
     * key. */
    float context[CQT_PITCH_CLASSES];
    int lowest_note;   /**< 0 in silence. */
    float bass_weight; /**< Seconds of evidence that this note is the bass. */
} slice;

/** Returns `*count` slices and one more that starts at `seconds`. Release with free. */
slice *slices_create(const cqt_heard_note *notes, size_t note_count, double seconds, size_t *count,
                     cqt_error *error);

/** Whether a note is one that analysis can use. */
bool note_is_sound(cqt_heard_note note);
