#include "app/sound/playback/accompaniment.h"

#include <math.h>

enum { MAX_NOTES_AT_ONCE = 64, MAX_ROUNDS_AT_ONCE = 4 };

static const double NOTE_GAIN = 0.16;

/** A block within one round of the range. */
typedef struct {
    double start_seconds, end_seconds; /**< The round's, in the take. */
    double origin_seconds;             /**< The position that this round has at sample 0. */
    unsigned sample_rate;
    int64_t first;
} round_block;

static void add_part(const play_course *course, const player_part *part, const round_block *at,
                     float *stereo) {
    const double speed = course->how.speed;
    const synth_timbre *timbre = synth_timbre_of(part->sound);
    const double now = at->origin_seconds + (double)at->first / at->sample_rate * speed;
    const double from =
        fmax(at->start_seconds, now - (timbre->release_seconds + SYNTH_CLICK_SECONDS) * speed);
    const double to = fmin(at->end_seconds, now + 2.0 * BLOCK_SAMPLES / at->sample_rate * speed);
    const event_span near = from < to ? event_list_near(part->notes, from, to) : (event_span){0};
    for (size_t i = 0, sounded = 0; i < near.count && sounded < MAX_NOTES_AT_ONCE; i++) {
        const timed_event *event = &near.events[i];
        if (event->start_seconds >= to || event->end_seconds < from) {
            continue;
        }
        const double start = fmax(event->start_seconds, at->start_seconds);
        const double end = fmin(event->end_seconds, at->end_seconds);
        synth_note note =
            synth_click((start - at->origin_seconds) / speed, event->strength >= 1, part->gain);
        if (part->sound != SYNTH_CLICK) {
            note.timbre = timbre;
            note.hz = sqrt(event->low_hz * event->high_hz) * hearing_pitch_ratio(&course->how);
            note.seconds = (end - start) / speed;
            note.gain =
                part->gain * NOTE_GAIN * (event->strength > 0 ? 0.3 + 0.7 * event->strength : 1);
        }
        if (part->sound == SYNTH_CLICK ? start == event->start_seconds
                                       : note.hz > 0 && end > start) {
            synth_add(&note, at->sample_rate, at->first, BLOCK_SAMPLES, stereo);
            sounded++;
        }
    }
}

void accompaniment_add(const play_course *course, unsigned sample_rate, int64_t first,
                       float *stereo) {
    const play_count_in *count = &course->count_in;
    for (unsigned beat = 0; beat < count->beats; beat++) {
        const double early = (count->beats - beat) * count->beat_seconds / course->how.speed;
        const synth_note note = synth_click(-early, beat == 0, 1);
        synth_add(&note, sample_rate, first, BLOCK_SAMPLES, stereo);
    }
    if (first < 0) {
        return;
    }
    const double rate = take_format(course->audio).sample_rate;
    const sample_range range = course_samples(course);
    const double start = (double)range.first / rate, length = (double)range.end / rate - start;
    const double reached =
        course->from_seconds + (double)(first + BLOCK_SAMPLES) / sample_rate * course->how.speed;
    const int64_t newest = course->range.loop ? (int64_t)((reached - start) / length) : 0;
    /* Notes of earlier rounds may still be dying away. */
    for (int64_t round = newest; round >= 0 && round > newest - MAX_ROUNDS_AT_ONCE; round--) {
        const round_block at = {start, start + length,
                                course->from_seconds - (double)round * length, sample_rate, first};
        for (size_t part = 0; part < PLAYER_PARTS; part++) {
            add_part(course, &course->parts[part], &at, stereo);
        }
    }
}
