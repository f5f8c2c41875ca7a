#include "app/picture/mp4.h"

#include "app/media/muxer.h"

#include <libswscale/swscale.h>
#include <math.h>
#include <stdlib.h>

enum { BITS_PER_SECOND_AND_CHANNEL = 96000, KEYFRAME_SECONDS = 2 };

struct mp4_writer {
    muxer *mux;
    struct SwsContext *converter;
    AVFrame *frame;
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
    return muxer_add_video(mux, encoder, "preset=veryfast:crf=20", error);
}

/** Players agree on mono and stereo, at 44.1 and 48 kHz. */
static bool add_sound_track(muxer *mux, audio_format given, cqt_error *error) {
    const audio_format stored = {given.sample_rate == 44100 ? 44100 : 48000,
                                 given.channels == 1 ? 1 : 2};
    const audio_track track = {AV_CODEC_ID_AAC, given, stored,
                               BITS_PER_SECOND_AND_CHANNEL * stored.channels};
    return muxer_add_audio(mux, &track, error);
}

static bool prepare_conversion(mp4_writer *writer, pixel_size size, cqt_error *error) {
    writer->converter = sws_getContext(size.width, size.height, AV_PIX_FMT_RGBA, size.width,
                                       size.height, AV_PIX_FMT_YUV420P, SWS_AREA, NULL, NULL, NULL);
    writer->frame = av_frame_alloc();
    if (!writer->converter || !writer->frame) {
        return cqt_out_of_memory(error);
    }
    const int *matrix = sws_getCoefficients(SWS_CS_ITU709);
    const int unity = 1 << 16;
    sws_setColorspaceDetails(writer->converter, matrix, true, matrix, false, 0, unity, unity);
    writer->frame->format = AV_PIX_FMT_YUV420P;
    writer->frame->width = size.width;
    writer->frame->height = size.height;
    writer->frame->pts = 0;
    return av_frame_get_buffer(writer->frame, 0) >= 0 || cqt_out_of_memory(error);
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
        sws_freeContext(writer->converter);
        av_frame_free(&writer->frame);
        free(writer);
    }
}

bool mp4_writer_add_frame(mp4_writer *writer, const uint8_t *rgba, cqt_error *error) {
    AVFrame *frame = writer->frame;
    if (av_frame_make_writable(frame) < 0) {
        return cqt_out_of_memory(error);
    }
    const uint8_t *const planes[4] = {rgba};
    const int strides[4] = {4 * frame->width};
    sws_scale(writer->converter, planes, strides, 0, frame->height, frame->data, frame->linesize);
    const bool written = muxer_write_video(writer->mux, frame, error);
    frame->pts++;
    return written;
}

bool mp4_writer_add_sound(mp4_writer *writer, const float *samples, size_t count,
                          cqt_error *error) {
    return muxer_write_audio(writer->mux, samples, count, error);
}

bool mp4_writer_finish(mp4_writer *writer, cqt_error *error) {
    return muxer_finish(writer->mux, error);
}
