/** Scores for a proposed pitch. Its *merit* compares it with its rivals, and settles the octave.
 *  Its *voicing* compares it with no pitch at all. Both are on the scale of log odds. */
#pragma once

#include "compute/pitch/period.h"
#include "compute/pitch/series.h"

typedef struct {
    series harmonics;
    float doubt; /**< How badly it fits a window four times as long: 0 to 2. */
    float merit; /**< From the spectra alone. */
} proposal;

/** `own` holds the partials that proposed `harmonics`, and `longer` those of a longer window. */
proposal evidence_from_spectra(series harmonics, const partial_list *own,
                               const partial_list *longer);

/** What the waveform adds to a proposal's merit. At most 0: for one that repeats exactly, in a band
 *  that holds all of the sound. */
float evidence_waveform_merit(period_match match, band_powers now);

/** From 0 to 1: how likely the proposal is to be only the common root of notes that overlap, or the
 *  undertone of a rough voice. */
float evidence_hollowness(const proposal *pitch, period_match match);

float evidence_voicing(const proposal *pitch, period_match match, band_powers recent_peak);
