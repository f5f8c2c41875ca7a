/** The microphone laid on the timeline of what is playing, for singing over a reference.
 *
 *  What reaches the microphone while a position is heard goes to that position, whatever the
 *  latency of the two devices and the speed. Going over a passage again replaces it, and the
 *  rest stays; during a pause nothing is laid. */
#pragma once

#include "app/sound/capture/capture.h"
#include "app/sound/playback/player.h"

typedef struct overdub overdub;

/** `input` and `output` must outlive it. `laid`, which it retains, is a stereo take that keeps
 *  everything; what it holds stays until it is sung over. */
overdub *overdub_create(capture *input, player *output, take *laid, cqt_error *error);
void overdub_destroy(overdub *dub);

/** It has two channels, is never finished, and is written with take_overwrite. */
take *overdub_take(overdub *dub);

/** It starts armed. Otherwise nothing is laid, so that the take itself can be played. */
void overdub_arm(overdub *dub, bool armed);

/** Where the newest audio was laid. */
double overdub_head_seconds(overdub *dub);
