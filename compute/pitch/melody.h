/** The likeliest way through a run of frames: pitches move little, and seldom start or stop. */
#pragma once

#include "compute/pitch/frames.h"

enum { MELODY_MOST_FRAMES = 128 };

/** Chooses a candidate of each frame, or FRAME_CANDIDATES for no pitch. */
void melody_choose(const pitch_frame *const *frames, size_t count, uint8_t *choices);
