/** Real recordings from the `shared/audio` folder beside the checkout. */
#pragma once

#include <stddef.h>

/** The first `count` samples of a recording, mixed to mono at this rate, and then zeros. Free it.
 * The test is skipped if the recording is absent. */
float *read_recording(const char *name, size_t count, unsigned sample_rate);
