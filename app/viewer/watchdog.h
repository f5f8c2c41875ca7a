/** A way out of calls that cannot be interrupted, such as a driver's build of the kernels. */
#pragma once

#include "app/platform/wakeup.h"
#include "app/viewer/viewer.h"

#include <pthread.h>

typedef struct {
    viewer_exit *leave;
    cqt_status outcome;
    bool quitting; /**< Otherwise the time runs from a signal to stop, if one comes. */

    wakeup done;
    pthread_t thread;
    bool running;
} watchdog;

/** Calls `leave` with `outcome` unless watchdog_stop comes within a short time. */
void watchdog_start(watchdog *dog);
void watchdog_stop(watchdog *dog);
