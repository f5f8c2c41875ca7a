/** Decodes the sound of a file or of standard input, from start to end, in constant memory.
 *
 *  The audio keeps the format that it starts with: later parts of a chained stream are converted.
 *  Time follows the container's clock, so silence stands where the track starts late or has a hole.
 *  Every sample is finite. Damage, lost time, non-finite samples, channels that cancel and a
 *  conversion that loses something are each reported once, as warnings.
 *  No error message names the file: the caller knows it. */
#pragma once

#include "app/formats/channel.h"

typedef struct decoder decoder;

/** What messages call the input at `path`. Errors read well as "NAME: MESSAGE". */
const char *decoder_name(const char *path);

typedef struct {
    channel_choice channel;
    unsigned track;       /**< From 1; 0 is the default one. */
    unsigned sample_rate; /**< 0 keeps the file's. */
} decoder_options;

/** `path` is only ever a file's name, or "-" for standard input. Fails unless there is at least
 *  one sample, in a format within the limits that has the channel. On a pipe this waits for the
 *  first audio, or for a signal to stop. */
decoder *decoder_open(const char *path, const decoder_options *choices, cqt_error *error);
void decoder_close(decoder *dec);

audio_format decoder_format(const decoder *dec);

/** A guess at the whole length, for progress and first layouts only; 0 if there is none, as on a
 *  pipe. It improves as decoding goes on. */
int64_t decoder_expected_samples(const decoder *dec);

/** Valid until the next read. */
typedef struct {
    const float *samples; /**< All channels. */
    const float *mono;    /**< The channel chosen at opening. */
    size_t count;         /**< 0 at the end. */
    bool lost;            /**< Silence that stands for time whose audio was lost. */
} decoded_audio;

/** The next piece. Fails on a read error, and once interrupted or told by a signal to stop. */
bool decoder_read(decoder *dec, decoded_audio *piece, cqt_error *error);

/** Makes decoder_read fail promptly, also one that waits on a silent pipe. Any thread. */
void decoder_interrupt(decoder *dec);
