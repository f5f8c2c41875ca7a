/** The shape of the note network, and where its weights lie. This file is C and OpenCL C at once.
 *  compute/training/model.py defines the same network in PyTorch. */
#ifndef TONEFALL_TRANSCRIBE_LAYERS_H
#define TONEFALL_TRANSCRIBE_LAYERS_H

enum {
    NETWORK_NOTES = 88,
    NETWORK_BINS = 288, /**< From a third of a semitone below A0. */
    NETWORK_BINS_PER_NOTE = 3,
    NETWORK_STACKED = 48, /**< The bins that a pitch reads. */
    NETWORK_CHANNELS = 32,
    NETWORK_HIDDEN = 40,
    NETWORK_SHARED = 8, /**< The channels that other pitches read. */
    NETWORK_SHIFTS = 8,
    NETWORK_TAPS = 3,
    NETWORK_BLOCKS = 8,
    /** A matrix holds this many outputs for each input in turn, and then the next so many. */
    NETWORK_GROUP = 4,
    NETWORK_BIAS_STRIDE = 144, /**< From one channel's biases by pitch to the next one's. */
    NETWORK_MEAN_LANES = 8,    /**< A mean over pitches is first summed in this many parts. */
};

typedef struct {
    int dilation;
    int own_age;                    /**< How many frames ago its own input was. */
    int shifts;                     /**< How many other pitches it reads: none or NETWORK_SHIFTS. */
    int semitones[NETWORK_SHIFTS];  /**< To them. */
    int inputs;                     /**< Of its hidden layer. */
    int hidden, biases, whole, out; /**< In floats from the start of the weights. */
} network_block;

typedef struct {
    int stacked[NETWORK_STACKED];              /**< In bins from a pitch's lowest. */
    int pitch_biases, stem, head, head_biases; /**< In floats from the start of the weights. */
    network_block blocks[NETWORK_BLOCKS];
} network_layers;

#ifndef __OPENCL_VERSION__
#include "compute/embedded.h"

#include <tonefall.h>

extern const embedded_file note_weights[];

/** Fails if `note_weights` has another size than the layers need. */
bool network_layers_describe(network_layers *layers, cqt_error *error);
#endif

#endif
