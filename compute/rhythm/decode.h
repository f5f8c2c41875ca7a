/** From the network's odds to beats and bars, each by the best path through the whole recording. */
#pragma once

#include "compute/rhythm/network.h"

#include <tonefall/rhythm.h>

enum { SHORTEST_BEAT_FRAMES = 13, LONGEST_BEAT_FRAMES = 84 };

/** Writes the times of beats to `beats`, which has room for `count` / SHORTEST_BEAT_FRAMES + 1. */
bool beat_decode_times(const beat_odds *odds, size_t count, cqt_beat *beats, size_t *beat_count,
                       cqt_error *error);

/** Where the beats have slipped onto the off-beat for a passage, takes away their odds, and returns
 *  true. The times should then be decoded again. */
bool beat_rule_out_slips(beat_odds *odds, size_t count, const cqt_beat *beats, size_t beat_count);

/** Writes their numbers. */
bool beat_decode_bars(const beat_odds *odds, cqt_beat *beats, size_t beat_count, cqt_error *error);
