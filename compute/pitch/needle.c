/** The needle averages as far back as the pitch has done what it does now. How much the newest
 *  frames vary says what counts as a change: after a turn of the peg they are still, and the past
 *  is dropped at once; in vibrato they are not, and whole cycles are averaged. */
#include "compute/pitch/needle.h"

#include <math.h>

enum {
    HOLD_FRAMES = 12,   /* A reading outlasts a gap this long, so that it does not flicker. */
    RECENT_FRAMES = 12, /* Enough of a vibrato to show its size. */
};

#define LEAP_CENTS 250
#define LEAST_CHANGE_CENTS 1
#define CHANGE_PER_SWING 3.5F

static float swing(const float *cents, size_t count) {
    float low = 0, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = fminf(low, cents[i]);
        high = fmaxf(high, cents[i]);
    }
    return high - low;
}

needle needle_steady(const cqt_pitch newest_first[NEEDLE_FRAMES]) {
    size_t gap = 0;
    while (gap <= HOLD_FRAMES && newest_first[gap].hz == 0)
        gap++;
    if (gap > HOLD_FRAMES)
        return (needle){.pitch.amplitude = newest_first[0].amplitude};

    const cqt_pitch *pitches = newest_first + gap;
    float cents[NEEDLE_FRAMES], change = LEAP_CENTS;
    size_t count = 0;
    for (; gap + count < NEEDLE_FRAMES && pitches[count].hz > 0; count++) {
        if (count == RECENT_FRAMES)
            change = fminf(change, LEAST_CHANGE_CENTS + CHANGE_PER_SWING * swing(cents, count));
        cents[count] = 1200 * log2f(pitches[count].hz / pitches[0].hz);
        if (fabsf(cents[count]) > change)
            break;
    }

    float weights = 0, mean_cents = 0, confidence = 0;
    for (size_t i = 0; i < count; i++) {
        float weight = 1 - cosf(2 * (float)M_PI * (float)(i + 1) / (float)(count + 1));
        weights += weight;
        mean_cents += weight * cents[i];
        confidence += weight * pitches[i].confidence;
    }
    return (needle){.pitch = {.hz = pitches[0].hz * exp2f(mean_cents / weights / 1200),
                              .confidence = confidence / weights,
                              .amplitude = newest_first[0].amplitude},
                    .frames = count,
                    .swing_cents = swing(cents, count)};
}
