/** A take through the channel, the boxes and the notes of a hearing, read at any position. */
#pragma once

#include "app/project/take.h"
#include "app/sound/playback/hearing.h"

typedef struct filtered_take filtered_take;

/** It retains `audio` and the lists. One thread at a time may read it. */
filtered_take *filtered_take_create(take *audio, const hearing *how, cqt_error *error);
void filtered_take_destroy(filtered_take *filtered);

/** What it reads of a growing take is wrong, and stays so, within `reach_samples` of the end. */
audio_reader filtered_take_output(const filtered_take *filtered);
