/** One direction's connection to a device: what is wanted of it, and how that is going.
 *
 *  Three parties share a link. Its user, a capture or a player, says what it wants and watches
 *  for silence. The sound system's thread opens and closes streams to match, and may hang doing
 *  so. PortAudio's callbacks show that the stream is running. No lock is held while anything hangs.
 */
#pragma once

#include "app/platform/wakeup.h"
#include "app/sound/device/system.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    /** Changes whenever the stream in use must go: for a new request, or because it was lost. */
    uint64_t attempt;
    bool wanted;
    char device[SOUND_NAME_BYTES]; /**< As the user typed it; empty for the default. */
    bool found_before;             /**< So if it is missing now, it may come back. */
    bool may_be_absent; /**< If it is missing or lacks the channel, that is no final error. */
    unsigned steps;     /**< How many devices further on in the list to go. */
    channel_choice channel;
} device_request;

/** The fields are device_link.c's, except where a comment says otherwise. */
typedef struct {
    sound_direction direction;
    wakeup news;     /**< The user waits on this, and anyone may signal it. */
    wakeup *changed; /**< Wakes the sound system's thread. */
    _Atomic uint64_t called_attempt, ended_attempt;
    atomic_bool unhurried;

    pthread_mutex_t lock;
    device_request request;
    sound_status status, reported;
    bool opened;      /**< This attempt has a stream. */
    bool called_back; /**< And the stream has called back. */
    unsigned sample_rate;
    double checked_seconds, quiet_seconds;
} device_link;

void device_link_init(device_link *link, sound_direction direction, wakeup *changed);
void device_link_destroy(device_link *link);

/* For the user. */

/** Sets what device_link_open opens. `device` may be NULL. */
void device_link_choose(device_link *link, const char *device, channel_choice channel);

/** Changes the device while the program runs: one that is missing is waited for. A link that is
 *  not closed moves to it at once. */
void device_link_switch(device_link *link, const char *device);
void device_link_open(device_link *link, unsigned steps);
void device_link_close(device_link *link);
void device_link_fail(device_link *link, const cqt_error *error);

/** An unhurried link's callbacks bring no `news`: their audio waits for the next watch. */
void device_link_set_unhurried(device_link *link, bool unhurried);
bool device_link_is_unhurried(device_link *link);

typedef struct {
    sound_status status;
    uint64_t attempt;
    unsigned sample_rate; /**< While it is running. */
} device_link_view;

device_link_view device_link_look(device_link *link);

/** How often an open link needs device_link_watch, and how often an unhurried one does. */
#define DEVICE_LINK_WATCH_SECONDS 0.05
#define DEVICE_LINK_UNHURRIED_SECONDS 0.2

/** Notices a stream that has started, ended or gone quiet, and tells the user on standard error. */
void device_link_watch(device_link *link);

/* For the sound system's thread. A report on an attempt that is over is ignored. */

device_request device_link_read_request(device_link *link);

/** From now on the link keeps to this device, which the status calls `label`. */
void device_link_found(device_link *link, uint64_t attempt, const sound_device *device,
                       const char *label);
void device_link_opened(device_link *link, uint64_t attempt, unsigned sample_rate);

/** After a CQT_ERROR_DEVICE the thread tries again; any other error is final, unless
 *  the device may be absent. */
void device_link_refused(device_link *link, uint64_t attempt, const cqt_error *error);

/* For the callbacks. */

void device_link_called_back(device_link *link, uint64_t attempt);
void device_link_ended(device_link *link, uint64_t attempt);
