#include "app/analysis/backlog.h"

#include <math.h>

static int64_t end_column(const tile_want *want) {
    return want->first_column + (int64_t)want->columns;
}

static void skip_to(tile_want *want, int64_t column) {
    if (column > want->first_column) {
        want->columns = column < end_column(want) ? (size_t)(end_column(want) - column) : 0;
        want->first_column = column;
    }
}

static void drop_empty(backlog *queue) {
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        if (queue->wants[i].columns > 0) {
            queue->wants[kept++] = queue->wants[i];
        }
    }
    queue->count = kept;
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
    for (tile_want *want = queue->wants; want < queue->wants + queue->count; want++) {
        if (same_pixels(want, &painted->want) && want->first_column >= painted->want.first_column) {
            skip_to(want, end);
        }
    }
    drop_empty(queue);
}

static int64_t column_at(const cqt_grid *grid, double sample) {
    return (int64_t)floor((sample - grid->origin_sample) / grid->samples_per_column);
}

void backlog_defer(backlog *queue, size_t layer, double first_sample, double end_sample) {
    for (tile_want *want = queue->wants; want < queue->wants + queue->count; want++) {
        if (want->layer == layer && want->use == TILE_WATERFALL &&
            want->first_column >= column_at(&want->grid, first_sample)) {
            skip_to(want, column_at(&want->grid, end_sample));
        }
    }
    drop_empty(queue);
}

double backlog_samples(const backlog *queue) {
    double samples = 0;
    for (size_t i = 0; i < queue->count; i++) {
        samples += want_samples(&queue->wants[i]);
    }
    return samples;
}
