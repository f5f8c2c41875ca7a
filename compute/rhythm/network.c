#include "compute/rhythm/network.h"

#include "compute/embedded.h"
#include "compute/memory.h"

#include <stdlib.h>
#include <string.h>

extern const embedded_file beat_weights[];

enum { WIDTH = 24, FIRST_TAPS = 3, TAPS = 5 };

static const int dilations[] = {1, 2, 4, 8, 16, 32, 3, 12, 48};

typedef struct {
    size_t inputs, outputs;
    int taps, dilation;
    bool rectified, added; /**< Whether negative results become 0; whether they add to `out`. */
} layer;

/** Frames beyond the ends are zeros. Returns the weights that follow the layer's own. */
__attribute__((always_inline)) static inline const float *
convolve(layer shape, const float *weights, const float *in, size_t count, float *out) {
    for (size_t frame = 0; frame < count; frame++, out += shape.outputs) {
        float sums[WIDTH];
        memcpy(sums, weights, shape.outputs * sizeof *sums);
        for (int tap = 0; tap < shape.taps; tap++) {
            const int64_t from = (int64_t)frame + (tap - shape.taps / 2) * shape.dilation;
            if (from < 0 || from >= (int64_t)count) {
                continue;
            }
            const float *row = weights + (1 + (size_t)tap * shape.inputs) * shape.outputs;
            for (size_t i = 0; i < shape.inputs; i++, row += shape.outputs) {
                const float value = in[(size_t)from * shape.inputs + i];
#pragma GCC unroll 24
                for (size_t o = 0; o < shape.outputs; o++) {
                    sums[o] += value * row[o];
                }
            }
        }
        for (size_t o = 0; o < shape.outputs; o++) {
            out[o] = (shape.added ? out[o] : 0) + (shape.rectified && sums[o] < 0 ? 0 : sums[o]);
        }
    }
    return weights + (1 + (size_t)shape.taps * shape.inputs) * shape.outputs;
}

bool beat_network_run(const beat_frame *frames, size_t count, beat_odds *out, cqt_error *error) {
    float *aligned = allocate_floats(beat_weights->size / sizeof(float), error);
    float *state = aligned ? allocate_floats(2 * count * WIDTH + 1, error) : NULL;
    if (state) {
        float *hidden = state + count * WIDTH;
        const float *weights = memcpy(aligned, beat_weights->text, beat_weights->size);
        weights = convolve((layer){BEAT_FEATURES, WIDTH, FIRST_TAPS, 1, false, false}, weights,
                           (const float *)frames, count, state);
        for (size_t i = 0; i < sizeof dilations / sizeof *dilations; i++) {
            weights = convolve((layer){WIDTH, WIDTH, TAPS, dilations[i], true, false}, weights,
                               state, count, hidden);
            weights =
                convolve((layer){WIDTH, WIDTH, 1, 1, false, true}, weights, hidden, count, state);
        }
        convolve((layer){WIDTH, 2, 1, 1, false, false}, weights, state, count, (float *)out);
    }
    const bool done = state != NULL;
    free(state);
    free(aligned);
    return done;
}
