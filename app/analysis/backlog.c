#include "app/analysis/backlog.h"

#include <math.h>

static int64_t end_column(const tile_want *want) {
    return want->first_column + (int64_t)want->columns;
}

bool want_is_urgent(const tile_want *want, const scene_layer *layer) {
    const double next_column_end =
        want->grid.origin_sample + (double)(end_column(want) + 1) * want->grid.samples_per_column;
    return want->use == TILE_SPECTRUM || (want->use == TILE_WATERFALL && layer->growing &&
                                          next_column_end > (double)layer->samples);
}

tile_want want_shortened(tile_want want, double samples) {
    const double columns = fmax(1, samples / want.grid.samples_per_column);
    want.columns = (size_t)fmin(columns, (double)want.columns);
    return want;
}

double want_samples(const tile_want *want) {
    return (double)want->columns * want->grid.samples_per_column;
}

static bool same_pixels(const tile_want *a, const tile_want *b) {
    return a->layer == b->layer && a->use == b->use && a->revision == b->revision &&
           a->grid.origin_sample == b->grid.origin_sample &&
           a->grid.samples_per_column == b->grid.samples_per_column &&
           a->grid.low_hz == b->grid.low_hz && a->grid.high_hz == b->grid.high_hz &&
           a->grid.rows == b->grid.rows && a->grid.sharpen == b->grid.sharpen;
}

void backlog_strike(backlog *queue, const tile_delivery *painted,
                    const scene_layer layers[SCENE_LAYERS]) {
    const scene_layer *layer = &layers[painted->want.layer];
    const bool current = layer->growing && painted->samples == layer->samples;
    int64_t end = end_column(&painted->want);
    if (!current && painted->settled_columns < end) {
        end = painted->settled_columns;
    }
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        tile_want want = queue->wants[i];
        if (same_pixels(&want, &painted->want) && want.first_column >= painted->want.first_column &&
            want.first_column < end) {
            want.columns = end < end_column(&want) ? (size_t)(end_column(&want) - end) : 0;
            want.first_column = end;
        }
        if (want.columns > 0) {
            queue->wants[kept++] = want;
        }
    }
    queue->count = kept;
}

double backlog_samples(const backlog *queue) {
    double samples = 0;
    for (size_t i = 0; i < queue->count; i++) {
        samples += want_samples(&queue->wants[i]);
    }
    return samples;
}
