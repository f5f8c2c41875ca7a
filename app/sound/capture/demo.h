/** The built-in signal: eight sines an octave apart, 55 to 7040 Hz, then a tune, round and
 *  round. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DEMO_SAMPLE_RATE = 48000 };

/** Writes samples `first` to `first + count - 1`, in stereo. `first` is at least 0. */
void demo_render(int64_t first, size_t count, float *stereo);
