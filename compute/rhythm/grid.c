/** Reading a list of beats: positions, tempo and metre. */
#include <tonefall/rhythm.h>

#include <math.h>

#define DEFAULT_BEAT_SECONDS 0.5

enum { LONGEST_BAR_BEATS = 64, MEDIAN_STEPS = 30 };

static double interval_seconds(cqt_beats beats, size_t i) {
    return beats.beats[i + 1].seconds - beats.beats[i].seconds;
}

static double first_seconds(cqt_beats beats) {
    return beats.count ? beats.beats[0].seconds : 0;
}

double cqt_beats_position(cqt_beats beats, double seconds) {
    if (beats.count < 2) {
        return (seconds - first_seconds(beats)) / DEFAULT_BEAT_SECONDS;
    }
    size_t low = 0, high = beats.count - 1;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(beats.beats[middle].seconds <= seconds ? &low : &high) = middle;
    }
    return (double)low + (seconds - beats.beats[low].seconds) / interval_seconds(beats, low);
}

double cqt_beats_seconds(cqt_beats beats, double position) {
    if (beats.count < 2) {
        return first_seconds(beats) + position * DEFAULT_BEAT_SECONDS;
    }
    const size_t i = (size_t)fmin(fmax(position, 0), (double)beats.count - 2);
    return beats.beats[i].seconds + (position - (double)i) * interval_seconds(beats, i);
}

/** Found by bisection, which needs no memory. It is never below the true median. */
static double median_interval_seconds(cqt_beats beats) {
    double low = 0, high = 0;
    for (size_t i = 0; i + 1 < beats.count; i++) {
        high = fmax(high, interval_seconds(beats, i));
    }
    for (int step = 0; step < MEDIAN_STEPS; step++) {
        const double middle = (low + high) / 2;
        size_t shorter = 0;
        for (size_t i = 0; i + 1 < beats.count; i++) {
            shorter += interval_seconds(beats, i) <= middle;
        }
        *(2 * shorter >= beats.count - 1 ? &high : &low) = middle;
    }
    return high;
}

double cqt_beats_tempo(cqt_beats beats) {
    if (beats.count < 2) {
        return 0;
    }
    /* The mean of the intervals near the median is finer than it, and still ignores pauses. */
    const double median = median_interval_seconds(beats);
    double seconds = 0, count = 0;
    for (size_t i = 0; i + 1 < beats.count; i++) {
        if (fabs(interval_seconds(beats, i) - median) <= 0.2 * median) {
            seconds += interval_seconds(beats, i);
            count++;
        }
    }
    return seconds > 0 ? 60 * count / seconds : 0;
}

unsigned cqt_beats_per_bar(cqt_beats beats) {
    size_t bars[LONGEST_BAR_BEATS + 1] = {0};
    unsigned commonest = 0;
    for (size_t i = 0; i + 1 < beats.count; i++) {
        const unsigned length = beats.beats[i].number;
        if (beats.beats[i + 1].number == 1 && length <= LONGEST_BAR_BEATS &&
            ++bars[length] > bars[commonest]) {
            commonest = length;
        }
    }
    return commonest || !beats.count ? commonest : beats.beats[beats.count - 1].number;
}
