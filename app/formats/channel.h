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

/** Audio that can be read at any position, even before its start. */
typedef struct {
    bool (*read)(void *context, int64_t first, size_t count, float *out, cqt_error *error);
    void *context;
    audio_format format;
    size_t reach_samples; /**< How far past a sample a filter has to read its own input. */
} audio_reader;

typedef enum {
    CHANNEL_MIX, /**< The mean of all channels. */
    CHANNEL_LEFT,
    CHANNEL_RIGHT, /**< Mono audio is its own left and right. */
    CHANNEL_SIDE,  /**< Half of left minus right. */
    /** With I in the first channel and Q in the second, the positive or the negative frequencies
     *  of I + jQ. A full-scale complex tone becomes a full-scale sine. */
    CHANNEL_UPPER,
    CHANNEL_LOWER,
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

/** How much audio on each side a sample of the channel depends on: 0 but for a sideband. */
size_t channel_reach_samples(channel_choice choice, unsigned sample_rate);

/** Writes the channel's samples `first` to `first + count - 1`. A choice that channel_check refuses
 *  gives silence. */
bool channel_read(channel_choice choice, const audio_reader *audio, int64_t first, size_t count,
                  float *mono, cqt_error *error);

/** The same from `count` samples in memory, for a choice with no reach. */
void channel_extract(channel_choice choice, const float *samples, unsigned channels, size_t count,
                     float *mono);
