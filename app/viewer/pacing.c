#include "app/viewer/pacing.h"

#include <math.h>
#include <stdbool.h>

static const double AIMED_HZ = 60;

/** Where drawing is slow, frames are spaced out down to this rate, so that analysis and sound get
 *  some of the processor, and a late frame has room to catch up. */
static const double SLOWEST_CHOSEN_HZ = 33, PERIOD_PER_WORK = 1.6;

static const double WORK_SMOOTHING = 0.1;

/** A longer wait between frames is a rest, not a slow frame. */
static const double REST_SECONDS = 0.5;

static const double BUCKET_MS = 0.25;

void pacing_start(frame_pacing *pacing, double refresh_hz) {
    pacing->shortest_period_seconds = fmax(1, round(refresh_hz / AIMED_HZ)) / refresh_hz;
}

static void count_frame(frame_pacing *pacing, double shown_seconds) {
    const bool rested = shown_seconds - pacing->last_seconds > REST_SECONDS;
    const double counted_seconds = shown_seconds - pacing->count_began_seconds;
    if (pacing->frames++ == 0) {
        pacing->first_seconds = shown_seconds;
    }
    if (!rested && counted_seconds >= 1) {
        pacing->frames_per_second =
            (double)(pacing->frames - pacing->count_began_frames) / counted_seconds;
    }
    if (rested || counted_seconds >= 1) {
        pacing->count_began_seconds = shown_seconds;
        pacing->count_began_frames = pacing->frames;
    }
    pacing->last_seconds = shown_seconds;
}

void pacing_note_frame(frame_pacing *pacing, double begun_seconds, double ready_seconds,
                       double shown_seconds) {
    count_frame(pacing, shown_seconds);
    pacing->work_seconds += WORK_SMOOTHING * (ready_seconds - begun_seconds - pacing->work_seconds);
    const double period_seconds =
        fmax(pacing->shortest_period_seconds,
             fmin(PERIOD_PER_WORK * pacing->work_seconds, 1 / SLOWEST_CHOSEN_HZ));
    /* Keeps the beat through a late start, but never hurries to make up for missed frames. */
    pacing->next_seconds =
        (begun_seconds - pacing->next_seconds < period_seconds ? pacing->next_seconds
                                                               : begun_seconds) +
        period_seconds;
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
