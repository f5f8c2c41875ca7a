/** Work that has no name yet. Each such project lies in a private folder of its own under
 *  $XDG_STATE_HOME/tonefall, so that it can be offered again after a crash. */
#pragma once

#include "app/platform/files.h"

enum { UNSAVED_MAX_DAYS = 14, UNSAVED_MAX_PROJECTS = 10, UNSAVED_MAX_GIGABYTES = 8 };

/** Makes a new folder, and gives the name that its project is to have. */
bool unsaved_create(file_path *project_path, cqt_error *error);

/** Whether this absolute path lies in such a folder. */
bool unsaved_contains(const char *path);

/** Deletes the folder of such a project. Does nothing for any other path. */
void unsaved_remove(const char *project_path);

/** The same, unless a window has opened it meanwhile. */
void unsaved_decline(const char *project_path);

typedef struct {
    file_path path;           /**< Empty for none. */
    int64_t modified_seconds; /**< Since 1970. */
} unsaved_work;

/** Deletes what no window has open and is past the limits, and gives the newest of the rest. */
unsaved_work unsaved_find(void);
