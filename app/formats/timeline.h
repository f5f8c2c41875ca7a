/** Follows a container's clock: says how much silence belongs before each decoded frame. */
#pragma once

#include "app/formats/demuxer.h"

enum {
    /** No gap is longer, and all gaps together exceed the sound before them by no more. */
    TIMELINE_MAX_SILENCE_SECONDS = 300,
    TIMELINE_MAX_FRAMES_AHEAD = 257, /**< An Ogg page has up to 255 packets. */
};

typedef struct {
    const AVFrame *frame;   /**< Valid until the next read; NULL at the end of the link. */
    double silence_seconds; /**< Comes before the frame. */
    bool lost;              /**< The silence replaces sound; otherwise the track starts late. */
    double leap_seconds;    /**< How far the clock jumped ahead, where that was too far to fill. */
} timed_frame;

typedef struct {
    AVFrame *frame;
    double clock_seconds; /**< NaN if it has no timestamp of its own. */
} queued_frame;

/** Start from all zeros. */
typedef struct {
    double sound_seconds, silence_seconds; /**< In all links so far. */
    bool started;
    double due_seconds;    /**< On the link's clock: where the frames so far end. */
    double drift_seconds;  /**< How much later than due the last frame was. */
    double jitter_seconds; /**< The largest change of drift that was no gap. */
    bool handed_out;       /**< Whether the caller has had the first in the queue. */
    size_t queued;
    queued_frame queue[TIMELINE_MAX_FRAMES_AHEAD];
} timeline;

/** Fails as demuxer_read does. */
bool timeline_read(timeline *line, demuxer *demux, timed_frame *next, cqt_error *error);

/** Frees the frames held, and makes ready for the next link, which has a clock of its own. */
void timeline_end_link(timeline *line);
