/** One unbroken run through a course, as the blocks that an output plays. */
#pragma once

#include "app/sound/playback/heard_stream.h"

typedef struct playback_reader playback_reader;

/** It keeps what it needs of the course. */
playback_reader *playback_reader_create(const play_course *course, unsigned sample_rate,
                                        cqt_error *error);
void playback_reader_destroy(playback_reader *run);

/** Fills the next block; after the end they are silent. When starved, because the take has yet to
 *  grow, call again later with the same block. */
reader_result playback_reader_fill(playback_reader *run, output_block *block, cqt_error *error);

/** The mark of the run's block number `index`. During the count-in its speed is 0. */
play_mark playback_reader_mark(const playback_reader *run, uint64_t index);
