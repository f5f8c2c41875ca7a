/** One direction's connection to a device: what is wanted of it, and how that is going.
 *
 *  Three parties share a line. Its user, a capture or a player, says what it wants and watches
 *  for silence. The sound system's thread opens and closes streams to match, and may hang doing
 *  so. PortAudio's callbacks show that the stream lives. No lock is held while anything hangs. */
#pragma once

#include "app/platform/wakeup.h"
#include "app/sound/device/system.h"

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
} device_request;

/** The fields are line.c's, except where a comment says otherwise. */
typedef struct {
    sound_direction direction;
    wakeup news;     /**< The user waits on this, and anyone may ring it. */
    wakeup *request; /**< Wakes the sound system's thread. */
    _Atomic uint64_t fed_attempt, ended_attempt;

    pthread_mutex_t lock;
    device_request wish;
    sound_status status, reported;
    bool opened; /**< This attempt has a stream. */
    bool fed;    /**< And the stream has called back. */
    unsigned sample_rate;
    double checked_seconds, quiet_seconds;
} device_link;

void device_link_init(device_link *line, sound_direction direction, wakeup *request);
void device_link_destroy(device_link *line);

/* For the user. */

/** Sets what device_link_open opens. `device` may be NULL. */
void device_link_choose(device_link *line, const char *device, channel_choice channel);
void device_link_open(device_link *line, unsigned steps);
void device_link_close(device_link *line);
void device_link_fail(device_link *line, const cqt_error *error);

typedef struct {
    sound_status status;
    uint64_t attempt;
    unsigned sample_rate; /**< While it is running. */
} device_link_view;

device_link_view device_link_look(device_link *line);

/** How often an open line needs device_link_watch. */
#define DEVICE_LINK_WATCH_SECONDS 0.05

/** Notices a stream that has started, ended or gone quiet, and tells the user on standard error. */
void device_link_watch(device_link *line);

/* For the sound system's thread. A report on an attempt that is over is ignored. */

device_request device_link_read_request(device_link *line);

/** From now on the line sticks to this device. */
void device_link_found(device_link *line, uint64_t attempt, const sound_device *device);
void device_link_opened(device_link *line, uint64_t attempt, unsigned sample_rate);

/** After a CQT_ERROR_DEVICE the thread tries again; any other error is final. */
void device_link_refused(device_link *line, uint64_t attempt, const cqt_error *error);

/* For the callbacks. */

void device_link_fed(device_link *line, uint64_t attempt);
void device_link_ended(device_link *line, uint64_t attempt);
