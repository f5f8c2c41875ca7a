#include "app/formats/converter.h"

#include "app/formats/ffmpeg.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

enum { MAX_SURROUND_CHANNELS = 8, FILTER_TAPS = 64 };

bool audio_format_equal(audio_format a, audio_format b) {
    return a.sample_rate == b.sample_rate && a.channels == b.channels;
}

static bool same_layout(sample_layout a, sample_layout b) {
    return audio_format_equal(a.format, b.format) && a.type == b.type;
}

/** Repeats channels in turn, or averages them in turn, so that their mean keeps its level. */
static int fold_channels(struct SwrContext *context, unsigned from, unsigned to) {
    double matrix[AUDIO_MAX_CHANNELS][AUDIO_MAX_CHANNELS] = {0};
    for (unsigned i = 0; i < FFMAX(from, to); i++) {
        matrix[i % to][i % from] = FFMIN(1, (double)to / from);
    }
    return swr_set_matrix(context, matrix[0], AUDIO_MAX_CHANNELS);
}

bool converter_set(converter *convert, sample_layout from, sample_layout to, cqt_error *error) {
    if (convert->context && same_layout(convert->from, from) && same_layout(convert->to, to)) {
        return true;
    }
    converter_clear(convert);
    convert->from = from;
    convert->to = to;
    const unsigned given = from.format.channels, wanted = to.format.channels;
    AVChannelLayout in, out;
    av_channel_layout_default(&in, (int)given);
    av_channel_layout_default(&out, (int)wanted);
    int code = swr_alloc_set_opts2(&convert->context, &out, to.type, (int)to.format.sample_rate,
                                   &in, from.type, (int)from.format.sample_rate, 0, NULL);
    const bool surround_to_stereo = wanted == 2 && given > 2 && given <= MAX_SURROUND_CHANNELS;
    if (code >= 0 && given != wanted && !surround_to_stereo) {
        code = fold_channels(convert->context, given, wanted);
    }
    if (code >= 0) {
        av_opt_set_int(convert->context, "filter_size", FILTER_TAPS, 0);
        av_opt_set_double(convert->context, "rematrix_maxval", 1, 0);
        /* Layouts are guessed from the count, so the channel taken for LFE may be anything. */
        av_opt_set_double(convert->context, "lfe_mix_level", 1, 0);
        code = swr_init(convert->context);
    }
    if (code < 0) {
        converter_clear(convert);
    }
    return code >= 0 || ffmpeg_fail(error, code, "cannot convert the audio");
}

void converter_clear(converter *convert) {
    swr_free(&convert->context);
    av_free(convert->planes[0]);
    *convert = (converter){0};
}

/** Pushes silence after the end, and returns how many samples are still owed. */
static int prepare_flush(converter *convert) {
    const int64_t from = convert->from.format.sample_rate, to = convert->to.format.sample_rate;
    const int64_t owed = av_rescale(convert->samples_in, to, from) - convert->samples_out;
    if (owed <= 0) {
        return 0;
    }
    const int code = swr_inject_silence(convert->context, (int)(FILTER_TAPS * (from / to + 2)));
    return code < 0 ? code : (int)owed;
}

bool converter_run(converter *convert, const uint8_t *const *planes, int count, cqt_error *error) {
    const uint8_t *in[AUDIO_MAX_CHANNELS] = {0};
    const bool planar = av_sample_fmt_is_planar(convert->from.type);
    for (unsigned i = 0; planes && i < (planar ? convert->from.format.channels : 1); i++) {
        in[i] = planes[i];
    }
    const int most = planes ? swr_get_out_samples(convert->context, count) : prepare_flush(convert);
    int code = most;
    if (code > convert->capacity) {
        av_freep(&convert->planes[0]);
        code = av_samples_alloc(convert->planes, NULL, (int)convert->to.format.channels, most,
                                convert->to.type, 0);
        convert->capacity = code >= 0 ? most : 0;
    }
    if (code >= 0 && (planes || most > 0)) {
        code = swr_convert(convert->context, convert->planes, most, planes ? in : NULL, count);
    }
    convert->count = FFMAX(code, 0);
    convert->samples_in += count;
    convert->samples_out += convert->count;
    return code >= 0 || ffmpeg_fail(error, code, "cannot convert the audio");
}
