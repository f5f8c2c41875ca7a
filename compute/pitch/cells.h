/** The segmenter's latest pitches, evenly spaced. */
#pragma once

#include <tonefall.h>

#include <math.h>

enum { REST = 128, CELLS_KEPT = 256 };

typedef struct {
    cqt_pitch pitch;
    double note;        /**< Not finite in a rest. */
    double centre;      /**< The same, without wide vibrato. */
    int best;           /**< The label that the best way to here ends in, */
    int64_t best_since; /**< and the cell in which it took that label. */
} cell;

typedef struct {
    double seconds; /**< From one cell to the next. */
    int64_t count;
    cell kept[CELLS_KEPT];
} cell_ring;

static inline const cell *cell_at(const cell_ring *cells, int64_t index) {
    return &cells->kept[index % CELLS_KEPT];
}

static inline int64_t cells_in(const cell_ring *cells, double seconds) {
    return (int64_t)ceil(seconds / cells->seconds);
}
