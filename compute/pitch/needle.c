/** The needle averages as far back as the pitch has done what it does now. How much the newest
 *  frames vary says what counts as a change: after a turn of the peg they are still, and the past
 *  is dropped at once; in vibrato they are not, and whole cycles are averaged. */
#include "compute/pitch/needle.h"

#include <math.h>

#include "compute/memory.h"

enum {
    HOLD_FRAMES = 12,   /* A reading outlasts a gap this long, so that it does not flicker. */
    RECENT_FRAMES = 12, /* Enough of a vibrato to show its size. */
};

#define LEAP_CENTS 250
#define LEAST_CHANGE_CENTS 1
#define CHANGE_PER_SWING 3.5F
#define STEP_CENTS 45

typedef struct {
    float low, high;
} spread;

/** `cents[0]` is 0. */
static spread spread_of(const float *cents, size_t count) {
    spread found = {0, 0};
    for (size_t i = 0; i < count; i++) {
        found = (spread){fminf(found.low, cents[i]), fmaxf(found.high, cents[i])};
    }
    return found;
}

/** How many frames belong to the present note. An earlier one is further off than any vibrato
 *  like the recent frames would go, or stays clear of them for longer than a vibrato would. */
static size_t present_frames(const float *cents, size_t count) {
    spread recent = spread_of(cents, smaller_size(count, RECENT_FRAMES));
    float change = LEAST_CHANGE_CENTS + CHANGE_PER_SWING * (recent.high - recent.low);
    size_t clear = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabsf(cents[i]) > fminf(change, LEAP_CENTS)) {
            return i - clear;
        }
        bool is_clear = cents[i] < recent.low - STEP_CENTS || cents[i] > recent.high + STEP_CENTS;
        clear = is_clear ? clear + 1 : 0;
        if (clear == RECENT_FRAMES) {
            return i + 1 - clear;
        }
    }
    return count;
}

needle needle_steady(const cqt_pitch newest_first[NEEDLE_FRAMES]) {
    size_t gap = 0;
    while (gap <= HOLD_FRAMES && newest_first[gap].hz == 0) {
        gap++;
    }
    if (gap > HOLD_FRAMES) {
        return (needle){.pitch.amplitude = newest_first[0].amplitude};
    }

    const cqt_pitch *pitches = newest_first + gap;
    float cents[NEEDLE_FRAMES] = {0};
    size_t count = 0;
    for (; gap + count < NEEDLE_FRAMES && pitches[count].hz > 0; count++) {
        cents[count] = 1200 * log2f(pitches[count].hz / pitches[0].hz);
    }
    count = smaller_size(present_frames(cents, count), NEEDLE_AVERAGED_FRAMES);

    float weights = 0, mean_cents = 0, confidence = 0;
    for (size_t i = 0; i < count; i++) {
        float weight = 1 - cosf(2 * (float)M_PI * (float)(i + 1) / (float)(count + 1));
        weights += weight;
        mean_cents += weight * cents[i];
        confidence += weight * pitches[i].confidence;
    }
    spread swing = spread_of(cents, count);
    return (needle){.pitch = {.hz = pitches[0].hz * exp2f(mean_cents / weights / 1200),
                              .confidence = confidence / weights,
                              .amplitude = newest_first[0].amplitude},
                    .frames = count,
                    .swing_cents = swing.high - swing.low};
}
