/** Where a note is struck, plucked or tongued again with no change of pitch. */
#pragma once

#include "compute/pitch/cells.h"

/** The cell of an attack that begins to show at cell `index`, at most 50 ms later; or -1. The
 *  present note began at cell `start`, and `loudest` is its greatest amplitude so far. */
int64_t attack_find(const cell_ring *cells, int64_t index, int64_t start, float loudest);
