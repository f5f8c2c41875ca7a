/** The runs of columns that are waiting to be painted, most urgent first. */
#pragma once

#include "render/tiles.h"

enum { BACKLOG_CAPACITY = 256 };

typedef struct {
    tile_want wants[BACKLOG_CAPACITY];
    size_t count;
} backlog;

/** Whether a picture should wait for this want: it is a spectrum, or reaches a live edge. */
bool want_is_urgent(const tile_want *want, const scene_layer *layer);

/** The start of `want`: at least a column, and otherwise no more than `samples` long. */
tile_want want_shortened(tile_want want, double samples);

double want_samples(const tile_want *want);

/** Strikes off what `painted` has settled, or holds as it is for layers as long as these. */
void backlog_strike(backlog *queue, const tile_delivery *painted,
                    const scene_layer layers[SCENE_LAYERS]);

double backlog_samples(const backlog *queue);
