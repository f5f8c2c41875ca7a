/** Finds notes for a command, on its lane's device. The device is kept as the lane's state, so the
 *  command's `release` must be note_device_release. */
#pragma once

#include "app/commands/batch.h"

#include <tonefall/transcribe.h>

/** Chooses the device for inputs of about this length, unless the lane has one. */
bool note_device_open(batch_lane *lane, const batch_job *job, double seconds, cqt_error *error);
void note_device_release(void *state);

typedef struct {
    cqt_source source; /**< Complete. Several threads read it at once. */
    double sample_rate, a4_hz;
    double share; /**< Of the job's progress. */
} note_search;

/** Appends the candidates of the whole source, in no order. The device must be open. */
bool note_device_find(batch_lane *lane, batch_job *job, const note_search *search,
                      cqt_note_list *candidates, cqt_error *error);
