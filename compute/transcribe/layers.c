#include "compute/transcribe/layers.h"

#include <string.h>

/** The bins that a pitch reads, from its middle one: around its harmonics and subharmonics. */
static const int OFFSETS[NETWORK_STACKED] = {
    -58, -57, -56, -37, -36, -35, -22, -21, -20, -4,  -3,  -2,  -1,  0,   1,   2,
    3,   4,   20,  21,  22,  34,  35,  36,  37,  38,  56,  57,  58,  71,  72,  73,
    83,  84,  85,  92,  93,  94,  100, 101, 102, 107, 108, 109, 119, 120, 121, 126};
static const int RELATED[NETWORK_SHIFTS] = {-28, -24, -19, -12, -7, 12, 19, 24};
static const int NEAR[NETWORK_SHIFTS] = {-12, -5, -2, -1, 1, 2, 7, 12};

static const struct {
    int dilation;
    bool ahead;           /**< The block's own frame is its middle tap, and not its newest. */
    const int *semitones; /**< To the other pitches that it reads, or NULL. */
} SHAPES[NETWORK_BLOCKS] = {{1, true, RELATED},  {2, true, NEAR}, {3, false, NULL},
                            {8, false, RELATED}, {3, true, NEAR}, {20, false, NULL},
                            {1, true, NEAR},     {1, false, NULL}};

static int take(int *next, int rows, int columns) {
    *next += rows * columns;
    return *next - rows * columns;
}

/** The order is that in which compute/training/export_weights.py writes the weights. */
bool network_layers_describe(network_layers *layers, cqt_error *error) {
    *layers = (network_layers){0};
    for (int i = 0; i < NETWORK_STACKED; i++) {
        layers->stacked[i] = OFFSETS[i] + NETWORK_BINS_PER_NOTE / 2;
    }
    int next = 0;
    layers->pitch_biases = take(&next, NETWORK_CHANNELS, NETWORK_BIAS_STRIDE);
    layers->stem = take(&next, NETWORK_CHANNELS, NETWORK_TAPS * NETWORK_STACKED);
    for (int i = 0; i < NETWORK_BLOCKS; i++) {
        network_block *block = &layers->blocks[i];
        block->dilation = SHAPES[i].dilation;
        block->own_age = SHAPES[i].ahead ? SHAPES[i].dilation : 0;
        if (SHAPES[i].semitones) {
            block->shifts = NETWORK_SHIFTS;
            memcpy(block->semitones, SHAPES[i].semitones, sizeof block->semitones);
        }
        block->inputs = NETWORK_TAPS * NETWORK_CHANNELS + block->shifts * NETWORK_SHARED;
        block->hidden = take(&next, NETWORK_HIDDEN, block->inputs);
        block->biases = take(&next, NETWORK_HIDDEN, 1);
        block->whole = take(&next, block->shifts ? NETWORK_CHANNELS : 0, NETWORK_HIDDEN);
        block->out = take(&next, NETWORK_CHANNELS, NETWORK_HIDDEN);
    }
    layers->head = take(&next, NETWORK_GROUP, NETWORK_CHANNELS);
    layers->head_biases = take(&next, NETWORK_GROUP, 1);
    return (size_t)next * sizeof(float) == note_weights->size ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "this build's note weights do not fit its network");
}
