#include "app/viewer/pacing.h"

#include <math.h>
#include <stdbool.h>

static const double AIMED_HZ = 60;

/** Where drawing is slow, frames are spaced out down to this rate, so that analysis and sound get
 *  some of the processor, and a late frame has room to catch up. */
static const double SLOWEST_CHOSEN_HZ = 33, PERIOD_PER_WORK = 1.6;

static const double WORK_SMOOTHING = 0.1;

/** A longer wait between frames is a rest, not a slow frame. */
static const double REST_S = 0.5;

static const double BUCKET_MS = 0.25;

void pacing_start(frame_pacing *pacing, double refresh_hz) {
    pacing->shortest_period_s = fmax(1, round(refresh_hz / AIMED_HZ)) / refresh_hz;
}

static void count_frame(frame_pacing *pacing, double shown_s) {
    const bool rested = shown_s - pacing->last_s > REST_S;
    const double counted_s = shown_s - pacing->count_began_s;
    if (pacing->frames++ == 0) {
        pacing->first_s = shown_s;
    }
    if (!rested && counted_s >= 1) {
        pacing->frames_per_second =
            (double)(pacing->frames - pacing->count_began_frames) / counted_s;
    }
    if (rested || counted_s >= 1) {
        pacing->count_began_s = shown_s;
        pacing->count_began_frames = pacing->frames;
    }
    pacing->last_s = shown_s;
}

void pacing_note_frame(frame_pacing *pacing, double begun_s, double ready_s, double shown_s) {
    count_frame(pacing, shown_s);
    pacing->work_s += WORK_SMOOTHING * (ready_s - begun_s - pacing->work_s);
    const double period_s = fmax(pacing->shortest_period_s,
                                 fmin(PERIOD_PER_WORK * pacing->work_s, 1 / SLOWEST_CHOSEN_HZ));
    /* Keeps the beat through a late start, but never hurries to make up for missed frames. */
    pacing->next_s = (begun_s - pacing->next_s < period_s ? pacing->next_s : begun_s) + period_s;
}

void pacing_note_latency(frame_pacing *pacing, double seconds) {
    pacing->latencies[(int)fmax(0, fmin(seconds * 1000 / BUCKET_MS, LATENCY_BUCKETS - 1))]++;
}

double pacing_latency_ms_p99(const frame_pacing *pacing) {
    uint64_t total = 0, below = 0;
    for (int i = 0; i < LATENCY_BUCKETS; i++) {
        total += pacing->latencies[i];
    }
    int buckets = 0;
    while (below * 100 < total * 99) {
        below += pacing->latencies[buckets++];
    }
    return buckets * BUCKET_MS;
}
