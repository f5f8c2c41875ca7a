#include "app/sound/playback/retimer.h"

#include "app/formats/converter.h"

#include <libavutil/common.h>
#include <libavutil/mem.h>
#include <libavutil/rational.h>
#include <rubberband/rubberband-c.h>
#include <stdlib.h>

enum {
    PIECE_FLOATS = 4096,
    PIECE_SAMPLES = 512,
    /* Rubber Band's steps are fixed in samples, and suit these rates. */
    MIN_STRETCH_RATE = 44100,
    MAX_STRETCH_RATE = 192000,
    /* The resampler takes a ratio as two whole rates, and fails on much larger ones. */
    MAX_RATIO_TERM = 1 << 19,
};

/* Audio is resampled to the stretcher's rate, stretched, and resampled to the final rate and
 * pitch. With no stretching, `before` does it all. */
struct retimer {
    unsigned channels;
    converter before, after;
    RubberBandState stretcher;
    size_t lead_in_samples;
    size_t delay_samples; /* Still to discard from the stretcher's output. */
    float *stretched;
    unsigned stretched_bytes;
    size_t stretched_count;
};

/** A piece of audio with each channel apart. */
typedef struct {
    float floats[PIECE_FLOATS], *planes[AUDIO_MAX_CHANNELS];
    size_t capacity;
} planar_piece;

static void planar_init(planar_piece *piece, unsigned channels) {
    piece->capacity = FFMIN(PIECE_SAMPLES, PIECE_FLOATS / channels);
    for (size_t c = 0; c < channels; c++) {
        piece->planes[c] = piece->floats + c * piece->capacity;
    }
}

static bool collect(retimer *stage, planar_piece *piece, cqt_error *error) {
    const size_t channels = stage->channels;
    int available;
    while ((available = rubberband_available(stage->stretcher)) > 0) {
        const size_t count = rubberband_retrieve(
            stage->stretcher, piece->planes, (unsigned)FFMIN((size_t)available, piece->capacity));
        float *grown = av_fast_realloc(stage->stretched, &stage->stretched_bytes,
                                       (stage->stretched_count + count) * channels * sizeof *grown);
        if (!grown) {
            return cqt_out_of_memory(error);
        }
        stage->stretched = grown;
        const size_t early = FFMIN(stage->delay_samples, count);
        stage->delay_samples -= early;
        for (size_t i = early; i < count; i++, stage->stretched_count++) {
            for (size_t c = 0; c < channels; c++) {
                grown[stage->stretched_count * channels + c] =
                    piece->floats[c * piece->capacity + i];
            }
        }
    }
    return true;
}

static bool stretch_samples(retimer *stage, audio_span given, cqt_error *error) {
    planar_piece piece;
    planar_init(&piece, stage->channels);
    stage->stretched_count = 0;
    for (size_t first = 0; first < given.count; first += piece.capacity) {
        const size_t part = FFMIN(given.count - first, piece.capacity);
        for (size_t i = 0; i < part * stage->channels; i++) {
            piece.floats[i % stage->channels * piece.capacity + i / stage->channels] =
                given.samples[first * stage->channels + i];
        }
        rubberband_process(stage->stretcher, (const float *const *)piece.planes, (unsigned)part,
                           false);
        if (!collect(stage, &piece, error)) {
            return false;
        }
    }
    return true;
}

static bool set_converter(converter *convert, audio_format from, audio_format to,
                          double pitch_ratio, cqt_error *error) {
    if (pitch_ratio != 1) {
        const AVRational ratio =
            av_d2q(from.sample_rate * pitch_ratio / to.sample_rate, MAX_RATIO_TERM);
        from.sample_rate = (unsigned)ratio.num;
        to.sample_rate = (unsigned)ratio.den;
    }
    return converter_set(convert, (sample_layout){from, AV_SAMPLE_FMT_FLT},
                         (sample_layout){to, AV_SAMPLE_FMT_FLT}, error);
}

static bool start_stretcher(retimer *stage, const retiming *change, cqt_error *error) {
    /* No more of the sound is stretched than the result can hold. */
    const double rate = fmin(FFMAX(change->from.sample_rate, MIN_STRETCH_RATE),
                             FFMAX(change->to.sample_rate, MIN_STRETCH_RATE) / change->pitch_ratio);
    const audio_format middle = {(unsigned)lround(rate), stage->channels};
    const RubberBandOptions quality =
        RubberBandOptionProcessRealTime | RubberBandOptionEngineFiner |
        RubberBandOptionChannelsTogether | (change->draft ? RubberBandOptionWindowShort : 0);
    stage->stretcher =
        rubberband_new((unsigned)av_clip((int)rate, MIN_STRETCH_RATE, MAX_STRETCH_RATE),
                       stage->channels, quality, change->pitch_ratio / change->speed, 1);
    stage->delay_samples = rubberband_get_start_delay(stage->stretcher);
    stage->lead_in_samples = (size_t)lround(rubberband_get_preferred_start_pad(stage->stretcher) /
                                            rate * change->from.sample_rate);
    return set_converter(&stage->before, change->from, middle, 1, error) &&
           set_converter(&stage->after, middle, change->to, change->pitch_ratio, error);
}

retimer *retimer_open(const retiming *change, cqt_error *error) {
    retimer *stage = calloc(1, sizeof *stage);
    if (!stage) {
        cqt_out_of_memory(error);
        return NULL;
    }
    stage->channels = FFMIN(change->from.channels, change->to.channels);
    if (!(change->speed == change->pitch_ratio
              ? set_converter(&stage->before, change->from, change->to, change->pitch_ratio, error)
              : start_stretcher(stage, change, error))) {
        retimer_destroy(stage);
        return NULL;
    }
    return stage;
}

size_t retimer_lead_in_samples(const retimer *stage) {
    return stage->lead_in_samples;
}

retimer *retimer_create(audio_format from, unsigned sample_rate, double stretch, cqt_error *error) {
    retimer *stage =
        retimer_open(&(retiming){from, {sample_rate, 2}, 1 / stretch, 1, false}, error);
    const float silence[PIECE_FLOATS] = {0};
    for (size_t left = stage ? stage->lead_in_samples : 0; left > 0;) {
        const size_t count = FFMIN(left, PIECE_FLOATS / from.channels);
        if (!retimer_run(stage, silence, count, &(audio_span){0}, error)) {
            retimer_destroy(stage);
            return NULL;
        }
        left -= count;
    }
    return stage;
}

void retimer_destroy(retimer *stage) {
    if (!stage) {
        return;
    }
    if (stage->stretcher) {
        rubberband_delete(stage->stretcher);
    }
    converter_clear(&stage->before);
    converter_clear(&stage->after);
    av_free(stage->stretched);
    free(stage);
}

static bool convert_span(converter *convert, audio_span *audio, cqt_error *error) {
    if (audio->count == 0) {
        return true;
    }
    const bool converted = converter_run(
        convert, (const uint8_t *[]){(const uint8_t *)audio->samples}, (int)audio->count, error);
    *audio = (audio_span){(const float *)convert->planes[0], (size_t)convert->count};
    return converted;
}

bool retimer_run(retimer *stage, const float *samples, size_t count, audio_span *result,
                 cqt_error *error) {
    *result = (audio_span){samples, count};
    if (!convert_span(&stage->before, result, error)) {
        return false;
    }
    if (!stage->stretcher) {
        return true;
    }
    if (!stretch_samples(stage, *result, error)) {
        return false;
    }
    *result = (audio_span){stage->stretched, stage->stretched_count};
    return convert_span(&stage->after, result, error);
}
