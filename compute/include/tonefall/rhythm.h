/** Beats and bars. Conventions are those of tonefall.h. */
#ifndef TONEFALL_RHYTHM_H
#define TONEFALL_RHYTHM_H

#include <tonefall.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct {
    double seconds;
    unsigned number; /**< Its place in its bar, from 1. */
} cqt_beat;

/** Beats at strictly rising times. */
typedef struct {
    const cqt_beat *beats;
    size_t count;
} cqt_beats;

/** A time as a count of beats from the first, with a fraction, and the reverse. The first and the
 *  last tempo go on beyond the ends. With fewer than two beats, the tempo is 120 a minute. */
double cqt_beats_position(cqt_beats beats, double seconds);
double cqt_beats_seconds(cqt_beats beats, double position);

/** The typical tempo in beats a minute; 0 with fewer than two beats. */
double cqt_beats_tempo(cqt_beats beats);

/** The commonest number of beats in a bar; 0 with no beats. */
unsigned cqt_beats_per_bar(cqt_beats beats);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
