/** A MIDI file as audio, so that it opens wherever a recording does. It reads as a decoder does. */
#pragma once

#include "app/formats/decoder.h"

typedef struct song_audio song_audio;

/** Two equal channels, in equal temperament at 440 Hz. */
song_audio *song_audio_open(const char *path, const decoder_options *choices, cqt_error *error);
void song_audio_close(song_audio *audio);

audio_format song_audio_format(const song_audio *audio);
int64_t song_audio_samples(const song_audio *audio);

/** The next piece. Fails once interrupted, or told by a signal to stop. */
bool song_audio_read(song_audio *audio, decoded_audio *piece, cqt_error *error);

/** Any thread. */
void song_audio_interrupt(song_audio *audio);
