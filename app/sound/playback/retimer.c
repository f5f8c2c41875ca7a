#include "app/sound/playback/retimer.h"

#include "app/formats/converter.h"

#include <libavutil/common.h>
#include <libavutil/mem.h>
#include <rubberband/rubberband-c.h>
#include <stdlib.h>

enum {
    PIECE_SAMPLES = 512,
    /* The rate only sets Rubber Band's window lengths, and these are the ones it supports. */
    MIN_STRETCH_RATE = 8000,
    MAX_STRETCH_RATE = 192000,
};

struct retimer {
    converter to_stereo;
    RubberBandState stretcher; /* NULL if the length stays. */
    size_t delay_samples;      /* Still to discard from its output. */
    float *stretched;
    unsigned stretched_bytes;
    size_t stretched_count;
};

static bool collect(retimer *stage, cqt_error *error) {
    float left[PIECE_SAMPLES], right[PIECE_SAMPLES];
    int available;
    while ((available = rubberband_available(stage->stretcher)) > 0) {
        const size_t count = rubberband_retrieve(stage->stretcher, (float *[]){left, right},
                                                 (unsigned)FFMIN(available, PIECE_SAMPLES));
        float *grown = av_fast_realloc(stage->stretched, &stage->stretched_bytes,
                                       (stage->stretched_count + count) * 2 * sizeof *grown);
        if (!grown) {
            return cqt_out_of_memory(error);
        }
        stage->stretched = grown;
        const size_t early = FFMIN(stage->delay_samples, count);
        stage->delay_samples -= early;
        for (size_t i = early; i < count; i++, stage->stretched_count++) {
            grown[2 * stage->stretched_count] = left[i];
            grown[2 * stage->stretched_count + 1] = right[i];
        }
    }
    return true;
}

/** NULL for `stereo` is silence. */
static bool stretch_samples(retimer *stage, const float *stereo, size_t count, cqt_error *error) {
    float left[PIECE_SAMPLES] = {0}, right[PIECE_SAMPLES] = {0};
    for (size_t first = 0; first < count; first += PIECE_SAMPLES) {
        const size_t part = FFMIN(count - first, (size_t)PIECE_SAMPLES);
        for (size_t i = 0; stereo && i < part; i++) {
            left[i] = stereo[2 * (first + i)];
            right[i] = stereo[2 * (first + i) + 1];
        }
        rubberband_process(stage->stretcher, (const float *[]){left, right}, (unsigned)part, false);
        if (!collect(stage, error)) {
            return false;
        }
    }
    return true;
}

static bool start_stretcher(retimer *stage, unsigned sample_rate, double stretch,
                            cqt_error *error) {
    const RubberBandOptions quality = RubberBandOptionProcessRealTime |
                                      RubberBandOptionEngineFiner |
                                      RubberBandOptionChannelsTogether;
    const int rate = av_clip((int)sample_rate, MIN_STRETCH_RATE, MAX_STRETCH_RATE);
    stage->stretcher = rubberband_new((unsigned)rate, 2, quality, stretch, 1);
    stage->delay_samples = rubberband_get_start_delay(stage->stretcher);
    return stretch_samples(stage, NULL, rubberband_get_preferred_start_pad(stage->stretcher),
                           error);
}

retimer *retimer_create(audio_format from, unsigned sample_rate, double stretch, cqt_error *error) {
    retimer *stage = calloc(1, sizeof *stage);
    if (!stage) {
        cqt_out_of_memory(error);
        return NULL;
    }
    if (!converter_set(&stage->to_stereo, (sample_layout){from, AV_SAMPLE_FMT_FLT},
                       (sample_layout){{sample_rate, 2}, AV_SAMPLE_FMT_FLT}, error) ||
        (stretch != 1 && !start_stretcher(stage, sample_rate, stretch, error))) {
        retimer_destroy(stage);
        return NULL;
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
    converter_clear(&stage->to_stereo);
    av_free(stage->stretched);
    free(stage);
}

bool retimer_run(retimer *stage, const float *samples, size_t count, stereo_span *result,
                 cqt_error *error) {
    converter *convert = &stage->to_stereo;
    if (!converter_run(convert, (const uint8_t *[]){(const uint8_t *)samples}, (int)count, error)) {
        return false;
    }
    *result = (stereo_span){(const float *)convert->planes[0], (size_t)convert->count};
    if (!stage->stretcher) {
        return true;
    }
    if (!stretch_samples(stage, result->samples, result->count, error)) {
        return false;
    }
    *result = (stereo_span){stage->stretched, stage->stretched_count};
    stage->stretched_count = 0;
    return true;
}
