/** Asks the desktop's chooser for the file that a command needs, and then queues that command. */
#pragma once

#include "app/viewer/command.h"

/** All zeros is none. */
typedef struct {
    file_chooser *chooser;
    const view_command *command;
    track_id track;
    file_path folder; /**< Where the last file was chosen. */
} view_choosing;

/** It replaces one that is still open. */
void choosing_start(viewer *v, const view_command *command, track_id track);
void choosing_poll(viewer *v);
void choosing_close(view_choosing *choosing);
