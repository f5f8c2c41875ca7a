/** One run through a take as it is heard: filtered, then changed in speed and pitch. */
#pragma once

#include "app/sound/playback/playhead.h"
#include "app/sound/playback/retimer.h"

typedef struct heard_stream heard_stream;

/** The run starts at `course->from_seconds`, and keeps what it needs of the course. Zeros in
 *  `format` are the filtered take's own rate and channels. With `fades_out`, the range's last
 *  moment fades to silence, or into the start of a loop. */
heard_stream *heard_stream_create(const play_course *course, audio_format format, bool fades_out,
                                  cqt_error *error);
void heard_stream_destroy(heard_stream *stream);

audio_format heard_stream_format(const heard_stream *stream);

typedef enum { READER_FILLED, READER_STARVED, READER_FAILED } reader_result;

/** Gives from 1 to `most` samples, valid until the next call; after the end they are silent. When
 *  starved, because the take has yet to grow, call again later. */
reader_result heard_stream_read(heard_stream *stream, size_t most, audio_span *audio,
                                cqt_error *error);
