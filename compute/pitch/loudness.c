#include "compute/pitch/loudness.h"

#include "compute/kernels/common.h"

enum { STRIDE_CHUNKS = 8, PAST_STRIDES = 48 };

#define KEPT_PER_STRIDE 0.93F /* A fall of 5 dB a second. */
#define ATTACK_RISE 10        /* In power. The beating of a string stays under it. */

band_powers loudness_at(pyramid *audio, int64_t tick) {
    band_powers mean = {0};
    for (int64_t chunk = -2; chunk < 2; chunk++) {
        band_powers part = pyramid_power(audio, tick + chunk * PYRAMID_CHUNK);
        mean.audible += part.audible / 4;
        mean.above_bass += part.above_bass / 4;
        mean.source += part.source / 4;
    }
    return mean;
}

band_powers loudness_recent_peak(loudness_cache *cache, pyramid *audio, int64_t tick) {
    int64_t stride = tick / PYRAMID_CHUNK / STRIDE_CHUNKS, end = (stride + 2) * STRIDE_CHUNKS;
    if (!pyramid_stamp_holds(audio, cache->loudest_stamp, stride)) {
        band_powers peak = {0};
        for (int64_t chunk = (stride - PAST_STRIDES) * STRIDE_CHUNKS; chunk < end; chunk++) {
            band_powers power = pyramid_power(audio, chunk * PYRAMID_CHUNK);
            float kept = chunk % STRIDE_CHUNKS ? 1 : KEPT_PER_STRIDE;
            peak.audible = greater(power.audible, kept * peak.audible);
            peak.above_bass = greater(power.above_bass, kept * peak.above_bass);
        }
        cache->loudest = peak;
        cache->loudest_stamp =
            pyramid_stamp_now(audio, stride, end * PYRAMID_CHUNK + pyramid_reach_ticks(audio, 0));
    }
    return cache->loudest;
}

static pyramid_stamp stamp_probe(const pyramid *audio, int64_t index) {
    int64_t end = index * LOUDNESS_PROBE_TICKS + 2 * PYRAMID_CHUNK;
    return pyramid_stamp_now(audio, index, end + pyramid_reach_ticks(audio, 0));
}

static float probe_power(loudness_cache *cache, pyramid *audio, int64_t index) {
    loudness_probe *slot = &cache->probes[index % (2 * LOUDNESS_PROBES)];
    if (!pyramid_stamp_holds(audio, slot->stamp, index)) {
        *slot = (loudness_probe){stamp_probe(audio, index),
                                 loudness_at(audio, index * LOUDNESS_PROBE_TICKS).audible};
    }
    return slot->power;
}

decay_start loudness_decay_start(loudness_cache *cache, pyramid *audio, int64_t tick) {
    int64_t latest = tick / LOUDNESS_PROBE_TICKS;
    if (!pyramid_stamp_holds(audio, cache->decay_stamp, latest)) {
        decay_start start = {0};
        for (int64_t index = latest; index >= 0 && index > latest - LOUDNESS_PROBES; index--) {
            float power = probe_power(cache, audio, index);
            if (power * ATTACK_RISE < start.power) {
                break;
            }
            if (power > start.power) {
                start = (decay_start){index * LOUDNESS_PROBE_TICKS, power};
            }
        }
        cache->decay = start;
        cache->decay_stamp = stamp_probe(audio, latest);
    }
    return cache->decay;
}
