/** Decoding needs FFmpeg, which is not built for other systems. */
#include "tests/unit/recordings.h"
#include "tests/unit/support.h"

float *read_recording(const char *name, size_t count, unsigned sample_rate) {
    (void)name, (void)count, (void)sample_rate;
    skip();
    return NULL;
}
