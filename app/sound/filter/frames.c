#include "app/sound/filter/frames.h"

#include <libavutil/macros.h>
#include <stdlib.h>
#include <string.h>

static size_t frame_floats(const frame_cache *cache) {
    return cache->step_samples * cache->overlap * cache->channels;
}

bool frame_cache_init(frame_cache *cache, cqt_error *error) {
    for (size_t i = 0; i < sizeof cache->indices / sizeof *cache->indices; i++) {
        cache->indices[i] = INT64_MIN;
    }
    cache->cached = malloc(2 * cache->overlap * frame_floats(cache) * sizeof *cache->cached);
    return cache->cached || cqt_out_of_memory(error);
}

void frame_cache_free(frame_cache *cache) {
    free(cache->cached);
}

static const float *frame_at(frame_cache *cache, int64_t index, cqt_error *error) {
    const int64_t slots = 2 * (int64_t)cache->overlap;
    const size_t slot = (size_t)((index % slots + slots) % slots);
    float *frame = cache->cached + slot * frame_floats(cache);
    if (cache->indices[slot] != index) {
        cache->indices[slot] = INT64_MIN;
        memset(frame, 0, frame_floats(cache) * sizeof *frame);
        if (!cache->compute(cache->filter, index * (int64_t)cache->step_samples, frame, error)) {
            return NULL;
        }
        cache->indices[slot] = index;
    }
    return frame;
}

bool frame_cache_read(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    frame_cache *cache = context;
    const int64_t step = (int64_t)cache->step_samples;
    memset(out, 0, count * cache->channels * sizeof *out);
    while (count > 0) {
        const int64_t offset = (first % step + step) % step, newest = (first - offset) / step;
        const size_t part = FFMIN(count, (size_t)(step - offset));
        for (int64_t age = (int64_t)cache->overlap - 1; age >= 0; age--) {
            const float *frame = frame_at(cache, newest - age, error);
            if (!frame) {
                return false;
            }
            frame += (offset + age * step) * cache->channels;
            for (size_t i = 0; i < part * cache->channels; i++) {
                out[i] += frame[i];
            }
        }
        first += (int64_t)part;
        out += part * cache->channels;
        count -= part;
    }
    return true;
}

void transform_channel_pair(const float *samples, unsigned channels, unsigned channel,
                            const float *window, fft *signal) {
    for (size_t i = 0; i < signal->size; i++) {
        const float *pair = samples + i * channels + channel, weight = window ? window[i] : 1;
        signal->re[i] = weight * pair[0];
        signal->im[i] = channel + 1 < channels ? weight * pair[1] : 0;
    }
    fft_forward(signal);
}

void transform_back_with_gains(const fft *spectrum, const float *gains, fft *result) {
    const size_t size = spectrum->size;
    const float scale = 1 / (float)size;
    for (size_t i = 0; i < size; i++) {
        const float gain = scale * gains[FFMIN(i, size - i)];
        result->re[i] = gain * spectrum->re[i];
        result->im[i] = gain * spectrum->im[i];
    }
    fft_backward(result);
}
