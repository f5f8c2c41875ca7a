/** Which bins each row of a picture draws from, and so which bands it needs from which column. */
#pragma once

#include "compute/engine/backend.h"

/** Fills `rows`, `row_height` and `hair_bins` of the batch. `map` has room for the grid's rows. */
void rows_map(const cqt_plan *plan, const cqt_grid *grid, row_bins *map, column_batch *batch);

/** On entry, `band_starts` has for each band the columns that the earlier patch had settled. Rows
 *  copy those; on return it has the first column that some row needs the band for. */
void rows_find_needs(const cqt_plan *plan, row_bins *map, size_t count, int *band_starts);
