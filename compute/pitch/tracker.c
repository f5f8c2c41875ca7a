/** The pitch at any position: frames on a fixed grid, decided a block at a time with some context
 *  to either side, so that the result never depends on what was asked for. */
#include <math.h>
#include <stdlib.h>

#include "compute/pitch/melody.h"
#include "compute/pitch/needle.h"

enum { BLOCK_FRAMES = 32, CONTEXT_FRAMES = 24, BLOCKS_KEPT = 8 };
enum { FORESIGHT_TICKS = 13 * FRAME_TICKS, OTHER_NOTE_CENTS = 60 };

/** Frames further apart than this belong to different notes, and are not blended. */
#define GLIDE_RATIO 0.06F

/** So that a tone at the very limit does not come and go in noise. */
#define TOP_SLACK 1.003

typedef struct {
    pyramid_stamp stamp;
    uint8_t choices[BLOCK_FRAMES];
} block;

struct cqt_tracker {
    pyramid *audio;
    frame_cache frames;
    block blocks[BLOCKS_KEPT];
};

static bool check_range(double fmin_hz, double fmax_hz, cqt_error *error) {
    if (!(fmin_hz >= 0 && fmax_hz >= 0) || (fmax_hz > 0 && fmin_hz >= fmax_hz)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%g to %g Hz is no range of pitch", fmin_hz,
                        fmax_hz);
    }
    if (fmin_hz >= CQT_HIGHEST_PITCH_HZ || (fmax_hz > 0 && fmax_hz <= CQT_LOWEST_PITCH_HZ)) {
        return cqt_fail(error, CQT_ERROR_RANGE,
                        "pitch is followed from %d to %d Hz, so there is none %s %g Hz",
                        CQT_LOWEST_PITCH_HZ, CQT_HIGHEST_PITCH_HZ,
                        fmin_hz >= CQT_HIGHEST_PITCH_HZ ? "above" : "below",
                        fmin_hz >= CQT_HIGHEST_PITCH_HZ ? fmin_hz : fmax_hz);
    }
    return true;
}

cqt_tracker *cqt_tracker_create(double sample_rate, cqt_error *error) {
    return cqt_tracker_create_in_range(sample_rate, 0, 0, error);
}

cqt_tracker *cqt_tracker_create_in_range(double sample_rate, double fmin_hz, double fmax_hz,
                                         cqt_error *error) {
    if (!check_range(fmin_hz, fmax_hz, error)) {
        return NULL;
    }
    pyramid *audio = pyramid_create(sample_rate, error);
    if (!audio) {
        return NULL;
    }
    cqt_tracker *tracker = calloc(1, sizeof *tracker);
    if (!tracker) {
        pyramid_destroy(audio);
        cqt_out_of_memory(error);
        return NULL;
    }
    tracker->audio = audio;
    const double high_hz = fmin(fmax_hz > 0 ? fmax_hz : INFINITY, TOP_SLACK * CQT_HIGHEST_PITCH_HZ);
    frames_prepare(&tracker->frames, audio, (pitch_range){(float)fmin_hz, (float)high_hz});
    return tracker;
}

void cqt_tracker_destroy(cqt_tracker *tracker) {
    if (tracker) {
        pyramid_destroy(tracker->audio);
    }
    free(tracker);
}

/** How far past a block's start its decision reads. */
static int64_t block_reach_ticks(const pyramid *audio) {
    return (BLOCK_FRAMES + CONTEXT_FRAMES) * FRAME_TICKS + FRAME_REACH_TICKS +
           2 * pyramid_reach_ticks(audio, PYRAMID_LEVELS - 1);
}

size_t cqt_tracker_reach_samples(const cqt_tracker *tracker) {
    if (!tracker) {
        return 0;
    }
    double ticks = (double)(block_reach_ticks(tracker->audio) + 2 * FRAME_TICKS);
    return (size_t)ceil(ticks / pyramid_ticks_per_sample(tracker->audio));
}

static int64_t last_frame(const cqt_tracker *tracker) {
    return pyramid_ticks(tracker->audio) / FRAME_TICKS;
}

static void decide(cqt_tracker *tracker, int64_t index, block *decided) {
    int64_t start = index * BLOCK_FRAMES;
    int64_t first = start > CONTEXT_FRAMES ? start - CONTEXT_FRAMES : 0;
    const pitch_frame *frames[MELODY_MOST_FRAMES];
    uint8_t choices[MELODY_MOST_FRAMES] = {0};
    size_t count = 0;
    for (int64_t i = first; i < start + BLOCK_FRAMES + CONTEXT_FRAMES && i <= last_frame(tracker);
         i++) {
        frames[count++] = frames_get(&tracker->frames, i);
    }
    melody_choose(frames, count, choices);
    for (int64_t i = 0; i < BLOCK_FRAMES; i++) {
        decided->choices[i] = choices[start - first + i];
    }
    decided->stamp = pyramid_stamp_now(tracker->audio, index,
                                       start * FRAME_TICKS + block_reach_ticks(tracker->audio));
}

static cqt_pitch frame_pitch(cqt_tracker *tracker, int64_t frame) {
    frame = frame < last_frame(tracker) ? frame : last_frame(tracker);
    int64_t index = frame / BLOCK_FRAMES;
    block *slot = &tracker->blocks[index % BLOCKS_KEPT];
    if (!pyramid_stamp_holds(tracker->audio, slot->stamp, index)) {
        decide(tracker, index, slot);
    }
    return frames_pitch(&tracker->frames, frame, slot->choices[frame % BLOCK_FRAMES]);
}

static cqt_pitch pitch_at(cqt_tracker *tracker, double sample) {
    double position = sample * pyramid_ticks_per_sample(tracker->audio) / FRAME_TICKS;
    cqt_pitch before = frame_pitch(tracker, (int64_t)position);
    cqt_pitch after = frame_pitch(tracker, (int64_t)position + 1);
    float part = (float)(position - floor(position));
    if (fabsf(after.hz - before.hz) > GLIDE_RATIO * before.hz) {
        return part < 0.5F ? before : after;
    }
    return (cqt_pitch){before.hz + part * (after.hz - before.hz),
                       before.confidence + part * (after.confidence - before.confidence),
                       before.amplitude + part * (after.amplitude - before.amplitude)};
}

bool cqt_track(cqt_tracker *tracker, const cqt_source *source, int64_t first_sample,
               size_t hop_samples, size_t count, cqt_pitch *out, cqt_error *error) {
    if (!tracker || (!out && count)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "tracking needs a tracker and room for pitches");
    }
    if (!pyramid_begin(tracker->audio, source, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        double sample = (double)first_sample + (double)i * (double)hop_samples;
        bool inside = sample >= 0 && sample <= (double)source->samples;
        out[i] = inside ? pitch_at(tracker, sample) : (cqt_pitch){0};
    }
    return pyramid_end(tracker->audio);
}

static cqt_pitch needle_at(cqt_tracker *tracker, double sample) {
    double step = FRAME_TICKS / pyramid_ticks_per_sample(tracker->audio);
    cqt_pitch newest_first[NEEDLE_FRAMES] = {{0}};
    for (int age = 0; age < NEEDLE_FRAMES && age * step <= sample; age++) {
        newest_first[age] = frame_pitch(tracker, (int64_t)(sample / step) - age);
    }
    return needle_steady(newest_first).pitch;
}

static float cents_between(cqt_pitch a, cqt_pitch b) {
    return a.hz > 0 && b.hz > 0 ? fabsf(1200 * log2f(a.hz / b.hz)) : INFINITY;
}

/** A needle needs time to tell a step from vibrato. Where the audio goes on, it need not wait. */
static cqt_pitch needle_with_foresight(cqt_tracker *tracker, double now, double end) {
    const cqt_pitch needle_now = needle_at(tracker, now);
    const double later = now + FORESIGHT_TICKS / pyramid_ticks_per_sample(tracker->audio);
    const cqt_pitch heard = now >= 0 && later <= end ? pitch_at(tracker, now) : (cqt_pitch){0};
    const float off_cents = cents_between(needle_now, heard);
    if (heard.hz == 0 || off_cents < OTHER_NOTE_CENTS) {
        return needle_now;
    }
    const cqt_pitch needle_later = needle_at(tracker, later);
    return cents_between(needle_later, heard) < off_cents ? needle_later : needle_now;
}

bool cqt_tuner_read(cqt_tracker *tracker, const cqt_source *source, int64_t sample,
                    cqt_pitch *reading, cqt_error *error) {
    if (!tracker || !reading) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "a tuner needs a tracker and a reading to fill");
    }
    if (!pyramid_begin(tracker->audio, source, error)) {
        return false;
    }
    const double end = (double)source->samples;
    *reading = needle_with_foresight(tracker, fmin((double)sample, end), end);
    return pyramid_end(tracker->audio);
}
