/** Scratch space on disk: a private file with no name, which vanishes with the process. */
#pragma once

#include <tonefall.h>

typedef struct {
    int descriptor;
    const char *folder;
} spool;

/** Uses $TMPDIR, else /var/tmp, else /tmp, which comes last as it is often held in memory.
 *  A spool that failed to open may still be closed. */
bool spool_open(spool *file, cqt_error *error);
void spool_close(const spool *file);

/** Any number of threads may read and write at once. */
bool spool_write(const spool *file, int64_t offset, const void *bytes, size_t size,
                 cqt_error *error);
bool spool_read(const spool *file, int64_t offset, void *bytes, size_t size, cqt_error *error);
