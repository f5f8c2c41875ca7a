/** Synthesised notes on a take's timeline. They follow the speed, the shift and the loop. */
#pragma once

#include "app/sound/playback/playhead.h"

/** Adds a block of the course's parts and count-in to `stereo`. Sample 0 is where the take starts
 *  to sound, at `from_seconds`, so the count-in has negative samples. */
void accompaniment_add(const play_course *course, unsigned sample_rate, int64_t first,
                       float *stereo);
