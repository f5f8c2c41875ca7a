/** One moment of a take, as a steady sound with no end. */
#pragma once

#include "app/project/take.h"
#include "app/sound/playback/hearing.h"

typedef struct sustain sustain;

/** The sinusoids heard around `seconds`, filtered and shifted as `how` says. */
sustain *sustain_create(take *audio, const hearing *how, double seconds, unsigned sample_rate,
                        cqt_error *error);
void sustain_destroy(sustain *sound);

/** Adds samples `first` to `first + count - 1` of it to `stereo`. */
void sustain_add(const sustain *sound, uint64_t first, size_t count, float *stereo);
