/** Keeps a performance up to date with a take that grows or is sung over. No threads. */
#pragma once

#include "app/practice/assessment.h"
#include "app/project/take.h"

/** All zeros but `audio` and the contour's start has heard nothing. Steps count from the take's
 *  start, although the contour lets go of what the take no longer keeps. */
typedef struct {
    take_channel audio;
    double offset_seconds; /**< Added to all times. */
    performance sung;
    reached_time reached;

    cqt_tracker *tracker;
    size_t capacity;
    int64_t dropped_steps;
    int64_t settled_steps; /**< Tracking goes on from here. */
    int64_t heard_samples;
    bool scanned, ended; /**< What the take held at first is tracked; and it will not grow. */
    double head_seconds;
} take_follower;

/** Tracks some more, and sets `more` if audio is still waiting, and `changed` if the notes were
 *  found anew. A `head_seconds` above 0 is where the take is being sung over. */
bool follower_advance(take_follower *follower, double head_seconds, double a4_hz, bool *changed,
                      bool *more, cqt_error *error);
void follower_release(take_follower *follower);
