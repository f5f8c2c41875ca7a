#include "app/picture/mp4.h"

#include "app/formats/muxer.h"
#include "app/picture/yuv.h"

#include <math.h>
#include <stdlib.h>

enum { BITS_PER_SECOND_AND_CHANNEL = 96000, KEYFRAME_SECONDS = 2 };

static const double B_RUN_SECONDS = 0.125;

struct mp4_writer {
    muxer *mux;
    AVFrame *drawn, *converted[2]; /**< One is encoded while the other is made. */
};

static bool add_picture_track(muxer *mux, pixel_size size, AVRational fps, cqt_error *error) {
    const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
    if (!codec) {
        return cqt_fail(error, CQT_ERROR_DEVICE, "this FFmpeg has no libx264 to encode H.264 with");
    }
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    if (!encoder) {
        return cqt_out_of_memory(error);
    }
    encoder->width = size.width;
    encoder->height = size.height;
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->time_base = av_inv_q(fps);
    encoder->framerate = fps;
    encoder->gop_size = (int)lround(KEYFRAME_SECONDS * av_q2d(fps));
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_BT709;
    /* A waterfall moves steadily and has no cuts, so x264 need not search for its pattern of
     * frames. At 60 frames a second this saves a quarter of its time and a fifth of the file, for
     * the same PSNR. */
    encoder->max_b_frames = av_clip((int)(B_RUN_SECONDS * av_q2d(fps)), 3, 7);
    return muxer_add_video(mux, encoder, "preset=veryfast:crf=20:b_strategy=0:sc_threshold=0",
                           error);
}

/** Players agree on mono and stereo, at 44.1 and 48 kHz. */
static bool add_sound_track(muxer *mux, audio_format given, cqt_error *error) {
    const audio_format stored = {given.sample_rate == 44100 ? 44100 : 48000,
                                 given.channels == 1 ? 1 : 2};
    const audio_track track = {AV_CODEC_ID_AAC, given, stored,
                               BITS_PER_SECOND_AND_CHANNEL * stored.channels};
    return muxer_add_audio(mux, &track, error);
}

static AVFrame *create_frame(pixel_size size, enum AVPixelFormat format) {
    AVFrame *frame = av_frame_alloc();
    if (frame) {
        frame->format = format;
        frame->width = size.width;
        frame->height = size.height;
    }
    if (frame && av_frame_get_buffer(frame, 0) < 0) {
        av_frame_free(&frame);
    }
    return frame;
}

static bool prepare_conversion(mp4_writer *writer, pixel_size size, cqt_error *error) {
    writer->drawn = create_frame(size, AV_PIX_FMT_BGRA);
    writer->converted[0] = create_frame(size, AV_PIX_FMT_YUV420P);
    writer->converted[1] = create_frame(size, AV_PIX_FMT_YUV420P);
    return (writer->drawn && writer->converted[0] && writer->converted[1]) ||
           cqt_out_of_memory(error);
}

mp4_writer *mp4_writer_create(output *out, pixel_size size, AVRational fps, audio_format sound,
                              cqt_error *error) {
    mp4_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        cqt_out_of_memory(error);
        return NULL;
    }
    /* Either way the index comes first, so that playing can start before the file has arrived. */
    const char *layout = output_seekable(out) ? "movflags=+faststart"
                                              : "movflags=+frag_keyframe+empty_moov+delay_moov";
    writer->mux = muxer_create(out, "mp4", error);
    if (!writer->mux || !add_picture_track(writer->mux, size, fps, error) ||
        !add_sound_track(writer->mux, sound, error) || !prepare_conversion(writer, size, error) ||
        !muxer_start(writer->mux, layout, error)) {
        mp4_writer_destroy(writer);
        return NULL;
    }
    return writer;
}

void mp4_writer_destroy(mp4_writer *writer) {
    if (writer) {
        muxer_destroy(writer->mux);
        av_frame_free(&writer->drawn);
        av_frame_free(&writer->converted[0]);
        av_frame_free(&writer->converted[1]);
        free(writer);
    }
}

mp4_pixels mp4_writer_pixels(const mp4_writer *writer) {
    return (mp4_pixels){writer->drawn->data[0], (size_t)writer->drawn->linesize[0]};
}

void mp4_writer_convert(mp4_writer *writer, int64_t turn) {
    yuv_from_bgra(writer->drawn, writer->converted[turn % 2]);
}

bool mp4_writer_add_frame(mp4_writer *writer, int64_t turn, cqt_error *error) {
    AVFrame *frame = writer->converted[turn % 2];
    frame->pts = turn;
    return muxer_write_video(writer->mux, frame, error) &&
           (av_frame_make_writable(frame) >= 0 || cqt_out_of_memory(error));
}

bool mp4_writer_add_sound(mp4_writer *writer, const float *samples, size_t count,
                          cqt_error *error) {
    return muxer_write_audio(writer->mux, samples, count, error);
}

bool mp4_writer_finish(mp4_writer *writer, cqt_error *error) {
    return muxer_finish(writer->mux, error);
}
