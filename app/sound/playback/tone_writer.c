#include "app/sound/playback/tone_writer.h"

#include <math.h>

static const double KEY_SECONDS = 0.9, KEY_GAIN = 0.25, DRONE_GAIN = 0.14;
static const double FIRST_CLICK_SECONDS = 0.05;
/* A key has died away by then, and silence has replaced whatever else was queued. */
static const double RINGING_SECONDS = 1.5;

bool tone_set_sounds(const tone_set *tones, double now) {
    return tones->drone_count > 0 || tones->sustaining || tones->beats_per_minute > 0 ||
           (tones->revision > 0 && now < tones->changed_seconds + RINGING_SECONDS);
}

static double beat_at(const tone_writer *queue, uint64_t run_block, unsigned sample_rate) {
    const double seconds = (double)(run_block * BLOCK_SAMPLES) / sample_rate;
    return queue->beat + seconds * queue->tones.beats_per_minute / 60;
}

static void add_metronome(const tone_writer *queue, unsigned sample_rate, float *stereo) {
    const tone_set *tones = &queue->tones;
    const uint64_t block = queue->writer.serial - queue->writer.run_serial;
    const double beat = floor(beat_at(queue, block + 1, sample_rate));
    const synth_note click =
        synth_click((beat - queue->beat) * 60 / tones->beats_per_minute,
                    tones->beats_per_bar > 1 && fmod(beat, tones->beats_per_bar) == 0, 1);
    if (beat >= 0) {
        synth_add(&click, sample_rate, (int64_t)block * BLOCK_SAMPLES, BLOCK_SAMPLES, stereo);
    }
}

static bool begin_run(tone_writer *queue, const tone_set *tones, const play_course *course,
                      unsigned sample_rate, cqt_error *error) {
    track_writer *writer = &queue->writer;
    tone_writer_clear(queue);
    if (tones->sustaining && course->audio &&
        !(queue->moment = sustain_create(course->audio, &course->how, tones->sustained_seconds,
                                         sample_rate, error))) {
        return false;
    }
    queue->fades_in = ring_count(writer->track->blocks) == 0;
    const uint64_t old_serial = writer->run_serial;
    track_writer_splice(writer);
    /* The first click waits for the cross-fade to pass. */
    queue->beat = queue->tones.beats_per_minute > 0
                      ? beat_at(queue, writer->serial - old_serial, sample_rate)
                      : -FIRST_CLICK_SECONDS * tones->beats_per_minute / 60;
    if (tones->strikes != queue->tones.strikes) {
        queue->key_serial = writer->serial;
    }
    queue->tones = *tones;
    queue->course_revision = course->revision;
    return true;
}

static void fill(const tone_writer *queue, double pitch_ratio, unsigned sample_rate,
                 float *stereo) {
    const tone_set *tones = &queue->tones;
    const uint64_t first = queue->writer.serial * BLOCK_SAMPLES;
    if (tones->key_hz > 0) {
        const synth_note key = {synth_timbre_of(SYNTH_KEY), tones->key_hz * pitch_ratio,
                                .seconds = KEY_SECONDS, .gain = KEY_GAIN};
        synth_add(&key, sample_rate, (int64_t)(first - queue->key_serial * BLOCK_SAMPLES),
                  BLOCK_SAMPLES, stereo);
    }
    for (size_t i = 0; i < tones->drone_count; i++) {
        const synth_note drone = {synth_timbre_of(SYNTH_ORGAN), tones->drone_hz[i] * pitch_ratio,
                                  .start_seconds = -1, .seconds = INFINITY,
                                  .gain = DRONE_GAIN / fmax(1, (double)tones->drone_count / 3)};
        synth_add(&drone, sample_rate, (int64_t)first, BLOCK_SAMPLES, stereo);
    }
    if (tones->beats_per_minute > 0) {
        add_metronome(queue, sample_rate, stereo);
    }
    if (queue->moment) {
        sustain_add(queue->moment, first, BLOCK_SAMPLES, stereo);
    }
    for (size_t i = 0; queue->fades_in && i < BLOCK_FLOATS; i++) {
        stereo[i] *= (float)i / BLOCK_FLOATS;
    }
}

bool tone_writer_serve(tone_writer *queue, const tone_set *tones, const play_course *course,
                       uint64_t attempt, unsigned sample_rate, cqt_error *error) {
    if (attempt != queue->attempt) {
        queue->attempt = attempt;
        queue->tones.revision = 0;
        queue->key_serial = 0;
        track_writer_start(&queue->writer);
    }
    /* Each splice adds to the ring, so the callback must have dropped what the last replaced. */
    const bool changed =
        tones->revision != queue->tones.revision || course->revision != queue->course_revision;
    if (changed && ring_count(queue->writer.track->blocks) <= TRACK_LEAD_BLOCKS &&
        !begin_run(queue, tones, course, sample_rate, error)) {
        return false;
    }
    for (output_block *block;
         queue->tones.revision && (block = track_writer_claim(&queue->writer));) {
        *block = (output_block){0};
        fill(queue, hearing_pitch_ratio(&course->how), sample_rate, block->stereo);
        queue->fades_in = false;
        track_writer_publish(&queue->writer, block);
    }
    return true;
}

void tone_writer_clear(tone_writer *queue) {
    sustain_destroy(queue->moment);
    queue->moment = NULL;
}
