/** The inner loop of the note network: a part of routines.c. */
#pragma once

#include "compute/cpu/routines.h"
#include "compute/cpu/vector.h"

/** A layer's rows do not fit the first cache, so a tile takes as many outputs as registers allow.
 */
enum { DENSE_TILE_VECTORS = 3, DENSE_TILE_OUTPUTS = (LANES == 16 ? 2 : 1) * DENSE_GROUP };

/** `outputs` outputs from `first`, over `vectors` vectors from `column`. */
static ALWAYS_INLINE void dense_tile(const dense_layer *layer, size_t first, size_t outputs,
                                     size_t column, int vectors) {
    vector sums[DENSE_TILE_OUTPUTS][DENSE_TILE_VECTORS];
    UNROLL for (size_t j = 0; j < outputs; j++) {
        const size_t place = (first + j) * DENSE_STRIDE + column;
        UNROLL for (int v = 0; v < vectors; v++) {
            sums[j][v] = layer->added ? load(layer->added + place + (size_t)v * LANES)
                                      : (vector){0} + layer->biases[first + j];
        }
    }
    const float *weights = layer->weights + first * layer->inputs;
    for (size_t k = 0; k < layer->inputs; k++, weights += DENSE_GROUP) {
        const float *row = layer->rows[k] + column;
        UNROLL for (size_t j = 0; j < outputs; j++) {
            const float weight = weights[(j - j % DENSE_GROUP) * layer->inputs + j % DENSE_GROUP];
            UNROLL for (int v = 0; v < vectors; v++) {
                sums[j][v] += weight * load(row + (size_t)v * LANES);
            }
        }
    }
    UNROLL for (size_t j = 0; j < outputs; j++) {
        float *out = layer->out + (first + j) * DENSE_STRIDE + column;
        UNROLL for (int v = 0; v < vectors; v++) {
            store(out + (size_t)v * LANES, layer->rectify ? positive(sums[j][v]) : sums[j][v]);
        }
    }
}

static ALWAYS_INLINE void dense_columns(const dense_layer *layer, size_t column, int vectors) {
    size_t first = 0;
    for (; first + DENSE_TILE_OUTPUTS <= layer->outputs; first += DENSE_TILE_OUTPUTS) {
        dense_tile(layer, first, DENSE_TILE_OUTPUTS, column, vectors);
    }
    if ((int)DENSE_TILE_OUTPUTS > (int)DENSE_GROUP && first < layer->outputs) {
        dense_tile(layer, first, DENSE_GROUP, column, vectors);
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
        dense_columns(&layer, column, DENSE_TILE_VECTORS);
    }
    if (LEFT_OVER) {
        dense_columns(&layer, TILED_COLUMNS, LEFT_OVER);
    }
    for (size_t j = 0; j < layer.outputs; j++) {
        for (size_t column = DENSE_COLUMNS; column < (size_t)VECTORS * LANES; column++) {
            layer.out[j * DENSE_STRIDE + column] = 0;
        }
    }
}
