/** Supplies the output's first track with a course, and follows its changes. */
#pragma once

#include "app/sound/playback/playback_reader.h"
#include "app/sound/playback/track_writer.h"

/** Set `writer.track`, and leave the rest zero. */
typedef struct {
    track_writer writer;
    playback_reader *reader;
    uint64_t pass, revision; /**< The course's that `reader` plays. */
    bool starved, draft;
} music_writer;

/** Writes a few blocks at most, so that a change is not kept waiting. `more` says to call again. */
bool music_writer_serve(music_writer *queue, const play_course *course, unsigned sample_rate,
                        bool *more, cqt_error *error);
void music_writer_clear(music_writer *queue);
