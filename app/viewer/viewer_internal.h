/** The parts of a running viewer, for the main loop (viewer.c) and its effects (effects.c). */
#pragma once

#include "app/viewer/outputs.h"
#include "app/viewer/saving.h"
#include "app/viewer/viewer.h"

#include <limits.h>

typedef struct {
    const viewer_request *request;
    viewer_exit *leave;
    view_state state;
    view_sources sources;
    view_display display;
    view_outputs outputs;
    view_saving saving;

    bool begun;               /**< The state has been started on `shown`. */
    take *shown;              /**< NULL while a live input has given nothing. */
    char left_path[PATH_MAX]; /**< The file that a live input took the place of, or empty. */
    int inputs_to_go;         /**< Before that file has its turn again. */
    short_string title;
    bool stale; /**< The window no longer shows the state. */
    bool hidden, quit, picture_wanted;
    double next_poll_seconds, next_trim_seconds;
    bool device_failure_told;
    cqt_status outcome; /**< The first failure, even one that the viewer outlived. */
} viewer;
