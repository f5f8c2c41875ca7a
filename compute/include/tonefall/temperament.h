/** Temperaments, and scales of any size: which pitches count as in tune. */
#ifndef TONEFALL_TEMPERAMENT_H
#define TONEFALL_TEMPERAMENT_H

#include <tonefall.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** A scale laid out from a tonic. Immutable, so threads may share one. Wherever one is asked for,
 *  NULL means equal temperament.
 *
 *  With twelve notes to an octave, every note has its own step and A4 sounds at `a4_hz`. In any
 *  other scale the tonic of the fourth octave keeps its equal-tempered pitch, and a step is named
 *  after the equal-tempered note nearest to it. */
typedef struct cqt_temperament cqt_temperament;

/** "equal", "just" and so on; the list ends with NULL. */
const char *const *cqt_temperament_names(void);

/** `name` is one of cqt_temperament_names, and `tonic` any note of the tonic's pitch class. */
cqt_temperament *cqt_temperament_named(const char *name, int tonic, cqt_error *error);

/** From the pitches of a Scala file: cents above the tonic, which is left out, in any order but
 *  that the last is the interval at which the scale repeats. With none, that is the octave. */
cqt_temperament *cqt_temperament_create(const double *cents, size_t count, int tonic,
                                        cqt_error *error);

/** Fails only for want of memory. `temperament` is not NULL. */
cqt_temperament *cqt_temperament_copy(const cqt_temperament *temperament, cqt_error *error);
void cqt_temperament_destroy(cqt_temperament *temperament);

/** How many steps the scale has before it repeats. */
size_t cqt_temperament_size(const cqt_temperament *temperament);

/** Whether it has twelve notes to an octave. */
bool cqt_temperament_has_twelve(const cqt_temperament *temperament);

/** One pitch of a scale. */
typedef struct {
    int64_t index; /**< Counts up from 0, the tonic in the fourth octave. */
    size_t degree; /**< 0 for the tonic and its repeats. */
    int note;      /**< The MIDI number that names it. */
    double hz;
} cqt_step;

cqt_step cqt_temperament_step(const cqt_temperament *temperament, int64_t index, double a4_hz);

/** The step nearest to `hz`; all zeros unless that is positive and finite. */
cqt_step cqt_temperament_nearest(const cqt_temperament *temperament, double hz, double a4_hz);

/** As cqt_nearest_note: the name of the nearest step, and the cents from that step. */
cqt_note cqt_temperament_note(const cqt_temperament *temperament, double hz, double a4_hz);

/** What a note of a score or a keyboard sounds: its own step, or else the nearest. */
double cqt_temperament_hz(const cqt_temperament *temperament, int note, double a4_hz);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
