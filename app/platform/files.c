#include "app/platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static file_stamp stamp_of(const struct stat *status) {
    return (file_stamp){status->st_size,
                        status->st_mtim.tv_sec * INT64_C(1000000000) + status->st_mtim.tv_nsec};
}

bool file_stamp_read(const char *path, file_stamp *stamp, cqt_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return cqt_fail(error, CQT_ERROR_IO, "%s: %s", path, strerror(errno));
    }
    *stamp = stamp_of(&status);
    return S_ISREG(status.st_mode) || cqt_fail(error, CQT_ERROR_IO, "%s is not a file", path);
}

bool file_stamp_equal(file_stamp a, file_stamp b) {
    return a.bytes == b.bytes && a.modified_ns == b.modified_ns;
}

/** A file system with no locks refuses nobody; the stamp then shows another's writing. */
static file_lock lock_descriptor(int descriptor) {
    struct stat status;
    if (descriptor < 0) {
        return (file_lock){0};
    }
    if ((flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        fstat(descriptor, &status) != 0) {
        close(descriptor);
        return (file_lock){0};
    }
    return (file_lock){true, descriptor, stamp_of(&status)};
}

bool file_lock_take(const char *path, file_lock *lock) {
    *lock = lock_descriptor(open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC));
    /* Its holder may have replaced it, and let the old file go, between the two calls. */
    if (!file_lock_is_intact(lock, path)) {
        file_lock_release(lock);
    }
    return lock->held;
}

file_lock file_lock_adopt(int descriptor) {
    fsync(descriptor);
    return lock_descriptor(descriptor);
}

void file_lock_release(file_lock *lock) {
    if (lock->held) {
        close(lock->descriptor);
    }
    *lock = (file_lock){0};
}

bool file_lock_is_intact(const file_lock *lock, const char *path) {
    struct stat own, named;
    return lock->held && fstat(lock->descriptor, &own) == 0 && stat(path, &named) == 0 &&
           own.st_dev == named.st_dev && own.st_ino == named.st_ino &&
           file_stamp_equal(stamp_of(&named), lock->stamp);
}

bool folder_make(const char *path, bool owner_only, cqt_error *error) {
    return (g_mkdir_with_parents(path, owner_only ? 0700 : 0777) == 0 &&
            access(path, W_OK | X_OK) == 0) ||
           cqt_fail(error, CQT_ERROR_IO, "cannot write into %s: %s", path, strerror(errno));
}

static int64_t walk(const char *path, bool removes) {
    file_path root = path_of("%s", path);
    FTS *tree = fts_open((char *[]){root.text, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    int64_t bytes = 0;
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        bytes += entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0;
        if (removes && entry->fts_info != FTS_D) {
            remove(entry->fts_accpath);
        }
    }
    if (tree) {
        fts_close(tree);
    }
    return bytes;
}

int64_t folder_bytes(const char *path) {
    return walk(path, false);
}

void folder_remove(const char *path) {
    walk(path, true);
}
