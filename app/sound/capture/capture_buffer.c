#include "app/sound/capture/capture_buffer.h"

#include "app/platform/clock.h"

#include <math.h>

static const float FULL_SCALE = 0.999f;
static const double CLIP_HOLD_SECONDS = 1.5, PEAK_FALL_DB_A_SECOND = 24;

void capture_buffer_init(capture_buffer *buffer, double keep_seconds) {
    *buffer = (capture_buffer){.keep_seconds = keep_seconds};
    pthread_mutex_init(&buffer->lock, NULL);
}

void capture_buffer_destroy(capture_buffer *buffer) {
    take_destroy(capture_buffer_take(buffer));
    converter_clear(&buffer->to_take);
    pthread_mutex_destroy(&buffer->lock);
}

take *capture_buffer_take(capture_buffer *buffer) {
    return atomic_load(&buffer->audio);
}

static float fallen_peak(const capture_buffer *buffer, double now) {
    return buffer->peak *
           (float)pow(10, -PEAK_FALL_DB_A_SECOND * (now - buffer->peak_seconds) / 20);
}

static void record_level_and_time(capture_buffer *buffer, const input_block *block,
                                  sample_range range) {
    float peak = 0;
    for (size_t i = 0; i < block->count * block->facts.format.channels; i++) {
        peak = fabsf(block->samples[i]) > peak ? fabsf(block->samples[i]) : peak;
    }

    pthread_mutex_lock(&buffer->lock);
    const double now = clock_seconds();
    buffer->peak = fmaxf(fminf(peak, 1), fallen_peak(buffer, now));
    buffer->peak_seconds = now;
    if (peak >= FULL_SCALE) {
        buffer->clipped_until_seconds = now + CLIP_HOLD_SECONDS;
    }
    buffer->stamps[buffer->stamp_count++ % CAPTURE_BUFFER_STAMPS] =
        (capture_buffer_stamp){range, block->facts.called_seconds, block->facts.sounded_seconds};
    pthread_mutex_unlock(&buffer->lock);
}

bool capture_buffer_add(capture_buffer *buffer, const input_block *block, cqt_error *error) {
    const audio_format format = block->facts.format;
    if (!capture_buffer_take(buffer)) {
        atomic_store(&buffer->audio, take_create(format, buffer->keep_seconds, error));
    }
    take *audio = capture_buffer_take(buffer);
    converter *convert = &buffer->to_take;
    if (!audio ||
        !converter_set(convert, (sample_layout){format, AV_SAMPLE_FMT_FLT},
                       (sample_layout){take_format(audio), AV_SAMPLE_FMT_FLT}, error) ||
        !converter_run(convert, (const uint8_t *[]){(const uint8_t *)block->samples},
                       (int)block->count, error)) {
        return false;
    }

    /* Stamped first, so that whoever sees the samples can ask about them. */
    const int64_t first = take_measure(audio).kept.end;
    record_level_and_time(buffer, block, (sample_range){first, first + convert->count});
    buffer->end_seconds = block->facts.sounded_seconds + (double)block->count / format.sample_rate;
    return take_append(audio, (const float *)convert->planes[0], (size_t)convert->count, error);
}

bool capture_buffer_skip(capture_buffer *buffer, double seconds, bool lost, cqt_error *error) {
    take *audio = capture_buffer_take(buffer);
    const double rate = audio ? take_format(audio).sample_rate : 0;
    const int64_t count = llround(seconds * rate);
    if (count <= 0) {
        return true;
    }
    buffer->end_seconds += (double)count / rate;
    pthread_mutex_lock(&buffer->lock);
    buffer->samples_dropped += lost ? count : 0;
    pthread_mutex_unlock(&buffer->lock);
    return take_append_gap(audio, count, error);
}

bool capture_buffer_skip_until(capture_buffer *buffer, double clock, bool lost, cqt_error *error) {
    return capture_buffer_skip(buffer, clock - buffer->end_seconds, lost, error);
}

void capture_buffer_describe(capture_buffer *buffer, capture_status *status) {
    pthread_mutex_lock(&buffer->lock);
    const double now = clock_seconds();
    status->samples_dropped = buffer->samples_dropped;
    status->peak = fallen_peak(buffer, now);
    status->clipping = now < buffer->clipped_until_seconds;
    pthread_mutex_unlock(&buffer->lock);
}

capture_buffer_stamp capture_buffer_find(capture_buffer *buffer, int64_t sample) {
    capture_buffer_stamp found = {.called_seconds = NAN, .sounded_seconds = NAN};
    pthread_mutex_lock(&buffer->lock);
    for (size_t age = 1; age <= buffer->stamp_count && age <= CAPTURE_BUFFER_STAMPS; age++) {
        const capture_buffer_stamp *stamp =
            &buffer->stamps[(buffer->stamp_count - age) % CAPTURE_BUFFER_STAMPS];
        if (sample >= stamp->range.end) {
            break;
        }
        if (sample >= stamp->range.first) {
            found = *stamp;
            found.sounded_seconds += (double)(sample - stamp->range.first) /
                                     take_format(capture_buffer_take(buffer)).sample_rate;
            break;
        }
    }
    pthread_mutex_unlock(&buffer->lock);
    return found;
}
