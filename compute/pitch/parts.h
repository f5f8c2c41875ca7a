/** A *part* is a run of cells with one label and no attack after its first. A note is one part, or
 *  several: a scoop, the note itself on either side of the line between two semitones, a fall. */
#pragma once

#include "compute/pitch/cells.h"

typedef struct {
    int label;
    int64_t start, end;
    bool attacked; /**< It follows a rest or begins with an attack. */
    float loudest;
    double note_sum;       /**< Over its pitched cells. */
    int64_t pitched_cells; /**< Of these, */
    int64_t level_cells;   /**< those in which the pitch hardly moves. */
} part;

/** Adds cell `index` to the end of a part. */
void part_extend(part *growing, const cell_ring *cells, int64_t index);

/** Makes `held` the note that it forms with `next`, or returns false if they are two notes. */
bool part_join(part *held, const part *next, const cell_ring *cells, bool rest_follows);

bool part_is_long_enough(const part *note, const cell_ring *cells);
