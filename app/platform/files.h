/** Files and folders as the system has them: their stamps, locks and sizes. */
#pragma once

#include "app/platform/paths.h"

#include <tonefall.h>

/** Enough to see that a file has been written to. All zeros is no file. */
typedef struct {
    int64_t bytes, modified_ns;
} file_stamp;

/** Fails for anything but a regular file. */
bool file_stamp_read(const char *path, file_stamp *stamp, cqt_error *error);
bool file_stamp_equal(file_stamp a, file_stamp b);

/** A claim that no other process can make until it is released, or this process ends.
 *  All zeros is none. */
typedef struct {
    bool held;
    int descriptor;
    file_stamp stamp;
} file_lock;

/** Fails if the file cannot be opened, or another process holds it. */
bool file_lock_take(const char *path, file_lock *lock);

/** Takes over a descriptor of a file that has no name yet, and flushes that file to its disk. */
file_lock file_lock_adopt(int descriptor);
void file_lock_release(file_lock *lock);

/** Whether `path` still names the locked file, and nothing has written to it. */
bool file_lock_is_intact(const file_lock *lock, const char *path);

/** As mkdir -p, which several processes may be doing at once. */
bool folder_make(const char *path, bool owner_only, cqt_error *error);

/** These never follow a link. */
int64_t folder_bytes(const char *path);
void folder_remove(const char *path);
