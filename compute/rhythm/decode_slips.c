/* A passage that stresses the off-beats can draw the path half a beat away while the tempo stays
 * the same. Music seldom adds half a beat, so the side of such slips with more beats is right. */
#include "compute/rhythm/decode.h"

#include <math.h>

enum { STEADY_BEATS = 8, LONGEST_SLIP_BEATS = 8, BEAT_HALF_WIDTH_FRAMES = 3 };

/** The interval of the STEADY_BEATS from `first` on, or NAN if they are not even. */
static double steady_seconds(const cqt_beat *first) {
    const double mean = (first[STEADY_BEATS].seconds - first->seconds) / STEADY_BEATS;
    for (int i = 1; i < STEADY_BEATS; i++) {
        if (fabs(first[i].seconds - first->seconds - i * mean) > 0.07 * mean) {
            return NAN;
        }
    }
    return mean;
}

/** The first beat after the next slip from `from` on, or `count`. */
static size_t next_slip(const cqt_beat *beats, size_t count, size_t from) {
    for (size_t i = from + STEADY_BEATS; i < count; i++) {
        const double before = steady_seconds(beats + i - STEADY_BEATS);
        for (size_t end = i + 1; end <= i + LONGEST_SLIP_BEATS && end + STEADY_BEATS < count;
             end++) {
            const double slipped = remainder((beats[end].seconds - beats[i].seconds) / before, 1);
            if (fabs(slipped) > 0.38 && fabs(steady_seconds(beats + end) / before - 1) < 0.025) {
                return end;
            }
        }
    }
    return count;
}

bool beat_rule_out_slips(beat_odds *odds, size_t count, const cqt_beat *beats, size_t beat_count) {
    size_t totals[2] = {0};
    for (size_t first = 0, side = 0, end; first < beat_count; first = end, side ^= 1) {
        end = next_slip(beats, beat_count, first);
        totals[side] += end - first;
    }
    const size_t wrong = totals[1] <= totals[0];
    for (size_t first = 0, side = 0, end; totals[1] && first < beat_count; first = end, side ^= 1) {
        end = next_slip(beats, beat_count, first);
        for (size_t i = first; side == wrong && i < end; i++) {
            const long centre = lround(beats[i].seconds * BEAT_FRAMES_PER_SECOND);
            for (long at = centre - BEAT_HALF_WIDTH_FRAMES; at <= centre + BEAT_HALF_WIDTH_FRAMES;
                 at++) {
                if (at >= 0 && (size_t)at < count) {
                    odds[at].beat = -INFINITY;
                }
            }
        }
    }
    return totals[1] > 0;
}
