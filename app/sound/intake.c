#include "app/sound/intake.h"

#include "app/system/clock.h"

#include <math.h>

static const float FULL_SCALE = 0.999f;
static const double CLIP_HOLD_SECONDS = 1.5, PEAK_FALL_DB_A_SECOND = 24;

void intake_init(intake *in, double keep_seconds) {
    *in = (intake){.keep_seconds = keep_seconds};
    pthread_mutex_init(&in->lock, NULL);
}

void intake_destroy(intake *in) {
    take_destroy(intake_take(in));
    converter_clear(&in->to_take);
    pthread_mutex_destroy(&in->lock);
}

take *intake_take(intake *in) {
    return atomic_load(&in->audio);
}

static float fallen_peak(const intake *in, double now) {
    return in->peak * (float)pow(10, -PEAK_FALL_DB_A_SECOND * (now - in->peak_seconds) / 20);
}

static void note_block(intake *in, const input_block *block, sample_range range) {
    float peak = 0;
    for (size_t i = 0; i < block->count * block->facts.format.channels; i++) {
        peak = fabsf(block->samples[i]) > peak ? fabsf(block->samples[i]) : peak;
    }

    pthread_mutex_lock(&in->lock);
    const double now = clock_seconds();
    in->peak = fmaxf(fminf(peak, 1), fallen_peak(in, now));
    in->peak_seconds = now;
    if (peak >= FULL_SCALE) {
        in->clipped_until_seconds = now + CLIP_HOLD_SECONDS;
    }
    in->stamps[in->stamp_count++ % INTAKE_STAMPS] =
        (intake_stamp){range, block->facts.called_seconds, block->facts.sounded_seconds};
    pthread_mutex_unlock(&in->lock);
}

bool intake_add(intake *in, const input_block *block, cqt_error *error) {
    const audio_format format = block->facts.format;
    if (!intake_take(in)) {
        atomic_store(&in->audio, take_create(format, in->keep_seconds, error));
    }
    take *audio = intake_take(in);
    converter *convert = &in->to_take;
    if (!audio ||
        !converter_set(convert, (sample_layout){format, AV_SAMPLE_FMT_FLT},
                       (sample_layout){take_format(audio), AV_SAMPLE_FMT_FLT}, error) ||
        !converter_run(convert, (const uint8_t *[]){(const uint8_t *)block->samples},
                       (int)block->count, error)) {
        return false;
    }

    /* Stamped first, so that whoever sees the samples can ask about them. */
    const int64_t first = take_measure(audio).kept.end;
    note_block(in, block, (sample_range){first, first + convert->count});
    in->end_seconds = block->facts.sounded_seconds + (double)block->count / format.sample_rate;
    return take_append(audio, (const float *)convert->planes[0], (size_t)convert->count, error);
}

bool intake_skip(intake *in, double seconds, bool lost, cqt_error *error) {
    take *audio = intake_take(in);
    const double rate = audio ? take_format(audio).sample_rate : 0;
    const int64_t count = llround(seconds * rate);
    if (count <= 0) {
        return true;
    }
    in->end_seconds += (double)count / rate;
    pthread_mutex_lock(&in->lock);
    in->samples_dropped += lost ? count : 0;
    pthread_mutex_unlock(&in->lock);
    return take_append_gap(audio, count, error);
}

bool intake_skip_until(intake *in, double clock, bool lost, cqt_error *error) {
    return intake_skip(in, clock - in->end_seconds, lost, error);
}

void intake_describe(intake *in, capture_status *status) {
    pthread_mutex_lock(&in->lock);
    const double now = clock_seconds();
    status->samples_dropped = in->samples_dropped;
    status->peak = fallen_peak(in, now);
    status->clipping = now < in->clipped_until_seconds;
    pthread_mutex_unlock(&in->lock);
}

intake_stamp intake_find(intake *in, int64_t sample) {
    intake_stamp found = {.called_seconds = NAN, .sounded_seconds = NAN};
    pthread_mutex_lock(&in->lock);
    for (size_t age = 1; age <= in->stamp_count && age <= INTAKE_STAMPS; age++) {
        const intake_stamp *stamp = &in->stamps[(in->stamp_count - age) % INTAKE_STAMPS];
        if (sample >= stamp->range.end) {
            break;
        }
        if (sample >= stamp->range.first) {
            found = *stamp;
            found.sounded_seconds +=
                (double)(sample - stamp->range.first) / take_format(intake_take(in)).sample_rate;
            break;
        }
    }
    pthread_mutex_unlock(&in->lock);
    return found;
}
