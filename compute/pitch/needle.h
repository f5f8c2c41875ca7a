/** Steadies the latest pitches into what a tuner shows. */
#pragma once

#include <tonefall.h>

/** Two cycles of a usual vibrato, in frames 8 ms apart. */
enum { NEEDLE_FRAMES = 46 };

typedef struct {
    cqt_pitch pitch;
    size_t frames;     /**< How many were averaged. */
    float swing_cents; /**< From the lowest of them to the highest. */
} needle;

needle needle_steady(const cqt_pitch newest_first[NEEDLE_FRAMES]);
