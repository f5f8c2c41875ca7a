/** Audio that is the sum of evenly spaced frames, which are computed when first read. */
#pragma once

#include "app/formats/channel.h"
#include "compute/fft.h"

enum { FRAMES_MAX_OVERLAP = 4 };

/** Frame i holds `overlap` * `step_samples` samples from i * `step_samples`. */
typedef struct {
    /* The user sets these, and leaves the rest zero. */
    unsigned channels;
    size_t step_samples, overlap;
    bool (*compute)(void *filter, int64_t first, float *frame, cqt_error *error);
    void *filter;

    float *cached;
    int64_t indices[2 * FRAMES_MAX_OVERLAP];
} frame_cache;

bool frame_cache_init(frame_cache *cache, cqt_error *error);
void frame_cache_free(frame_cache *cache);

/** An audio_reader's `read`, for a `context` that is a frame_cache. */
bool frame_cache_read(void *context, int64_t first, size_t count, float *out, cqt_error *error);

/** Transforms `channel` as the real part and the next one, if there is one, as the imaginary part.
 *  A real gain that is the same for k and size - k keeps the two apart. `window` may be NULL. */
void transform_channel_pair(const float *samples, unsigned channels, unsigned channel,
                            const float *window, fft *signal);

/** Transforms `spectrum` times `gains`, given for 0 to size / 2, back into `result`, which may be
 *  `spectrum` itself. */
void transform_back_with_gains(const fft *spectrum, const float *gains, fft *result);
