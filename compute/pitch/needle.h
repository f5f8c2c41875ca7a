/** Steadies the latest pitches into what a tuner shows. */
#pragma once

#include <tonefall.h>

/** Frames lie 8 ms apart. At most two cycles of a usual vibrato are averaged; the frames before
 *  them show whether the oldest belong to another note. */
enum { NEEDLE_AVERAGED_FRAMES = 46, NEEDLE_FRAMES = 58 };

typedef struct {
    cqt_pitch pitch;
    size_t frames;     /**< How many were averaged. */
    float swing_cents; /**< From the lowest of them to the highest. */
} needle;

needle needle_steady(const cqt_pitch newest_first[NEEDLE_FRAMES]);
