/** Keeps and removes boxes of time and pitch, with no delay.
 *
 *  Between two moments at which a box starts or ends, the boxes make one zero-phase filter. The
 *  filters' outputs are cross-faded, so keeping and removing the same boxes add up to the input. */
#pragma once

#include "app/sound/playback/hearing.h"

typedef struct box_filter box_filter;

/** `input`'s context and `how` must outlive the filter. */
box_filter *box_filter_create(audio_reader input, const hearing *how, cqt_error *error);
void box_filter_destroy(box_filter *filter);

audio_reader box_filter_output(box_filter *filter);
