/** Wall time, for pacing and for measuring. Positions in audio are counted in samples instead. */
#pragma once

/** Seconds on a clock that never jumps. Safe in an audio callback. */
double clock_seconds(void);

void clock_sleep(double seconds);
