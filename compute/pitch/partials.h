/** The sinusoids that stand out of a short spectrum. */
#pragma once

#include "compute/pitch/pyramid.h"

enum { PARTIALS_WINDOW = 1024, PARTIALS_MOST = 32, PARTIALS_FFT_PASSES = 9 };

/** Strongest first; unused places are zero. */
typedef struct {
    size_t count;
    float hz[PARTIALS_MOST];
    /** The root of the height above the noise: nearer to what is heard than power is, so that weak
     *  partials still count. It is less in bass and treble, and for a peak that may be noise
     *  itself. Weights add up to 1. */
    float weight[PARTIALS_MOST];
    float above_band; /**< The share of the window's power that is too high to be searched. */
    float total;      /**< What they added up to before they were scaled. */
} partial_list;

/** Tables that never change. */
typedef struct {
    float window[PARTIALS_WINDOW];
    float turn_re[PARTIALS_FFT_PASSES][PARTIALS_WINDOW / 4];
    float turn_im[PARTIALS_FFT_PASSES][PARTIALS_WINDOW / 4];
    float split_re[PARTIALS_WINDOW / 2], split_im[PARTIALS_WINDOW / 2];
    uint16_t place[PARTIALS_WINDOW / 2];
} partial_finder;

void partials_prepare(partial_finder *finder);

/** Looks at PARTIALS_WINDOW samples of a level around `tick`. */
void partials_find(const partial_finder *finder, pyramid *audio, unsigned level, int64_t tick,
                   partial_list *found);
