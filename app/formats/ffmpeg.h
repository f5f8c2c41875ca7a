/** What decoding and encoding share: FFmpeg's error codes, its log, and its I/O contexts. */
#pragma once

#include <libavformat/avio.h>
#include <tonefall.h>

/** Fills `error` with "`what`: " and the meaning of `code`, and returns false. */
bool ffmpeg_fail(cqt_error *error, int code, const char *what);

/** Sends FFmpeg's errors to --verbose instead of the terminal. Call it before using FFmpeg.
 *
 *  Demuxers and decoders skip much damage with only a line in the log. So the `opaque` of their
 *  contexts must be NULL or point to a bool, which is set when they log an error. */
void ffmpeg_capture_log(void);

/* FFmpeg 7 made the bytes that its writers pass constant. */
#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t ffmpeg_written_byte;
#else
typedef uint8_t ffmpeg_written_byte;
#endif

/** A context that either reads or writes, with its buffer. NULL is out of memory. */
AVIOContext *ffmpeg_io_create(void *context, int (*read)(void *, uint8_t *, int),
                              int (*write)(void *, ffmpeg_written_byte *, int),
                              int64_t (*seek)(void *, int64_t, int));
void ffmpeg_io_destroy(AVIOContext *io);
