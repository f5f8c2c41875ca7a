/** The partial that lies nearest to a point of the picture. */
#pragma once

#include "app/analysis/layer.h"

typedef struct {
    float hz; /**< 0 for none. */
    float level_db;
} found_partial;

/** Looks in the first column of `near`, from its `low_hz` to its `high_hz`, for the peak above
 *  `floor_db` that is nearest to the middle. Its frequency comes from the phase. */
bool partial_find(analysis_layer *layer, cqt_device *cpu, cqt_grid near, float floor_db,
                  found_partial *found, cqt_error *error);
