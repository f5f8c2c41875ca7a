/** The inner loop of the note network: a part of routines.c. */
#pragma once

#include "compute/cpu/routines.h"
#include "compute/cpu/vector.h"

enum { DENSE_TILE_VECTORS = 3 };

/** DENSE_GROUP outputs from `first`, over `vectors` vectors from `column`. */
static ALWAYS_INLINE void dense_tile(const dense_layer *layer, size_t first, size_t column,
                                     int vectors) {
    vector sums[DENSE_GROUP][DENSE_TILE_VECTORS];
    UNROLL for (size_t j = 0; j < DENSE_GROUP; j++) {
        const size_t place = (first + j) * DENSE_STRIDE + column;
        UNROLL for (int v = 0; v < vectors; v++) {
            sums[j][v] = layer->added ? load(layer->added + place + (size_t)v * LANES)
                                      : (vector){0} + layer->biases[first + j];
        }
    }
    const float *weights = layer->weights + first * layer->inputs;
    for (size_t k = 0; k < layer->inputs; k++, weights += DENSE_GROUP) {
        const float *row = layer->rows[k] + column;
        UNROLL for (size_t j = 0; j < DENSE_GROUP; j++) {
            UNROLL for (int v = 0; v < vectors; v++) {
                sums[j][v] += weights[j] * load(row + (size_t)v * LANES);
            }
        }
    }
    UNROLL for (size_t j = 0; j < DENSE_GROUP; j++) {
        float *out = layer->out + (first + j) * DENSE_STRIDE + column;
        UNROLL for (int v = 0; v < vectors; v++) {
            store(out + (size_t)v * LANES, layer->rectify ? positive(sums[j][v]) : sums[j][v]);
        }
    }
}

static void dense(const dense_layer *given) {
    enum {
        VECTORS = (DENSE_COLUMNS + LANES - 1) / LANES,
        LEFT_OVER = VECTORS % DENSE_TILE_VECTORS,
        TILED_COLUMNS = (VECTORS - LEFT_OVER) * LANES,
        TILE_COLUMNS = DENSE_TILE_VECTORS * LANES,
    };
    const dense_layer layer = *given; /* Stores cannot change a copy, so it stays in registers. */
    for (size_t column = 0; column < TILED_COLUMNS; column += TILE_COLUMNS) {
        for (size_t first = 0; first < layer.outputs; first += DENSE_GROUP) {
            dense_tile(&layer, first, column, DENSE_TILE_VECTORS);
        }
    }
    if (LEFT_OVER) {
        for (size_t first = 0; first < layer.outputs; first += DENSE_GROUP) {
            dense_tile(&layer, first, TILED_COLUMNS, LEFT_OVER);
        }
    }
    for (size_t j = 0; j < layer.outputs; j++) {
        for (size_t column = DENSE_COLUMNS; column < (size_t)VECTORS * LANES; column++) {
            layer.out[j * DENSE_STRIDE + column] = 0;
        }
    }
}
