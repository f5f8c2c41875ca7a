/** Changes audio's sample type, rate and channels, by libswresample. */
#pragma once

#include "app/formats/channel.h"

#include <libavutil/samplefmt.h>

typedef struct {
    audio_format format;
    enum AVSampleFormat type;
} sample_layout;

/** Start from all zeros. */
typedef struct {
    sample_layout from, to;
    struct SwrContext *context;
    uint8_t *planes[AUDIO_MAX_CHANNELS]; /**< The result; interleaved types use only the first. */
    int capacity;
    int count;                       /**< How many samples the result has. */
    int64_t samples_in, samples_out; /**< In all. */
} converter;

/** Does nothing if it already converts between these. Otherwise audio held back is dropped.
 *  Mono is spread at full level, and made as the mean. */
bool converter_set(converter *convert, sample_layout from, sample_layout to, cqt_error *error);
void converter_clear(converter *convert);

/** Resampling holds a little audio back, which NULL for `planes` brings out. In all, the
 *  result then lasts as long as what was given, to the nearest sample. */
bool converter_run(converter *convert, const uint8_t *const *planes, int count, cqt_error *error);

bool audio_format_equal(audio_format a, audio_format b);
