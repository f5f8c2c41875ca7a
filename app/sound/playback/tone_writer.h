/** Supplies the output's second track: a struck key, a drone, a metronome, a sustained moment. */
#pragma once

#include "app/sound/playback/playhead.h"
#include "app/sound/playback/sustain.h"
#include "app/sound/playback/track_writer.h"

/** What is to sound. */
typedef struct {
    uint64_t revision, strikes;
    double key_hz;
    double drone_hz[PLAYER_MAX_DRONE_TONES];
    size_t drone_count;
    double beats_per_minute;
    unsigned beats_per_bar;
    bool sustaining;
    double sustained_seconds;
    double changed_seconds; /**< On the clock. */
} tone_set;

/** Whether something sounds, or may still be dying away. */
bool tone_set_sounds(const tone_set *tones, double now);

/** Set `writer.track`, and leave the rest zero. */
typedef struct {
    track_writer writer;
    tone_set tones;
    uint64_t course_revision, attempt, key_serial;
    double beat; /**< The metronome's, at the run's first block. */
    bool fades_in;
    sustain *moment;
} tone_writer;

/** `attempt` tells one opening of the device from the next. */
bool tone_writer_serve(tone_writer *queue, const tone_set *tones, const play_course *course,
                       uint64_t attempt, unsigned sample_rate, cqt_error *error);
void tone_writer_clear(tone_writer *queue);
