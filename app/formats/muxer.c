#include "app/formats/muxer.h"

#include "app/formats/converter.h"
#include "app/formats/ffmpeg.h"

#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>

enum { PIECE_SAMPLES = 8192, FLAC_BITS = 24 };

typedef struct {
    AVCodecContext *encoder;
    AVStream *stream;
} muxer_track;

struct muxer {
    output *out;
    AVFormatContext *format;
    AVPacket *packet;
    muxer_track audio, video;
    converter convert;
    AVAudioFifo *queue; /**< Encoders take frames of one size. */
    AVFrame *frame;
    int64_t samples_sent;
    int64_t read_offset;
    muxer_extent extent;
};

/** The output's own error, if it has one, says more than the code that FFmpeg passed on. */
static bool check(const muxer *mux, int code, cqt_error *error) {
    return output_check(mux->out, error) &&
           (code >= 0 || ffmpeg_fail(error, code, "cannot encode"));
}

static int write_bytes(void *context, ffmpeg_written_byte *bytes, int size) {
    const muxer *mux = context;
    return output_write(mux->out, bytes, (size_t)size, NULL) ? size : AVERROR(EIO);
}

static int64_t seek_writing(void *context, int64_t offset, int whence) {
    const muxer *mux = context;
    return whence == SEEK_SET && output_seek(mux->out, offset, NULL) ? offset : AVERROR(ESPIPE);
}

static int read_back(void *context, uint8_t *bytes, int size) {
    muxer *mux = context;
    const int64_t got = output_read(mux->out, mux->read_offset, bytes, (size_t)size, NULL);
    mux->read_offset += FFMAX(got, 0);
    return got > 0 ? (int)got : AVERROR_EOF;
}

static int64_t seek_reading(void *context, int64_t offset, int whence) {
    muxer *mux = context;
    return whence == SEEK_SET ? (mux->read_offset = offset) : AVERROR(ESPIPE);
}

/** To move its index to the front, the MP4 muxer opens the file a second time. */
static int reopen(AVFormatContext *format, AVIOContext **io, const char *url, int flags,
                  AVDictionary **options) {
    (void)url, (void)flags, (void)options;
    *io = ffmpeg_io_create(format->opaque, read_back, NULL, seek_reading);
    return *io ? 0 : AVERROR(ENOMEM);
}

static int close_reopened(AVFormatContext *format, AVIOContext *io) {
    (void)format;
    ffmpeg_io_destroy(io);
    return 0;
}

muxer *muxer_create(output *out, const char *container, cqt_error *error) {
    ffmpeg_capture_log();
    muxer *mux = calloc(1, sizeof *mux);
    int code =
        mux ? avformat_alloc_output_context2(&mux->format, NULL, container, "") : AVERROR(ENOMEM);
    if (code >= 0) {
        mux->out = out;
        mux->format->opaque = mux;
        mux->format->io_open = reopen;
        mux->format->io_close2 = close_reopened;
        mux->format->pb =
            ffmpeg_io_create(mux, NULL, write_bytes, output_seekable(out) ? seek_writing : NULL);
        mux->packet = av_packet_alloc();
        mux->frame = av_frame_alloc();
        code = mux->format->pb && mux->packet && mux->frame ? 0 : AVERROR(ENOMEM);
    }
    if (code < 0) {
        ffmpeg_fail(error, code, "cannot start the file");
        muxer_destroy(mux);
        return NULL;
    }
    return mux;
}

void muxer_destroy(muxer *mux) {
    if (!mux) {
        return;
    }
    AVIOContext *io = mux->format ? mux->format->pb : NULL;
    avformat_free_context(mux->format);
    ffmpeg_io_destroy(io);
    avcodec_free_context(&mux->audio.encoder);
    avcodec_free_context(&mux->video.encoder);
    av_packet_free(&mux->packet);
    av_frame_free(&mux->frame);
    if (mux->queue) {
        av_audio_fifo_free(mux->queue);
    }
    converter_clear(&mux->convert);
    free(mux);
}

static bool open_track(muxer *mux, muxer_track *track, const char *options, cqt_error *error) {
    if (mux->format->oformat->flags & AVFMT_GLOBALHEADER) {
        track->encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
    AVDictionary *parsed = NULL;
    int code = av_dict_parse_string(&parsed, options, "=", ":", 0);
    if (code >= 0) {
        code = avcodec_open2(track->encoder, NULL, &parsed);
    }
    av_dict_free(&parsed);
    if (code < 0) {
        return cqt_fail(error, CQT_ERROR_IO, "cannot start the %s encoder: %s",
                        avcodec_get_name(track->encoder->codec_id), av_err2str(code));
    }
    track->stream = avformat_new_stream(mux->format, NULL);
    if (!track->stream) {
        return check(mux, AVERROR(ENOMEM), error);
    }
    track->stream->time_base = track->encoder->time_base;
    track->stream->avg_frame_rate = track->encoder->framerate;
    return check(mux, avcodec_parameters_from_context(track->stream->codecpar, track->encoder),
                 error);
}

static enum AVSampleFormat sample_type(enum AVCodecID codec) {
    switch (codec) {
    case AV_CODEC_ID_FLAC:
        return AV_SAMPLE_FMT_S32;
    case AV_CODEC_ID_AAC:
        return AV_SAMPLE_FMT_FLTP;
    default:
        return AV_SAMPLE_FMT_FLT;
    }
}

/** More than two channels are inputs, not loudspeakers, so they get no positions. */
static void set_channels(muxer *mux, AVCodecContext *encoder, unsigned channels) {
    enum { LEAST_FLAC_CHANNELS_WITH_LFE = 6 };
    if (channels <= 2) {
        av_channel_layout_default(&encoder->ch_layout, (int)channels);
        return;
    }
    encoder->ch_layout =
        (AVChannelLayout){.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = (int)channels};
    if (encoder->codec_id == AV_CODEC_ID_FLAC && channels >= LEAST_FLAC_CHANNELS_WITH_LFE) {
        av_dict_set(&mux->format->metadata, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK", "0x0", 0);
    }
}

bool muxer_add_audio(muxer *mux, const audio_track *track, cqt_error *error) {
    const AVCodec *codec = avcodec_find_encoder(track->codec);
    if (!codec) {
        return cqt_fail(error, CQT_ERROR_IO, "this FFmpeg has no %s encoder",
                        avcodec_get_name(track->codec));
    }
    const bool flac = track->codec == AV_CODEC_ID_FLAC;
    const sample_layout stored = {track->stored, sample_type(track->codec)};
    AVCodecContext *encoder = mux->audio.encoder = avcodec_alloc_context3(codec);
    mux->queue = av_audio_fifo_alloc(stored.type, (int)stored.format.channels, PIECE_SAMPLES);
    if (!encoder || !mux->queue) {
        return check(mux, AVERROR(ENOMEM), error);
    }
    encoder->sample_fmt = stored.type;
    encoder->bits_per_raw_sample = flac ? FLAC_BITS : 0;
    encoder->sample_rate = (int)stored.format.sample_rate;
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    encoder->bit_rate = track->bit_rate;
    set_channels(mux, encoder, stored.format.channels);
    return open_track(mux, &mux->audio, NULL, error) &&
           converter_set(&mux->convert, (sample_layout){track->given, AV_SAMPLE_FMT_FLT}, stored,
                         error);
}

bool muxer_add_video(muxer *mux, AVCodecContext *encoder, const char *options, cqt_error *error) {
    mux->video.encoder = encoder;
    return open_track(mux, &mux->video, options, error);
}

bool muxer_start(muxer *mux, const char *options, cqt_error *error) {
    AVDictionary *parsed = NULL;
    int code = av_dict_parse_string(&parsed, options, "=", ":", 0);
    if (code >= 0) {
        code = avformat_write_header(mux->format, &parsed);
    }
    av_dict_free(&parsed);
    mux->extent.header_bytes = avio_tell(mux->format->pb);
    return check(mux, code, error);
}

/** A NULL `frame` drains the encoder. */
static bool encode(muxer *mux, const muxer_track *track, const AVFrame *frame, cqt_error *error) {
    int code = avcodec_send_frame(track->encoder, frame);
    while (code >= 0 && (code = avcodec_receive_packet(track->encoder, mux->packet)) >= 0) {
        if (track == &mux->audio) {
            mux->extent.samples += mux->packet->duration;
        } else if (mux->packet->duration == 0) {
            mux->packet->duration = 1; /* Or players would drop the last picture. */
        }
        av_packet_rescale_ts(mux->packet, track->encoder->time_base, track->stream->time_base);
        mux->packet->stream_index = track->stream->index;
        code = av_interleaved_write_frame(mux->format, mux->packet);
    }
    return check(mux, code == AVERROR(EAGAIN) || code == AVERROR_EOF ? 0 : code, error);
}

static bool encode_queued(muxer *mux, int count, cqt_error *error) {
    const AVCodecContext *encoder = mux->audio.encoder;
    AVFrame *frame = mux->frame;
    av_frame_unref(frame);
    frame->format = encoder->sample_fmt;
    frame->nb_samples = count;
    frame->pts = mux->samples_sent;
    mux->samples_sent += count;
    return check(mux, av_channel_layout_copy(&frame->ch_layout, &encoder->ch_layout), error) &&
           check(mux, av_frame_get_buffer(frame, 0), error) &&
           check(mux, av_audio_fifo_read(mux->queue, (void **)frame->extended_data, count),
                 error) &&
           encode(mux, &mux->audio, frame, error);
}

/** NULL `samples` mark the end, where a short frame is allowed. */
static bool queue_audio(muxer *mux, const float *samples, int count, cqt_error *error) {
    const uint8_t *const plane = (const uint8_t *)samples;
    if (!converter_run(&mux->convert, samples ? &plane : NULL, count, error) ||
        !check(mux,
               av_audio_fifo_write(mux->queue, (void **)mux->convert.planes, mux->convert.count),
               error)) {
        return false;
    }
    const int frame_size = mux->audio.encoder->frame_size;
    int queued;
    while ((queued = av_audio_fifo_size(mux->queue)) > 0 && (queued >= frame_size || !samples)) {
        if (!encode_queued(mux, frame_size > 0 ? FFMIN(queued, frame_size) : queued, error)) {
            return false;
        }
    }
    return true;
}

bool muxer_write_audio(muxer *mux, const float *samples, size_t count, cqt_error *error) {
    for (size_t done = 0; done < count; done += PIECE_SAMPLES) {
        if (!queue_audio(mux, samples + done * mux->convert.from.format.channels,
                         (int)FFMIN(count - done, PIECE_SAMPLES), error)) {
            return false;
        }
    }
    return true;
}

bool muxer_write_video(muxer *mux, const AVFrame *frame, cqt_error *error) {
    return encode(mux, &mux->video, frame, error);
}

bool muxer_flush(muxer *mux, muxer_extent *extent, cqt_error *error) {
    avio_flush(mux->format->pb);
    mux->extent.bytes = avio_tell(mux->format->pb);
    *extent = mux->extent;
    return check(mux, mux->format->pb->error, error);
}

bool muxer_finish(muxer *mux, cqt_error *error) {
    return (!mux->audio.encoder ||
            (queue_audio(mux, NULL, 0, error) && encode(mux, &mux->audio, NULL, error))) &&
           (!mux->video.encoder || encode(mux, &mux->video, NULL, error)) &&
           check(mux, av_write_trailer(mux->format), error);
}
