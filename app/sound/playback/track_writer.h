/** Keeps one track of the output supplied, and replaces what is queued when the sound changes. */
#pragma once

#include "app/sound/device/callback_queue.h"

/** Set `track`, and leave the rest zero. A run is the blocks written since a start or a splice. */
typedef struct {
    output_track *track;
    uint64_t revision;
    uint64_t run_serial, serial; /**< Of the run's first block, and of the next to be written. */
} track_writer;

/** Begins a run that is played from its first block, after all that is queued or given up. */
void track_writer_start(track_writer *writer);

/** Begins a run that takes the place of the queued blocks, from the one that is due next. */
void track_writer_splice(track_writer *writer);

/** Which block of the run is due next. */
uint64_t track_writer_due(const track_writer *writer);

/** Whether enough of the run is queued to go on playing while the next is prepared, or so much has
 *  been written that this will not happen. */
bool track_writer_settled(const track_writer *writer);

/** The block to fill next, or NULL if the track is far enough ahead. */
output_block *track_writer_claim(track_writer *writer);
void track_writer_publish(track_writer *writer, output_block *block);
