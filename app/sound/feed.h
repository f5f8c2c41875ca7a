/** One unbroken run through a take, as the blocks that an output plays. */
#pragma once

#include "app/sound/playhead.h"

typedef struct feed feed;

feed *feed_create(const play_course *course, unsigned sample_rate, cqt_error *error);
void feed_destroy(feed *run);

typedef enum { FEED_FILLED, FEED_STARVED, FEED_FAILED } feed_result;

/** Fills the next block; after the end they are silent. When starved, because the take has yet to
 *  grow, call again later with the same block. */
feed_result feed_fill(feed *run, output_block *block, cqt_error *error);
