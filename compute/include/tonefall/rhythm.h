/** Beats and bars. Conventions are those of tonefall.h. */
#ifndef TONEFALL_RHYTHM_H
#define TONEFALL_RHYTHM_H

#include <tonefall.h>
#include <tonefall/transcribe.h>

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

/** Finds beats from 36 to 230 a minute, at a tempo that may change, in bars of 2, 3, 4 or 6.
 *  Silence, noise and held sound have none. `notes` are those of the audio, in any order; without
 *  them, beats are less sure and bars much less. The audio is read once, from start to end, and a
 *  read that fails stops the work. It takes about 20 kB for each second. */
cqt_beats *cqt_find_beats(const cqt_source *source, double sample_rate, const cqt_heard_note *notes,
                          size_t note_count, cqt_error *error);
void cqt_beats_destroy(cqt_beats *beats);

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
