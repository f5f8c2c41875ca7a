/** One unbroken run through a take, as the blocks that an output plays. */
#pragma once

#include "app/sound/playback/playhead.h"

typedef struct playback_reader playback_reader;

playback_reader *playback_reader_create(const play_course *course, unsigned sample_rate,
                                        cqt_error *error);
void playback_reader_destroy(playback_reader *run);

typedef enum { READER_FILLED, READER_STARVED, READER_FAILED } playback_reader_result;

/** Fills the next block; after the end they are silent. When starved, because the take has yet to
 *  grow, call again later with the same block. */
playback_reader_result playback_reader_fill(playback_reader *run, output_block *block,
                                            cqt_error *error);
