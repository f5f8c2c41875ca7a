/** The note network on the CPU, one frame at a time. */
#pragma once

#include "compute/cpu/routines.h"
#include "compute/transcribe/layers.h"

#include <tonefall/transcribe.h>

enum {
    NETWORK_FRAME_RATE = 50,
    NETWORK_GAMMA_HZ = 4,
    NETWORK_DELAY_FRAMES = 8,    /**< An output is about the frame this long before its input. */
    NETWORK_HISTORY_FRAMES = 80, /**< Earlier inputs that affect an output. */
    NETWORK_LEVEL_FRAMES = 128,
};

/** The greatest magnitude of each recent frame, newest first. All zeros is silence. */
typedef struct {
    float peaks[NETWORK_LEVEL_FRAMES];
} level_history;

/** Takes the next frame, and returns the recent level, against which the network measures it. */
float level_follow(level_history *history, const float magnitudes[NETWORK_BINS]);

/** A frame as the network reads it. */
typedef struct {
    float bins[NETWORK_BINS];
} network_input;

void network_make_input(const float magnitudes[NETWORK_BINS], float level, network_input *input);

/** Probabilities for each note. */
typedef struct {
    float onset[CQT_HEARD_NOTES], sounding[CQT_HEARD_NOTES];
} network_output;

/** Turns logits into probabilities, in place. */
void network_make_probabilities(network_output *output);

/** The weights, and the recent frames of each layer. */
typedef struct note_network note_network;

note_network *network_create(const cpu_routines *routines, cqt_error *error);
void network_destroy(note_network *network);

/** Returns to the state of a new network. */
void network_reset(note_network *network);

void network_step(note_network *network, const network_input *input, network_output *output);
