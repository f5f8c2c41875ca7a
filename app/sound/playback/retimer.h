/** Turns audio of any format into stereo at a given rate, longer or shorter at the same pitch. */
#pragma once

#include "app/formats/channel.h"

typedef struct retimer retimer;

/** The result lasts `stretch` times as long. Its first sample belongs to the first one given,
 *  though some audio is always held back. */
retimer *retimer_create(audio_format from, unsigned sample_rate, double stretch, cqt_error *error);
void retimer_destroy(retimer *stage);

typedef struct {
    const float *samples;
    size_t count;
} stereo_span;

/** Takes a few milliseconds of audio. `result` may be empty, and lasts until the next call. */
bool retimer_run(retimer *stage, const float *samples, size_t count, stereo_span *result,
                 cqt_error *error);
