/** Close looks at the waveform, a few periods long, for a pitch that is roughly known. */
#pragma once

#include "compute/pitch/pyramid.h"

typedef struct {
    float hz;
    float likeness; /**< The correlation of the waveform with itself a period later. */
    float power;    /**< Of the band that holds the first dozen or two harmonics. */
} period_match;

/** Finds the best period within a few percent of `hz`. */
period_match period_find(pyramid *audio, int64_t tick, float hz);

/** The pitch to a small fraction of a cent, from how fast the harmonics' phases turn. */
float period_refine(pyramid *audio, int64_t tick, float hz);
