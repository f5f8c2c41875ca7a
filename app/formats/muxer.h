/** FFmpeg's encoders and containers, writing to an output: one sound track, and perhaps video.
 *  Create, add tracks, start, write, finish; then commit the output. */
#pragma once

#include "app/formats/channel.h"
#include "app/platform/output.h"

#include <libavcodec/avcodec.h>

typedef struct muxer muxer;

/** `container` is FFmpeg's name for it: "wav", "flac" or "mp4". `out` must outlive the muxer. */
muxer *muxer_create(output *out, const char *container, cqt_error *error);
void muxer_destroy(muxer *mux);

typedef struct {
    enum AVCodecID codec;
    audio_format given;  /**< What muxer_write_audio will get. */
    audio_format stored; /**< What it is resampled and mixed to, if that differs. */
    int64_t bit_rate;    /**< For lossy codecs. */
} audio_track;

bool muxer_add_audio(muxer *mux, const audio_track *track, cqt_error *error);

/** Takes over `encoder`, even on failure, and opens it with `options` ("preset=fast:crf=18").
 *  The caller has allocated it for its codec and set its size, pixel format and time base. */
bool muxer_add_video(muxer *mux, AVCodecContext *encoder, const char *options, cqt_error *error);

/** Writes the header. `options` are the container's, such as "movflags=+faststart", which needs
 *  a seekable output. */
bool muxer_start(muxer *mux, const char *options, cqt_error *error);

/** Takes any number of samples. Keep the tracks roughly in step, as the lead is held in memory. */
bool muxer_write_audio(muxer *mux, const float *samples, size_t count, cqt_error *error);

/** `frame->pts` is in the encoder's time base. */
bool muxer_write_video(muxer *mux, const AVFrame *frame, cqt_error *error);

/** How much of the file has reached the output. */
typedef struct {
    int64_t header_bytes, bytes, samples;
} muxer_extent;

/** Hands the output all that is encoded so far. */
bool muxer_flush(muxer *mux, muxer_extent *extent, cqt_error *error);

/** Drains the encoders and writes the trailer. */
bool muxer_finish(muxer *mux, cqt_error *error);
