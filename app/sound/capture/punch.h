/** Lays a microphone's take on a timeline, piece by piece, in runs that are as unbroken as the
 *  devices' times allow. No threads and no devices. */
#pragma once

#include "app/project/take.h"
#include "app/sound/playback/retimer.h"

enum { PUNCH_PIECE_SAMPLES = 128 };

/** An unbroken stretch of the microphone, laid from one position on. */
typedef struct {
    retimer *retimer; /**< NULL between runs. */
    double speed;
    int64_t first, start; /**< Where it began, in the microphone and in what is laid. */
    double age_seconds;
    double expected_seconds; /**< The position for the next piece. */
    double unplaced_seconds; /**< How long pieces have come with no position, */
    double stray_seconds;    /**< or with one that is not the expected, */
    double slip_seconds;     /**< and the least that they were off by. */
    int64_t skipped;         /**< How far `next` has just been moved, to mend that. */
} punch_run;

/** Start from all zeros but `laid`, and `next` if the microphone has a past. */
typedef struct {
    take *laid;   /**< In stereo. */
    int64_t head; /**< Where in it the next sample goes. */
    int64_t next; /**< The first sample of the microphone's next piece. */
    punch_run run;
} punch_in;

/** Takes the next piece, which the microphone must have, and which was sung at `position_seconds`
 *  of the timeline, or NAN if that was not playing. */
bool punch_lay(punch_in *punch, take *microphone, double position_seconds, double speed,
               cqt_error *error);

/** Ends any run, with all of it laid. */
bool punch_out(punch_in *punch, take *microphone, cqt_error *error);

/** Ends it as it stands, and frees what it holds. */
void punch_abandon(punch_in *punch);
