/** Changes the format of audio, its length and its pitch. */
#pragma once

#include "app/formats/channel.h"

typedef struct retimer retimer;

typedef struct {
    audio_format from, to;
    double speed, pitch_ratio;
    bool draft; /**< It starts sooner and costs less, and a stretched bass is rougher. */
} retiming;

/** Some audio is always held back. The first retimer_lead_in_samples given only prepare it, and
 *  the result's first sample belongs to the one after them. */
retimer *retimer_open(const retiming *change, cqt_error *error);
size_t retimer_lead_in_samples(const retimer *stage);

/** To stereo that lasts `stretch` times as long at the same pitch, with a silent lead-in given. */
retimer *retimer_create(audio_format from, unsigned sample_rate, double stretch, cqt_error *error);
void retimer_destroy(retimer *stage);

typedef struct {
    const float *samples;
    size_t count;
} audio_span;

/** Takes a few milliseconds of audio. `result` may be empty, and lasts until the next call. */
bool retimer_run(retimer *stage, const float *samples, size_t count, audio_span *result,
                 cqt_error *error);
