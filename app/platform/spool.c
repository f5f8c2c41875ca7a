#include "app/platform/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool fail(const char *folder, cqt_error *error) {
    return cqt_fail(error, CQT_ERROR_IO,
                    "cannot spool audio in %s: %s; set TMPDIR to a folder with room", folder,
                    strerror(errno));
}

static int open_nameless(const char *folder) {
    int descriptor = open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        /* Some file systems, such as NFS, make no file without a name. */
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/tonefall-XXXXXX", folder);
        descriptor = mkostemp(path, O_CLOEXEC);
        if (descriptor >= 0) {
            unlink(path);
        }
    }
    return descriptor;
}

bool spool_open(spool *file, cqt_error *error) {
    const char *const folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    *file = (spool){.descriptor = -1};
    for (size_t i = 0; i < sizeof folders / sizeof *folders && file->descriptor < 0; i++) {
        if (folders[i] && *folders[i]) {
            *file = (spool){open_nameless(folders[i]), folders[i]};
        }
    }
    return file->descriptor >= 0 || fail(file->folder, error);
}

void spool_close(const spool *file) {
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
}

bool spool_write(const spool *file, int64_t offset, const void *bytes, size_t size,
                 cqt_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t step = pwrite(file->descriptor, (const char *)bytes + done, size - done,
                                    offset + (int64_t)done);
        if (step < 0 && errno != EINTR) {
            return fail(file->folder, error);
        }
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}

bool spool_read(const spool *file, int64_t offset, void *bytes, size_t size, cqt_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t step =
            pread(file->descriptor, (char *)bytes + done, size - done, offset + (int64_t)done);
        if (step == 0 || (step < 0 && errno != EINTR)) {
            return cqt_fail(error, CQT_ERROR_IO, "cannot read the audio spooled in %s: %s",
                            file->folder, strerror(step == 0 ? EIO : errno));
        }
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}
