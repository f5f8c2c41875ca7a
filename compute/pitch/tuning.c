/** A recording's tuning. Each partial votes with its place between two semitones, as an angle,
 *  and the mean direction wins. */
#include <math.h>
#include <stdlib.h>

#include "compute/pitch/frames.h"
#include "compute/pitch/needle.h"

enum {
    LEVEL = 2, /* 128 ms tells a chord's notes apart, and reaches 3 kHz. */
    FEWEST_LOOKS = 64,
    MOST_LOOKS = 384,
    LOOKS_PER_EXCERPT = 8, /* Neighbours share most of the tracker's work. */
};

#define LOOK_SECONDS 0.1
#define OVERTONE_TOLERANCE 0.004F
#define VIBRATO_CENTS 25
#define SOLO_CONFIDENCE 0.9F
/* How many times further than a random walk the votes must go. */
#define SIGNIFICANCE 2.5
#define INDEPENDENT_SECONDS 0.05 /* Looks closer together than this see the same noise. */

typedef struct {
    double x, y, squares;
    double repeats; /* How many times over the same evidence was counted. */
} poll;

typedef struct {
    const cqt_source *source;
    double sample_rate;
    cqt_tracker *tracker;
    pyramid *audio;
    partial_finder *finder;
    poll votes;
} listener;

static void vote(poll *votes, double hz, double weight) {
    double angle = 2 * M_PI * cqt_hz_to_note(hz, CQT_STANDARD_A4_HZ);
    votes->x += weight * cos(angle);
    votes->y += weight * sin(angle);
    votes->squares += weight * weight;
}

/** Harmonics other than octaves are out of tune by nature: the fifth by 14 cents. */
static bool is_overtone(const partial_list *partials, float hz) {
    for (size_t i = 0; i < partials->count; i++) {
        float ratio = hz / partials->hz[i];
        int number = (int)(ratio + 0.5F);
        if (number > 2 && number % 2 && fabsf(ratio / (float)number - 1) < OVERTONE_TOLERANCE) {
            return true;
        }
    }
    return false;
}

static void poll_partials(listener *ear, double sample) {
    partial_list partials;
    partials_find(ear->finder, ear->audio, LEVEL,
                  (int64_t)(sample * pyramid_ticks_per_sample(ear->audio)), &partials);
    for (size_t i = 0; i < partials.count; i++) {
        double root_amplitude = (double)partials.weight[i] * partials.total;
        if (!is_overtone(&partials, partials.hz[i])) {
            vote(&ear->votes, partials.hz[i], root_amplitude * root_amplitude);
        }
    }
}

/** In wide vibrato the partials dwell at the extremes, so a lone voice votes with its mean. */
static bool look(listener *ear, double sample, cqt_error *error) {
    size_t hop = (size_t)ceil(ear->sample_rate * FRAME_TICKS / PYRAMID_TICK_RATE);
    cqt_pitch pitches[NEEDLE_FRAMES]; /* Oldest first: the needle works in either direction. */
    if (!cqt_track(ear->tracker, ear->source, (int64_t)sample - (int64_t)hop * NEEDLE_FRAMES / 2,
                   hop, NEEDLE_FRAMES, pitches, error)) {
        return false;
    }
    needle voice = needle_steady(pitches);
    bool alone =
        voice.frames > NEEDLE_AVERAGED_FRAMES / 2 && voice.pitch.confidence > SOLO_CONFIDENCE;
    bool above_level = voice.pitch.hz > PYRAMID_BANDWIDTH * pyramid_rate(LEVEL);
    if (alone && (voice.swing_cents > VIBRATO_CENTS || above_level)) {
        vote(&ear->votes, voice.pitch.hz, pitches[NEEDLE_FRAMES / 2].amplitude);
    } else {
        poll_partials(ear, sample);
    }
    return true;
}

static bool listen_through(listener *ear, cqt_error *error) {
    if (!pyramid_begin(ear->audio, ear->source, error)) {
        return false;
    }
    partials_prepare(ear->finder);
    double samples = (double)ear->source->samples, apart = LOOK_SECONDS * ear->sample_rate;
    int excerpts = (int)fmin(fmax(samples / apart, FEWEST_LOOKS), MOST_LOOKS) / LOOKS_PER_EXCERPT;
    apart = fmin(apart, samples / (excerpts * LOOKS_PER_EXCERPT));
    ear->votes.repeats = fmax(1, INDEPENDENT_SECONDS * ear->sample_rate / fmax(apart, 1e-3));
    for (int excerpt = 0; excerpt < excerpts; excerpt++) {
        double first = (excerpt + 0.5) * samples / excerpts - (LOOKS_PER_EXCERPT - 1) * apart / 2;
        for (int i = 0; i < LOOKS_PER_EXCERPT; i++) {
            if (!look(ear, first + i * apart, error)) {
                return false;
            }
        }
    }
    return pyramid_end(ear->audio);
}

static double winning_a4_hz(poll votes) {
    if (hypot(votes.x, votes.y) <= SIGNIFICANCE * sqrt(votes.squares * votes.repeats)) {
        return 0;
    }
    return CQT_STANDARD_A4_HZ * exp2(atan2(votes.y, votes.x) / (2 * M_PI) / 12);
}

bool cqt_estimate_a4(const cqt_source *source, double sample_rate, double *a4_hz,
                     cqt_error *error) {
    if (!a4_hz) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "an estimate of A4 needs somewhere to go");
    }
    listener ear = {.source = source,
                    .sample_rate = sample_rate,
                    .tracker = cqt_tracker_create(sample_rate, error),
                    .audio = pyramid_create(sample_rate, error),
                    .finder = malloc(sizeof *ear.finder)};
    bool done = ear.tracker && ear.audio && (ear.finder || cqt_out_of_memory(error)) &&
                listen_through(&ear, error);
    *a4_hz = done ? winning_a4_hz(ear.votes) : 0;
    free(ear.finder);
    pyramid_destroy(ear.audio);
    cqt_tracker_destroy(ear.tracker);
    return done;
}
