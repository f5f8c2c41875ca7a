/** Turns the network's probabilities into candidates. A peak of the onset probability starts one,
 *  which lasts until the next, or until the probability that it sounds has fallen. */
#pragma once

#include "compute/transcribe/network.h"

/** How many outputs before the newest one affect a decision. */
enum { CANDIDATE_HISTORY_FRAMES = 3 };

typedef struct {
    cqt_heard_note note;
    bool open;
    int64_t onset_frame;
    float greatest; /**< Of the probability that it sounds. */
} open_candidate;

/** Start with the first two fields, and zeros. */
typedef struct {
    double frame_seconds;
    double earliest_seconds; /**< Candidates that start before this are left out. */
    network_output recent[CANDIDATE_HISTORY_FRAMES + 1]; /**< Oldest first. */
    open_candidate notes[CQT_HEARD_NOTES];
} candidate_finder;

/** Takes the output about frame `frame` + 1, and decides on `frame`. `magnitudes` holds the
 *  transform from `frame` on, for NETWORK_DELAY_FRAMES frames. */
bool candidates_push(candidate_finder *finder, const network_output *next, int64_t frame,
                     const float *magnitudes, cqt_note_list *ended, cqt_error *error);

/** Ends all candidates, by `end_seconds` at the latest. */
bool candidates_finish(candidate_finder *finder, double end_seconds, cqt_note_list *ended,
                       cqt_error *error);

size_t candidates_sounding(const candidate_finder *finder, cqt_heard_note notes[CQT_HEARD_NOTES]);
