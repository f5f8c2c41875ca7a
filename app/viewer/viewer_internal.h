/** The parts of a running viewer, for the main loop, the commands that act, and the features. */
#pragma once

#include "app/viewer/choosing.h"
#include "app/viewer/copy_command.h"
#include "app/viewer/exports.h"
#include "app/viewer/feature.h"
#include "app/viewer/outputs.h"
#include "app/viewer/preferences.h"
#include "app/viewer/session.h"
#include "app/viewer/sources.h"

struct viewer {
    const viewer_request *request;
    viewer_exit *leave;
    view_state state;
    view_session session;
    view_sources sources;
    view_display display;
    view_outputs outputs;
    view_exports exports;
    view_choosing choosing;
    view_preferences preferences;

    hearing heard; /**< What the player was last given. The listening feature keeps it. */

    /* Each feature's own. */
    struct interface_view *interface;
    struct listening_view *listening;
    struct notes_view *notes;
    struct music_view *music;
    struct practice_view *practice;
    struct framing_view *framing;

    size_t features_started;

    bool begun; /**< The state has been started on the project's audio. */
    short_string title;
    bool stale; /**< The window no longer shows the state. */
    bool hidden, full_screen, quit;
    double next_poll_seconds, next_trim_seconds;
    struct {
        double next_seconds;
        int64_t frames; /**< Drawn by the last search. */
        uint64_t take;  /**< These two were last found to have sound outside the range. */
        scene_view view;
    } stray;
    bool device_failure_told;
    cqt_status outcome; /**< The first failure, even one that the viewer outlived. */
};

/** Tells the player what the state asks of it. */
void viewer_drive_player(viewer *v, view_effects effects);

/** Shows and prints a failure that the exit status will reflect. */
void viewer_note_failure(viewer *v, const cqt_error *error);

/** Whether a script is running it, so that nothing is remembered, recalled or offered. */
bool viewer_is_scripted(const viewer *v);
