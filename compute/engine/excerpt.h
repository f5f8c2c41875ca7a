/** The audio last read from a source. At the live edge, the next request is nearly the same. */
#pragma once

#include "compute/memory.h"

/** All zeros is empty. Release with free(samples.data). */
typedef struct {
    float_buffer samples;
    cqt_source source;
    int64_t first, end;
} source_excerpt;

/** Points `audio->samples` at the `count` samples from `first`, until the next call. */
bool excerpt_read(source_excerpt *kept, const cqt_source *source, cqt_audio *audio,
                  cqt_error *error);
