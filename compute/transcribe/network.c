#include "compute/transcribe/network.h"

#include "compute/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* An input is kept as a row for each third of a semitone, with zeros around. */
    INPUT_MARGIN = 32,
    INPUT_STRIDE = 176,
    INPUT_FLOATS = NETWORK_BINS_PER_NOTE * INPUT_STRIDE,
    FRAME_FLOATS = NETWORK_CHANNELS * DENSE_STRIDE,
    STEM_INPUTS = NETWORK_TAPS * NETWORK_STACKED,
    TAP_INPUTS = NETWORK_TAPS * NETWORK_CHANNELS,
    MOST_INPUTS = TAP_INPUTS + NETWORK_SHIFTS * NETWORK_SHARED,
};
_Static_assert((int)DENSE_COLUMNS == (int)NETWORK_NOTES &&
                   (int)NETWORK_NOTES == (int)CQT_HEARD_NOTES,
               "a column is a note");
_Static_assert((int)DENSE_GROUP == (int)NETWORK_GROUP &&
                   (int)DENSE_STRIDE == (int)NETWORK_BIAS_STRIDE,
               "the weights lie as dense reads them");

static const float QUIETEST_LEVEL = 1e-5F, FLOOR = 3e-4F, INPUT_SCALE = 0.22F;

struct note_network {
    const cpu_routines *routines;
    network_layers layers;
    float *weights, *state;
    size_t state_floats, frame;
    float *inputs, *hidden, *last;
    float *rings[NETWORK_BLOCKS]; /**< Each block's recent inputs. */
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

void network_make_input(const float magnitudes[NETWORK_BINS], float level, network_input *input) {
    for (int bin = 0; bin < NETWORK_BINS; bin++) {
        input->bins[bin] = INPUT_SCALE * logf(1 + magnitudes[bin] / (FLOOR * level));
    }
}

static float probability(float logit) {
    return logit < -16 ? 0 : 1 / (1 + expf(-logit));
}

void network_make_probabilities(network_output *output) {
    for (int note = 0; note < NETWORK_NOTES; note++) {
        output->onset[note] = probability(output->onset[note]);
        output->sounding[note] = probability(output->sounding[note]);
    }
}

static size_t ring_frames(const note_network *network, size_t index) {
    return (NETWORK_TAPS - 1) * (size_t)network->layers.blocks[index].dilation + 1;
}

static float *take(float **next, size_t rows, size_t columns) {
    *next += rows * columns;
    return *next - rows * columns;
}

static bool place_state(note_network *network, cqt_error *error) {
    network->state_floats =
        NETWORK_TAPS * INPUT_FLOATS + (1 + NETWORK_HIDDEN + NETWORK_CHANNELS) * DENSE_STRIDE;
    for (size_t i = 0; i < NETWORK_BLOCKS; i++) {
        network->state_floats += ring_frames(network, i) * FRAME_FLOATS;
    }
    float *next = network->state = allocate_floats(network->state_floats, error);
    if (!next) {
        return false;
    }
    network->inputs = take(&next, NETWORK_TAPS, INPUT_FLOATS);
    network->hidden = take(&next, NETWORK_HIDDEN, DENSE_STRIDE);
    network->last = take(&next, NETWORK_CHANNELS, DENSE_STRIDE);
    take(&next, 1, DENSE_STRIDE); /* Zeros, for pitches below the first row's lowest. */
    for (size_t i = 0; i < NETWORK_BLOCKS; i++) {
        network->rings[i] = take(&next, ring_frames(network, i), FRAME_FLOATS);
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
    network->weights = allocate_floats(note_weights->size / sizeof(float), error);
    if (!network->weights || !network_layers_describe(&network->layers, error) ||
        !place_state(network, error)) {
        network_destroy(network);
        return NULL;
    }
    memcpy(network->weights, note_weights->text, note_weights->size);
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
static float *block_input(const note_network *network, size_t index, int age) {
    if (index == NETWORK_BLOCKS) {
        return network->last;
    }
    const size_t frames = ring_frames(network, index);
    return network->rings[index] + (network->frame + frames - (size_t)age) % frames * FRAME_FLOATS;
}

/** Where a bin lies in a kept input. */
static int input_place(int bin) {
    const int padded = bin + NETWORK_BINS_PER_NOTE * INPUT_MARGIN;
    return padded % NETWORK_BINS_PER_NOTE * INPUT_STRIDE + padded / NETWORK_BINS_PER_NOTE;
}

static void run_stem(note_network *network, const network_input *input) {
    const network_layers *layers = &network->layers;
    float *newest = network->inputs + network->frame % NETWORK_TAPS * INPUT_FLOATS;
    for (int bin = 0; bin < NETWORK_BINS; bin++) {
        newest[input_place(bin)] = input->bins[bin];
    }
    const float *rows[STEM_INPUTS];
    for (size_t tap = 0; tap < NETWORK_TAPS; tap++) {
        const float *kept =
            network->inputs + (network->frame + 1 + tap) % NETWORK_TAPS * INPUT_FLOATS;
        for (size_t i = 0; i < NETWORK_STACKED; i++) {
            rows[tap * NETWORK_STACKED + i] = kept + input_place(layers->stacked[i]);
        }
    }
    network->routines->dense(&(dense_layer){
        rows, STEM_INPUTS, NETWORK_CHANNELS, network->weights + layers->stem,
        .added = network->weights + layers->pitch_biases, .out = block_input(network, 0, 0)});
}

static void list_rows(const float **rows, const float *first, size_t count, size_t stride) {
    for (size_t i = 0; i < count; i++) {
        rows[i] = first + i * stride;
    }
}

/** Of a row's positive part. The order of the sum is fixed, for network.cl to follow. */
static float positive_mean(const float *row) {
    float parts[NETWORK_MEAN_LANES] = {0}, sum = 0;
    for (int note = 0; note < NETWORK_NOTES; note += NETWORK_MEAN_LANES) {
#pragma omp simd
        for (int lane = 0; lane < NETWORK_MEAN_LANES; lane++) {
            parts[lane] += row[note + lane] > 0 ? row[note + lane] : 0;
        }
    }
    for (int lane = 0; lane < NETWORK_MEAN_LANES; lane++) {
        sum += parts[lane];
    }
    return sum * (1.0F / NETWORK_NOTES);
}

/** Adds what each channel's mean over all pitches contributes. That is one output of a dense layer
 *  whose rows are the matrix and whose weights are the means; its spare columns are ignored. */
static void add_means(note_network *network, const float *frame, const float *matrix,
                      float biases[restrict NETWORK_HIDDEN]) {
    static const float zeros[NETWORK_GROUP];
    float means[NETWORK_CHANNELS * NETWORK_GROUP] = {0};
    for (size_t channel = 0; channel < NETWORK_CHANNELS; channel++) {
        means[channel * NETWORK_GROUP] = positive_mean(frame + channel * DENSE_STRIDE);
    }
    const float *rows[NETWORK_CHANNELS];
    list_rows(rows, matrix, NETWORK_CHANNELS, NETWORK_HIDDEN);
    network->routines->dense(&(dense_layer){rows, NETWORK_CHANNELS, NETWORK_GROUP, means,
                                            .biases = zeros, .out = network->hidden});
    for (size_t j = 0; j < NETWORK_HIDDEN; j++) {
        biases[j] += network->hidden[j];
    }
}

static void run_block(note_network *network, size_t index) {
    const network_block *block = &network->layers.blocks[index];
    const float *own = block_input(network, index, block->own_age), *weights = network->weights;
    const float *rows[MOST_INPUTS], **next = rows;
    float biases[NETWORK_HIDDEN];
    memcpy(biases, weights + block->biases, sizeof biases);
    for (int age = NETWORK_TAPS - 1; age >= 0; age--, next += NETWORK_CHANNELS) {
        list_rows(next, block_input(network, index, age * block->dilation), NETWORK_CHANNELS,
                  DENSE_STRIDE);
    }
    for (int i = 0; i < block->shifts; i++, next += NETWORK_SHARED) {
        list_rows(next, own + block->semitones[i], NETWORK_SHARED, DENSE_STRIDE);
    }
    if (block->shifts) {
        add_means(network, own, weights + block->whole, biases);
    }
    network->routines->dense(&(dense_layer){rows, (size_t)block->inputs, NETWORK_HIDDEN,
                                            weights + block->hidden, .biases = biases,
                                            .rectify = true, .out = network->hidden});
    list_rows(rows, network->hidden, NETWORK_HIDDEN, DENSE_STRIDE);
    network->routines->dense(&(dense_layer){rows, NETWORK_HIDDEN, NETWORK_CHANNELS,
                                            weights + block->out, .added = own,
                                            .out = block_input(network, index + 1, 0)});
}

void network_step(note_network *network, const network_input *input, network_output *output) {
    network->frame++;
    run_stem(network, input);
    for (size_t i = 0; i < NETWORK_BLOCKS; i++) {
        run_block(network, i);
    }
    const float *rows[NETWORK_CHANNELS];
    list_rows(rows, network->last, NETWORK_CHANNELS, DENSE_STRIDE);
    network->routines->dense(&(dense_layer){
        rows, NETWORK_CHANNELS, NETWORK_GROUP, network->weights + network->layers.head,
        .biases = network->weights + network->layers.head_biases, .out = network->hidden});
    memcpy(output->onset, network->hidden, sizeof output->onset);
    memcpy(output->sounding, network->hidden + DENSE_STRIDE, sizeof output->sounding);
    network_make_probabilities(output);
}
