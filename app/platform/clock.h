/** Wall time, for pacing and for measuring. Positions in audio are counted in samples instead. */
#pragma once

#include <time.h>

/** Seconds on a clock that never jumps. Safe in an audio callback. */
double clock_seconds(void);

void clock_sleep(double seconds);

/** That many seconds from now on CLOCK_MONOTONIC, for timed waits. */
struct timespec clock_deadline(double seconds);
