#include "compute/transcribe/network.h"

#include "compute/embedded.h"
#include "compute/memory.h"

#include <stdlib.h>
#include <string.h>

extern const embedded_file note_weights[];

enum {
    CHANNELS = 32,
    HIDDEN = 40,
    SHARED = 8, /* Channels that other pitches read. */
    SHIFTS = 8,
    TAPS = 3,
    BLOCKS = 8,
    STACKED = 48,
    /* A frame of the transform is kept as a row for each third of a semitone, with zeros around. */
    INPUT_MARGIN = 32,
    INPUT_STRIDE = 176,
    INPUT_FLOATS = NETWORK_BINS_PER_NOTE * INPUT_STRIDE,
    FRAME_FLOATS = CHANNELS * DENSE_STRIDE,
    MOST_INPUTS = TAPS * CHANNELS + SHIFTS * SHARED,
};
_Static_assert((int)DENSE_COLUMNS == (int)CQT_HEARD_NOTES, "a column is a note");

static const float QUIETEST_LEVEL = 1e-5F, FLOOR = 3e-4F, INPUT_SCALE = 0.22F;

/** The bins that a pitch reads, from its own: around its harmonics and subharmonics. */
static const int OFFSETS[STACKED] = {-58, -57, -56, -37, -36, -35, -22, -21, -20, -4,  -3,  -2,
                                     -1,  0,   1,   2,   3,   4,   20,  21,  22,  34,  35,  36,
                                     37,  38,  56,  57,  58,  71,  72,  73,  83,  84,  85,  92,
                                     93,  94,  100, 101, 102, 107, 108, 109, 119, 120, 121, 126};
static const int RELATED[SHIFTS] = {-28, -24, -19, -12, -7, 12, 19, 24};
static const int NEAR[SHIFTS] = {-12, -5, -2, -1, 1, 2, 7, 12};

typedef struct {
    size_t dilation;
    bool ahead;        /**< The block's own frame is its middle tap, and not its newest. */
    const int *shifts; /**< The other pitches that it reads, in semitones, or NULL. */
} block_shape;

static const block_shape SHAPES[BLOCKS] = {{1, true, RELATED},  {2, true, NEAR}, {3, false, NULL},
                                           {8, false, RELATED}, {3, true, NEAR}, {20, false, NULL},
                                           {1, true, NEAR},     {1, false, NULL}};

typedef struct {
    const float *hidden, *biases, *whole, *out;
    float *ring; /**< The block's recent inputs. */
} block;

struct note_network {
    const cpu_routines *routines;
    float *weights, *state;
    size_t state_floats, frame;
    const float *stem, *head, *head_biases;
    float *pitch_biases, *inputs, *hidden, *last;
    block blocks[BLOCKS];
};

float level_follow(level_history *history, const float magnitudes[NETWORK_BINS]) {
    float peak = 0, level = QUIETEST_LEVEL;
#pragma omp simd reduction(max : peak)
    for (int bin = 0; bin < NETWORK_BINS; bin++) {
        peak = magnitudes[bin] > peak ? magnitudes[bin] : peak;
    }
    memmove(history->peaks + 1, history->peaks, sizeof history->peaks - sizeof(float));
    history->peaks[0] = peak;
#pragma omp simd reduction(max : level)
    for (int age = 0; age < NETWORK_LEVEL_FRAMES; age++) {
        const float share = (float)age / NETWORK_LEVEL_FRAMES, root = 1 - share * share;
        const float faded = history->peaks[age] * root * root;
        level = faded > level ? faded : level;
    }
    return level;
}

static size_t ring_frames(size_t index) {
    return (TAPS - 1) * SHAPES[index].dilation + 1;
}

static size_t block_inputs(size_t index) {
    return SHAPES[index].shifts ? MOST_INPUTS : TAPS * CHANNELS;
}

static float *take(float **next, size_t rows, size_t columns) {
    *next += rows * columns;
    return *next - rows * columns;
}

/** The order is that in which compute/training/export_weights.py writes them. */
static size_t place_weights(note_network *network) {
    float *next = network->weights;
    network->pitch_biases = take(&next, CHANNELS, DENSE_STRIDE);
    network->stem = take(&next, CHANNELS, (size_t)TAPS * STACKED);
    for (size_t i = 0; i < BLOCKS; i++) {
        block *layers = &network->blocks[i];
        layers->hidden = take(&next, HIDDEN, block_inputs(i));
        layers->biases = take(&next, HIDDEN, 1);
        layers->whole = take(&next, SHAPES[i].shifts ? CHANNELS : 0, HIDDEN);
        layers->out = take(&next, CHANNELS, HIDDEN);
    }
    network->head = take(&next, DENSE_GROUP, CHANNELS);
    network->head_biases = take(&next, DENSE_GROUP, 1);
    return (size_t)(next - network->weights);
}

static bool place_state(note_network *network, cqt_error *error) {
    network->state_floats = TAPS * INPUT_FLOATS + (1 + HIDDEN + CHANNELS) * DENSE_STRIDE;
    for (size_t i = 0; i < BLOCKS; i++) {
        network->state_floats += ring_frames(i) * FRAME_FLOATS;
    }
    float *next = network->state = allocate_floats(network->state_floats, error);
    if (!next) {
        return false;
    }
    network->inputs = take(&next, TAPS, INPUT_FLOATS);
    network->hidden = take(&next, HIDDEN, DENSE_STRIDE);
    network->last = take(&next, CHANNELS, DENSE_STRIDE);
    take(&next, 1, DENSE_STRIDE); /* Zeros, for pitches below the first row's lowest. */
    for (size_t i = 0; i < BLOCKS; i++) {
        network->blocks[i].ring = take(&next, ring_frames(i), FRAME_FLOATS);
    }
    return true;
}

note_network *network_create(const cpu_routines *routines, cqt_error *error) {
    note_network *network = calloc(1, sizeof *network);
    if (!network) {
        cqt_out_of_memory(error);
        return NULL;
    }
    network->routines = routines;
    const size_t floats = note_weights->size / sizeof(float);
    network->weights = allocate_floats(floats, error);
    if (!network->weights || !place_state(network, error) ||
        (place_weights(network) != floats &&
         !cqt_fail(error, CQT_ERROR_ARGUMENT,
                   "this build's note weights do not fit its network"))) {
        network_destroy(network);
        return NULL;
    }
    memcpy(network->weights, note_weights->text, floats * sizeof(float));
    return network;
}

void network_destroy(note_network *network) {
    if (network) {
        free(network->weights);
        free(network->state);
        free(network);
    }
}

void network_reset(note_network *network) {
    memset(network->state, 0, network->state_floats * sizeof(float));
}

/** A block's input of `age` frames ago. Past the last block is the head's. */
static float *block_input(const note_network *network, size_t index, size_t age) {
    if (index == BLOCKS) {
        return network->last;
    }
    const size_t frames = ring_frames(index);
    return network->blocks[index].ring + (network->frame + frames - age) % frames * FRAME_FLOATS;
}

static void run_stem(note_network *network, const float *magnitudes, float level) {
    float *newest = network->inputs + network->frame % TAPS * INPUT_FLOATS + INPUT_MARGIN;
    for (int bin = 0; bin < NETWORK_BINS; bin++) {
        newest[bin % NETWORK_BINS_PER_NOTE * INPUT_STRIDE + bin / NETWORK_BINS_PER_NOTE] =
            INPUT_SCALE * logf(1 + magnitudes[bin] / (FLOOR * level));
    }
    const float *rows[TAPS * STACKED];
    for (size_t tap = 0; tap < TAPS; tap++) {
        const float *input = network->inputs + (network->frame + 1 + tap) % TAPS * INPUT_FLOATS;
        for (size_t i = 0; i < STACKED; i++) {
            const size_t bin = (size_t)OFFSETS[i] + (NETWORK_BINS_PER_NOTE * INPUT_MARGIN + 1);
            rows[tap * STACKED + i] =
                input + bin % NETWORK_BINS_PER_NOTE * INPUT_STRIDE + bin / NETWORK_BINS_PER_NOTE;
        }
    }
    network->routines->dense(&(dense_layer){rows, (size_t)TAPS * STACKED, CHANNELS, network->stem,
                                            .added = network->pitch_biases,
                                            .out = block_input(network, 0, 0)});
}

static void list_rows(const float **rows, const float *first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        rows[i] = first + i * DENSE_STRIDE;
    }
}

/** Adds what each channel's mean over all pitches contributes. */
static void add_means(const float *frame, const float *weights, float biases[restrict HIDDEN]) {
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        const float *row = frame + channel * DENSE_STRIDE;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int note = 0; note < DENSE_COLUMNS; note++) {
            sum += row[note] > 0 ? row[note] : 0;
        }
        for (size_t j = 0; j < HIDDEN; j++) {
            biases[j] += sum / DENSE_COLUMNS * weights[channel * HIDDEN + j];
        }
    }
}

static void run_block(note_network *network, size_t index) {
    const block_shape *shape = &SHAPES[index];
    const block *layers = &network->blocks[index];
    const float *centre = block_input(network, index, shape->ahead ? shape->dilation : 0);
    const float *rows[MOST_INPUTS];
    float biases[HIDDEN];
    memcpy(biases, layers->biases, sizeof biases);
    for (size_t tap = 0; tap < TAPS; tap++) {
        list_rows(rows + tap * CHANNELS,
                  block_input(network, index, (TAPS - 1 - tap) * shape->dilation), CHANNELS);
    }
    if (shape->shifts) {
        for (size_t i = 0; i < SHIFTS; i++) {
            list_rows(&rows[(size_t)TAPS * CHANNELS + i * SHARED], centre + shape->shifts[i],
                      SHARED);
        }
        add_means(centre, layers->whole, biases);
    }
    network->routines->dense(&(dense_layer){rows, block_inputs(index), HIDDEN, layers->hidden,
                                            .biases = biases, .rectify = true,
                                            .out = network->hidden});
    list_rows(rows, network->hidden, HIDDEN);
    network->routines->dense(&(dense_layer){rows, HIDDEN, CHANNELS, layers->out, .added = centre,
                                            .out = block_input(network, index + 1, 0)});
}

static float probability(float logit) {
    return logit < -16 ? 0 : 1 / (1 + expf(-logit));
}

void network_step(note_network *network, const float magnitudes[NETWORK_BINS], float level,
                  network_output *output) {
    network->frame++;
    run_stem(network, magnitudes, level);
    for (size_t i = 0; i < BLOCKS; i++) {
        run_block(network, i);
    }
    const float *rows[CHANNELS];
    list_rows(rows, network->last, CHANNELS);
    network->routines->dense(&(dense_layer){rows, CHANNELS, DENSE_GROUP, network->head,
                                            .biases = network->head_biases,
                                            .out = network->hidden});
    for (int note = 0; note < CQT_HEARD_NOTES; note++) {
        output->onset[note] = probability(network->hidden[note]);
        output->sounding[note] = probability(network->hidden[DENSE_STRIDE + note]);
    }
}
