/** The range of pitch that a piece of music uses, from short looks at the spectrum spread over it.
 */
#pragma once

#include "app/platform/job.h"
#include "app/project/take.h"

/** MIDI numbers at A4 = 440 Hz. Both 0 for silence. */
typedef struct {
    double low, high;
} note_span;

/** From the lowest notes to the highest strong partials, within the piano's range. It reports to
 *  `job`, which may be NULL. */
bool music_range_find(take_channel audio, background_job *job, note_span *range, cqt_error *error);
