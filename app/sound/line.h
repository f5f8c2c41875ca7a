/** One direction's connection to a device: what is wanted of it, and how that is going.
 *
 *  Three parties share a line. Its user, a capture or a player, says what it wants and watches
 *  for silence. The sound system's thread opens and closes streams to match, and may hang doing
 *  so. PortAudio's callbacks show that the stream lives. No lock is held while anything hangs. */
#pragma once

#include "app/sound/bell.h"
#include "app/sound/system.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    /** Changes whenever the stream in use must go: for a new wish, or because it was lost. */
    uint64_t attempt;
    bool wanted;
    char device[SOUND_NAME_BYTES]; /**< As the user typed it; empty for the default. */
    bool found_before;             /**< So if it is missing now, it may come back. */
    unsigned steps;                /**< How many devices further on in the list to go. */
    channel_choice channel;
} line_wish;

/** The fields are line.c's, except where a comment says otherwise. */
typedef struct {
    sound_direction direction;
    bell news;    /**< The user waits on this, and anyone may ring it. */
    bell *errand; /**< Wakes the sound system's thread. */
    _Atomic uint64_t fed_attempt, ended_attempt;

    pthread_mutex_t lock;
    line_wish wish;
    sound_status status, reported;
    bool opened; /**< This attempt has a stream. */
    bool fed;    /**< And the stream has called back. */
    unsigned sample_rate;
    double checked_seconds, quiet_seconds;
} sound_line;

void line_init(sound_line *line, sound_direction direction, bell *errand);
void line_destroy(sound_line *line);

/* For the user. */

/** Sets what line_open opens. `device` may be NULL. */
void line_choose(sound_line *line, const char *device, channel_choice channel);
void line_open(sound_line *line, unsigned steps);
void line_close(sound_line *line);
void line_fail(sound_line *line, const cqt_error *error);

typedef struct {
    sound_status status;
    uint64_t attempt;
    unsigned sample_rate; /**< While it is running. */
} line_view;

line_view line_look(sound_line *line);

/** How often an open line needs line_watch. */
#define LINE_WATCH_SECONDS 0.05

/** Notices a stream that has started, ended or gone quiet, and tells the user on standard error. */
void line_watch(sound_line *line);

/* For the sound system's thread. A report on an attempt that is over is ignored. */

line_wish line_read_wish(sound_line *line);

/** From now on the line sticks to this device. */
void line_found(sound_line *line, uint64_t attempt, const sound_device *device);
void line_opened(sound_line *line, uint64_t attempt, unsigned sample_rate);

/** After a CQT_ERROR_DEVICE the thread tries again; any other error is final. */
void line_refused(sound_line *line, uint64_t attempt, const cqt_error *error);

/* For the callbacks. */

void line_fed(sound_line *line, uint64_t attempt);
void line_ended(sound_line *line, uint64_t attempt);
