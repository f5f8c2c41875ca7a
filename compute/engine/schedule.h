/** Which frames a picture's columns need. Each band has its own even spacing, dense enough for
 *  its shortest window, with a whole number of frames to a column. */
#pragma once

#include "compute/engine/chunk.h"

/** A stretch of a batch of columns, short enough for one chunk. */
typedef struct {
    const cqt_source *source;
    double origin_sample, samples_per_column; /**< `origin_sample` starts the batch. */
    double from, to;                          /**< In columns. */
    bool last;                                /**< The batch ends with this stretch. */
    /** For each band, the first column that it is needed for; `skipped` is the batch's first. */
    const int *band_starts;
    size_t skipped;
} column_stretch;

/** The widest spacing, in samples, at which no click falls between the band's frames. */
double schedule_spacing(const cqt_plan *plan, const bin_band *band);

/** How far to either side of their centres the band's frames hear, in samples. */
double schedule_reach(const cqt_plan *plan, const bin_band *band);

/** The smallest chunk that holds the stretch's frames. */
audio_chunk schedule_chunk(const cqt_plan *plan, const column_stretch *stretch);

/** Fills a run for each band, with its place in that chunk or a larger one. */
void schedule_runs(const cqt_plan *plan, const column_stretch *stretch, const audio_chunk *chunk,
                   column_run *runs);
