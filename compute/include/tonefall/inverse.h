/** The inverse transform: complex frames, changed or not, back to sound. */
#ifndef TONEFALL_INVERSE_H
#define TONEFALL_INVERSE_H

#include <tonefall.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** The longest hop at which these bins can be inverted, whatever the plan's own: half of the
 *  shortest window, or less with a filter scale above 1. It is 0 if no hop works. */
size_t cqt_plan_longest_invertible_hop(const cqt_plan *plan);

/** Writes to `out` the `samples` samples whose transform comes nearest to `frames`, which are
 *  frames 0 to `count` - 1 as cqt_transform writes them for CQT_COMPLEX. Sound within the bins'
 *  range comes back with an error at least 70 dB under it; sound outside the range is lost.
 *  Values that are not finite count as zero, and so do frames that the audio has beyond `count`.
 *
 *  A hop that is too long is a CQT_ERROR_ARGUMENT that names the longest that works. */
bool cqt_invert(cqt_engine *engine, const float *frames, size_t count, float *out, size_t samples,
                cqt_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
