/** Finds where audio of unknown length ends: at a tag, or at the start of another file. */
#pragma once

#include "app/formats/input.h"

typedef enum { STREAM_OTHER, STREAM_OGG, STREAM_FLAC, STREAM_WAV } stream_kind;

/** What starts where `in` stands. */
stream_kind tags_stream_ahead(input *in);

/** How many of the bytes ahead are surely audio: 0 at a tag, another file or the end. On a pipe it
 *  waits only for the first byte, or where a tag may be starting. */
size_t tags_audio_bytes(input *in);

/** At the stated end of a WAV's samples: whether a chunk, a tag, padding or the end follows. */
bool tags_end_wav(input *in);

/** Skips an ID3v2 tag that comes before an Ogg, FLAC or WAV. */
void tags_skip_leading(input *in);

/** Hides an ID3v1 tag at the end of a file, which few demuxers expect. */
void tags_hide_trailing(input *in);

/** Skips to the next Ogg, FLAC or WAV, and says whether there is one. */
bool tags_skip_to_stream(input *in);
