/** Turns the network's probabilities into candidates. A peak of the onset probability starts one,
 *  which lasts until the next, or until the probability that it sounds has fallen. */
#pragma once

#include "compute/transcribe/network.h"

enum {
    /** The frames before and after an onset that its confidence depends on. */
    CANDIDATE_HISTORY_FRAMES = 8,
    CANDIDATE_AHEAD_FRAMES = 20,
    CANDIDATE_EARLY_FRAMES = 2, /**< A start lies at most this far before its onset's peak. */
    CANDIDATE_RING_FRAMES = 32,
};

typedef struct {
    cqt_heard_note note;
    bool open;
    int64_t onset_frame;
    float greatest; /**< Of the probability that it sounds. */
} open_candidate;

typedef struct {
    network_output output;
    float power[CQT_HEARD_NOTES]; /**< Of each note's first harmonics. */
} candidate_frame;

/** Start with the first three fields, and zeros. */
typedef struct {
    double frame_seconds;
    double earliest_seconds; /**< Candidates that start before this are left out. */
    int64_t next_frame;      /**< May start below 0; such frames count as silence. */
    candidate_frame ring[CANDIDATE_RING_FRAMES];
    open_candidate notes[CQT_HEARD_NOTES];
} candidate_finder;

/** Takes the next frame, decides on the one CANDIDATE_AHEAD_FRAMES before it, and appends the
 *  candidates that end there. */
bool candidates_push(candidate_finder *finder, const network_output *output,
                     const float magnitudes[NETWORK_BINS], cqt_note_list *ended, cqt_error *error);

/** Appends the candidates that would remain if no more frames came, ending by `end_seconds`. */
bool candidates_pending(const candidate_finder *finder, double end_seconds, cqt_note_list *pending,
                        cqt_error *error);
