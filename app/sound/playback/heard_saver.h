/** Saves a range of the player's take as it is heard, in the background. */
#pragma once

#include "app/platform/job.h"
#include "app/sound/playback/heard_export.h"

typedef struct heard_saver heard_saver;

/** Takes over `out`, even on failure; a name that ends in .flac gives FLAC, and any other WAV.
 *  The file appears whole or not at all. */
heard_saver *heard_saver_start(player *speaker, sample_range range, output *out, cqt_error *error);

/** For its progress and its result. */
background_job *heard_saver_job(const heard_saver *saver);

/** Cancels it if it is still running. */
void heard_saver_destroy(heard_saver *saver);
