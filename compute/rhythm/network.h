/** The beat network: dilated convolutions over time, trained by compute/training/beats. */
#pragma once

#include "compute/rhythm/features.h"

/** Natural logarithms of odds. */
typedef struct {
    float beat;  /**< That a beat falls in the frame. */
    float first; /**< That such a beat is the first of its bar. */
} beat_odds;

bool beat_network_run(const beat_frame *frames, size_t count, beat_odds *out, cqt_error *error);
