/** The shape of audio, and which of its channels is analysed.
 *
 *  Throughout the program audio is interleaved floats, full scale at 1, and a count of "samples"
 *  is a count of instants: `count` samples take `count * channels` floats. */
#pragma once

#include <tonefall.h>

enum { AUDIO_MAX_CHANNELS = 64 };

typedef struct {
    unsigned sample_rate;
    unsigned channels;
} audio_format;

typedef enum {
    CHANNEL_MIX, /**< The mean of all channels. */
    CHANNEL_LEFT,
    CHANNEL_RIGHT, /**< Mono audio is its own left and right. */
    CHANNEL_SIDE,  /**< Half of left minus right. */
    CHANNEL_NUMBERED,
} channel_kind;

/** All zeros is the mix. */
typedef struct {
    channel_kind kind;
    unsigned number; /**< From 1, for CHANNEL_NUMBERED. */
} channel_choice;

/** The fewest channels that audio must have for `choice` to mean something. */
unsigned channel_needs(channel_choice choice);

/** Fails, naming --channel, if audio with this many channels lacks `choice`. */
bool channel_check(channel_choice choice, unsigned channels, cqt_error *error);

/** Writes `count` floats to `mono`. A choice that channel_check refuses gives silence. */
void channel_extract(channel_choice choice, const float *samples, unsigned channels, size_t count,
                     float *mono);
