#include "compute/engine/rows.h"

#include <limits.h>

static const double HAIR_CENTS = 1.25;

static double bin_at(const cqt_plan *plan, double hz) {
    return plan->params.bins_per_octave * log2(hz / plan->params.fmin_hz);
}

/** How many bins lie at or below `place`. */
static int bins_up_to(double place, int bins) {
    return place < 0 ? 0 : place >= bins - 1 ? bins : (int)place + 1;
}

/** The bins within `reach` of `centre`. One on the line between two rows counts for both. */
static row_bins bins_around(double centre, double reach, int bins) {
    const double tie = 1e-6;
    return (row_bins){.low = bins_up_to(centre - reach - tie, bins),
                      .high = bins_up_to(centre + reach + tie, bins),
                      .place = (float)centre};
}

static row_bins plain_row(double centre, double height, int bins) {
    row_bins row = bins_around(centre, height / 2, bins);
    row.place = 0;
    if (row.low == row.high && centre >= -0.5 && centre <= bins - 0.5) {
        const bool between = centre > 0 && centre < bins - 1;
        row.low = centre > 0 ? (int)centre : 0;
        row.high = row.low + (between ? 2 : 1);
        row.place = between ? greater((float)(centre - row.low), 1e-9F) : 0;
    }
    return row;
}

void rows_map(const cqt_plan *plan, const cqt_grid *grid, row_bins *map, column_batch *batch) {
    const int bins = (int)plan->params.bins;
    const double bottom = bin_at(plan, grid->low_hz);
    const double height = (bin_at(plan, grid->high_hz) - bottom) / (double)grid->rows;
    batch->rows = map;
    batch->row_height = (float)height;
    batch->hair_bins = (float)(HAIR_CENTS * plan->params.bins_per_octave / 1200);
    /* A line lies within a bin of its own, has a width, and fades over one more row. */
    const double reach = 1 + greater(MAX_LINE_HALF_BINS, batch->hair_bins) + 1.5 * height;
    for (size_t row = 0; row < grid->rows; row++) {
        const double centre = bottom + ((double)row + 0.5) * height;
        map[row] =
            grid->sharpen ? bins_around(centre, reach, bins) : plain_row(centre, height, bins);
    }
}

static int band_end(const bin_band *band) {
    return (int)(band->first_bin + band->bins);
}

void rows_find_needs(const cqt_plan *plan, row_bins *map, size_t count, int *band_starts) {
    /* A row waits for its lowest bin, and a band serves the lowest row that touches it. */
    size_t band = 0;
    for (row_bins *row = map; row < map + count; row++) {
        while (band + 1 < plan->band_count && band_end(&plan->bands[band]) <= row->low) {
            band++;
        }
        row->copied = band_starts[band];
    }
    const row_bins *row = map;
    for (band = 0; band < plan->band_count; band++) {
        while (row < map + count && row->high <= (int)plan->bands[band].first_bin) {
            row++;
        }
        const bool touched = row < map + count && row->low < band_end(&plan->bands[band]);
        band_starts[band] = touched ? row->copied : INT_MAX;
    }
}
