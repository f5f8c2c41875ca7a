/** What the window remembers from one run to the next, in $XDG_STATE_HOME/tonefall/state.json: the
 *  settings that were changed in it, its size, and recent files with their views.
 *
 *  Each change is made to the file as it then is, so two windows add to each other's. A file that
 *  cannot be read or written only means that nothing is remembered. Scripts have none of it. */
#pragma once

#include "app/viewer/command.h"

enum { PREFERENCES_MAX_RECENT = 12 };

/** Start from all zeros. */
typedef struct {
    bool enabled;
    user_settings start; /**< The flags and the config over what was remembered. */
    user_settings noted; /**< As they were when last compared. */
    bool first_start, maximized;

    file_path recent[PREFERENCES_MAX_RECENT]; /**< The newest first. */
    size_t recent_count;

    /* Of the sound file that was just opened. */
    project_view view;
    file_path project; /**< The project that has it, to be offered; else empty. */
} view_preferences;

/** Sets the viewer's settings. */
void preferences_load(viewer *v);

/** Remembers the settings that have changed, and with `closing` the window's size. */
void preferences_poll(viewer *v, bool closing);

/** Gives `settings` those of `present` that were changed in the window and that no project has. */
void preferences_carry_over(user_settings *settings, const user_settings *present);

/** Puts what the session has opened first among the recent files, and recalls its view. */
void preferences_note_opened(viewer *v);
void preferences_note_view(viewer *v);
void preferences_note_project(viewer *v, const char *path);

/** Switches that belong to the window alone, such as whether its panel is open. */
bool preferences_flag(const viewer *v, const char *name);
void preferences_set_flag(viewer *v, const char *name, bool on);
