/** Takes the chosen channel out of audio that comes in pieces. A sideband needs the audio that
 *  follows, so some is held back, and comes out later with the samples of all channels. */
#pragma once

#include "app/formats/channel.h"

/** Set the first two fields, and leave the rest zero. */
typedef struct {
    channel_choice choice;
    audio_format format;
    float *held, *mono;
    unsigned held_bytes, mono_bytes;
    size_t held_count, given_count; /**< The first `given_count` held are only context. */
} channel_stream;

void channel_stream_clear(channel_stream *stream);

/** Valid until the next push. */
typedef struct {
    const float *samples, *mono;
    size_t count;
} channel_piece;

/** A `count` of 0 ends the audio, and brings out what was held. `ready` may be empty. */
bool channel_stream_push(channel_stream *stream, const float *samples, size_t count,
                         channel_piece *ready, cqt_error *error);
