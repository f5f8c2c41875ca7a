/* A path is a series of beats. It gains the odds of each, and pays for changes of tempo and for
 * stretches that it leaves without beats. A state is a beat's frame and the interval before it. */
#include "compute/memory.h"
#include "compute/rhythm/decode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BEAT_BIAS 1.3F /* Added to every beat's odds: more gives faster tempos. */
#define LEAST_ODDS (-3.0F)
#define TEMPO_COST 38.0F /* For a change by a factor of e. */
#define LEAP_COST                                                                                  \
    40.0F /* The same, squared: it keeps a path from halving its tempo for a while.                \
           */
#define START_COST 10.0F
#define STOP_COST 20.0F      /* For ending a run of beats while the music goes on. */
#define IDLE_COST 0.06F      /* For each frame left without beats, in music that has some. */
#define RHYTHMIC_CHANCE 0.4F /* Music has beats where a frame nearby is this likely to be one. */
#define EDGE_ODDS (-2.0F)    /* A run of beats begins and ends with odds above this. */

enum {
    INTERVALS = LONGEST_BEAT_FRAMES - SHORTEST_BEAT_FRAMES + 1,
    RING_FRAMES = LONGEST_BEAT_FRAMES + 1,
    PAUSE_FRAMES = 9 * BEAT_FRAMES_PER_SECOND / 2, /* Past the reach of spread_maximum. */
    LEAST_SURE_BEATS = 3, /* A run with fewer beats that are more likely than not is noise. */
    NONE = UINT8_MAX,
};

typedef struct {
    uint8_t previous[INTERVALS]; /**< The interval before the last, or NONE at a run's start. */
    uint8_t ended; /**< The last interval of the best path so far, if it has a beat here. */
} frame_choices;

typedef struct {
    float tempo_costs[INTERVALS][INTERVALS];
    double scores[RING_FRAMES][INTERVALS];
    double start_scores[RING_FRAMES]; /**< With the frame as the first beat of a run. */
} search;

static float chance(float odds) {
    return 1 / (1 + expf(-odds));
}

static void fill_tempo_costs(search *s) {
    for (int a = 0; a < INTERVALS; a++) {
        for (int b = 0; b < INTERVALS; b++) {
            /* A steady tempo alternates between whole numbers of frames. */
            const float frames = fmaxf(0, fabsf((float)(a - b)) - 0.7F);
            const float change =
                log1pf(frames / (fminf((float)a, (float)b) + SHORTEST_BEAT_FRAMES));
            s->tempo_costs[a][b] = (TEMPO_COST + LEAP_COST * change) * change;
        }
    }
}

/** The best score of a path whose last beat is at `from`, and whose next is `interval` later. */
static double best_before(const search *s, size_t from, int interval, uint8_t *previous) {
    const double *scores = s->scores[from % RING_FRAMES];
    double best = s->start_scores[from % RING_FRAMES];
    *previous = NONE;
    for (int before = 0; before < INTERVALS; before++) {
        const double score = scores[before] - s->tempo_costs[interval][before];
        if (score > best) {
            best = score;
            *previous = (uint8_t)before;
        }
    }
    return best;
}

static void search_forward(search *s, const beat_odds *odds, const float *likeliest, size_t count,
                           frame_choices *choices) {
    double idle = 0;
    for (size_t frame = 0; frame < count; frame++) {
        const double gain = fmaxf(LEAST_ODDS, odds[frame].beat) + BEAT_BIAS;
        double *scores = s->scores[frame % RING_FRAMES];
        idle -= likeliest[frame] > RHYTHMIC_CHANCE ? IDLE_COST : 0;
        s->start_scores[frame % RING_FRAMES] = idle - START_COST + gain;
        choices[frame].ended = NONE;
        const size_t later = frame + PAUSE_FRAMES;
        const double stop_cost =
            later < count && likeliest[later] > RHYTHMIC_CHANCE ? STOP_COST : 0;
        for (int interval = 0; interval < INTERVALS; interval++) {
            const size_t frames = (size_t)interval + SHORTEST_BEAT_FRAMES;
            scores[interval] = frame < frames
                                   ? -INFINITY
                                   : gain + best_before(s, frame - frames, interval,
                                                        &choices[frame].previous[interval]);
            if (scores[interval] - stop_cost > idle) {
                idle = scores[interval] - stop_cost;
                choices[frame].ended = (uint8_t)interval;
            }
        }
    }
}

/** A beat's time, finer than a frame. */
static double centre_seconds(const beat_odds *odds, size_t count, size_t frame) {
    double weight = 1e-3, moment = 0;
    for (size_t i = frame > 2 ? frame - 2 : 0; i < smaller_size(count, frame + 3); i++) {
        const double likely = chance(odds[i].beat);
        weight += likely * likely;
        moment += likely * likely * ((double)i - (double)frame);
    }
    return ((double)frame + moment / weight) / BEAT_FRAMES_PER_SECOND;
}

/** Writes the beats backwards from `end`. Returns the first. */
static cqt_beat *trace_back(const frame_choices *choices, const beat_odds *odds, size_t count,
                            cqt_beat *end) {
    cqt_beat *next = end;
    for (int64_t frame = (int64_t)count - 1; frame >= 0; frame--) {
        int interval = choices[frame].ended;
        if (interval == NONE) {
            continue;
        }
        cqt_beat *const run_end = next, *firm = next;
        int sure = 0;
        for (;;) {
            sure += odds[frame].beat > 0;
            const bool likely = odds[frame].beat > EDGE_ODDS;
            if (likely || next < run_end) {
                *--next = (cqt_beat){.seconds = centre_seconds(odds, count, (size_t)frame)};
                firm = likely ? next : firm;
            }
            if (interval == NONE) {
                break;
            }
            const int before = choices[frame].previous[interval];
            frame -= interval + SHORTEST_BEAT_FRAMES;
            interval = before;
        }
        next = sure >= LEAST_SURE_BEATS ? firm : run_end;
        frame -= SHORTEST_BEAT_FRAMES - 1;
    }
    return next;
}

bool beat_decode_times(const beat_odds *odds, size_t count, cqt_beat *beats, size_t *beat_count,
                       cqt_error *error) {
    search *s = malloc(sizeof *s);
    frame_choices *choices = calloc(count + 1, sizeof *choices);
    float *likeliest = calloc(count + 1, sizeof *likeliest);
    const bool allocated = s && choices && likeliest;
    if (allocated) {
        for (size_t i = 0; i < count; i++) {
            likeliest[i] = chance(odds[i].beat);
        }
        spread_maximum(likeliest, count);
        fill_tempo_costs(s);
        search_forward(s, odds, likeliest, count, choices);
        cqt_beat *end = beats + count / SHORTEST_BEAT_FRAMES + 1;
        const cqt_beat *first = trace_back(choices, odds, count, end);
        *beat_count = (size_t)(end - first);
        memmove(beats, first, *beat_count * sizeof *beats);
    }
    free(likeliest);
    free(choices);
    free(s);
    return allocated || cqt_out_of_memory(error);
}
