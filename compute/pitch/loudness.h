/** How loud the audio has been before a moment, which says what is background and what is the end
 *  of a note that is dying away. */
#pragma once

#include "compute/pitch/pyramid.h"

enum {
    LOUDNESS_PROBE_TICKS = 32 * PYRAMID_CHUNK,
    LOUDNESS_PROBES = 128, /**< A decay is followed back this far: 33 s. */
};

/** The sound has not been struck again since `tick`, when it had this power. */
typedef struct {
    int64_t tick;
    float power;
} decay_start;

typedef struct {
    pyramid_stamp stamp;
    float power;
} loudness_probe;

/** Starts as all zeros. */
typedef struct {
    pyramid_stamp loudest_stamp, decay_stamp;
    band_powers loudest;
    decay_start decay;
    loudness_probe probes[2 * LOUDNESS_PROBES];
} loudness_cache;

/** The mean over 32 ms around `tick`. */
band_powers loudness_at(pyramid *audio, int64_t tick);

/** The greatest from three seconds before `tick` to just after, less 5 dB for each second of age.
 */
band_powers loudness_recent_peak(loudness_cache *cache, pyramid *audio, int64_t tick);

/** The loudest moment before `tick` that no attack has followed. */
decay_start loudness_decay_start(loudness_cache *cache, pyramid *audio, int64_t tick);
