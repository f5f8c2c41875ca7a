/** Finds lost input by comparing the audio that a stream has delivered with the clock.
 *
 *  Lateness alone is no loss: a sound server hands over its backlog after a stall, and a card's
 *  clock drifts. Nor does every loss come with a flag. So what counts is an overflow, or lateness
 *  that stays the same for a while. */
#pragma once

#include "app/sound/device/callback_queue.h"

/** Start each stream from all zeros. */
typedef struct {
    bool started, settled;
    double due_seconds; /**< When the audio so far would have arrived had none been late. */
    double window_end_seconds;
    double least_late_seconds; /**< In this window. */
    unsigned steady_windows;   /**< How many in a row have been this late: */
    double steady_late_seconds;
} dropout_meter;

/** Accounts for the next block, and returns how many seconds are missing before it. */
double dropouts_measure(dropout_meter *meter, const input_block *block);
