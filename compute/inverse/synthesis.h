/** A first estimate of the inverse: every frame's kernels added up, and divided by the bins' summed
 *  power response. It is computed in the frequency domain, a block of frames at a time. */
#pragma once

#include <tonefall.h>

typedef struct synthesis synthesis;

/** `frames` is how many there are in all, which limits the size of a block. */
synthesis *synthesis_create(const cqt_plan *plan, size_t frames, cqt_error *error);
void synthesis_destroy(synthesis *work);

/** The most frames that synthesis_add takes. */
size_t synthesis_block_frames(const synthesis *work);

/** Adds the sound of complex frames `first` to `first + count - 1` to the `samples` of `out`. */
void synthesis_add(synthesis *work, const float *frames, size_t first, size_t count, float *out,
                   size_t samples);
