#include "app/formats/input.h"

#include "app/platform/signals.h"
#include "app/platform/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/common.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A signal may land on any thread, so a wait on a silent pipe looks up this often. */
enum { PATIENCE_MS = 100, READ_AHEAD_BYTES = 1 << 16 };

struct input {
    int descriptor;
    bool seekable;
    int64_t origin; /**< Where in its file standard input stood. */
    int64_t size, position;
    bool end_hidden;
    atomic_bool interrupted;
    cqt_error failure;
    size_t ahead_first, ahead_count;
    uint8_t ahead[INPUT_MAX_PEEK_BYTES];
};

static bool attach(input *in, const char *path, cqt_error *error) {
    const bool standard = strcmp(path, "-") == 0;
    /* Not blocking, or opening a named pipe would wait for its writer beyond interruption. */
    in->descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (in->descriptor < 0 || fstat(in->descriptor, &status) != 0) {
        return cqt_fail(error, CQT_ERROR_IO, "%s", strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        return cqt_fail(error, CQT_ERROR_IO,
                        "is a folder, not a file; name the files in it, as FOLDER/*");
    }
    if (isatty(in->descriptor)) {
        return cqt_fail(error, CQT_ERROR_IO, "is a terminal; pipe a file in, or name one");
    }
    in->seekable = S_ISREG(status.st_mode);
    if (in->seekable) {
        in->origin = lseek(in->descriptor, 0, SEEK_CUR);
        in->size = status.st_size - in->origin;
    }
    return true;
}

input *input_open(const char *path, cqt_error *error) {
    input *in = calloc(1, sizeof *in);
    if (!in) {
        cqt_out_of_memory(error);
    } else if (!attach(in, path, error)) {
        input_close(in);
        return NULL;
    }
    return in;
}

void input_close(input *in) {
    if (in && in->descriptor >= 0) {
        close(in->descriptor);
    }
    free(in);
}

/** Reads the bytes that follow the look-ahead. */
static size_t fetch(input *in, uint8_t *bytes, size_t size) {
    const int64_t offset = in->origin + in->position + (int64_t)in->ahead_count;
    if (in->end_hidden) {
        size = (size_t)av_clip64(in->origin + in->size - offset, 0, (int64_t)size);
    }
    while (input_check(in, NULL)) {
        if (!in->seekable &&
            poll(&(struct pollfd){.fd = in->descriptor, .events = POLLIN}, 1, PATIENCE_MS) <= 0) {
            continue;
        }
        const ssize_t got = in->seekable ? pread(in->descriptor, bytes, size, offset)
                                         : read(in->descriptor, bytes, size);
        if (got >= 0) {
            return (size_t)got;
        }
        if (errno != EINTR && errno != EAGAIN) {
            cqt_fail(&in->failure, CQT_ERROR_IO, "cannot be read: %s", strerror(errno));
        }
    }
    return 0;
}

size_t input_peek(input *in, size_t size, const uint8_t **bytes) {
    size = FFMIN(size, sizeof in->ahead);
    if (in->ahead_count < size) {
        memmove(in->ahead, in->ahead + in->ahead_first, in->ahead_count);
        in->ahead_first = 0;
    }
    for (size_t got = 1; got > 0 && in->ahead_count < size; in->ahead_count += got) {
        got =
            fetch(in, in->ahead + in->ahead_count, FFMAX(size, READ_AHEAD_BYTES) - in->ahead_count);
    }
    *bytes = in->ahead + in->ahead_first;
    return FFMIN(size, in->ahead_count);
}

size_t input_peek_present(input *in, const uint8_t **bytes) {
    input_peek(in, 1, bytes);
    return in->ahead_count;
}

static void advance(input *in, size_t size) {
    in->ahead_first += size;
    in->ahead_count -= size;
    in->position += (int64_t)size;
}

size_t input_read(input *in, uint8_t *bytes, size_t size) {
    if (in->ahead_count > 0) {
        size = FFMIN(size, in->ahead_count);
        memcpy(bytes, in->ahead + in->ahead_first, size);
        advance(in, size);
    } else {
        size = fetch(in, bytes, size);
        in->position += (int64_t)size;
    }
    return size;
}

void input_skip(input *in, int64_t size) {
    const uint8_t *bytes;
    for (size_t got = 1; got > 0 && size > 0; size -= (int64_t)got) {
        got = input_peek(in, (size_t)FFMIN(size, READ_AHEAD_BYTES), &bytes);
        advance(in, got);
    }
}

int64_t input_position(const input *in) {
    return in->position;
}

bool input_seekable(const input *in) {
    return in->seekable;
}

int64_t input_size(const input *in) {
    return in->size;
}

void input_seek(input *in, int64_t position) {
    in->position = position;
    in->ahead_count = 0;
}

void input_hide_end(input *in, int64_t size) {
    in->size -= size;
    in->end_hidden = true;
}

void input_make_seekable(input *in) {
    spool copy;
    if (!spool_open(&copy, &in->failure)) {
        return;
    }
    const uint8_t *bytes;
    size_t size;
    while ((size = input_peek(in, READ_AHEAD_BYTES, &bytes)) > 0 &&
           spool_write(&copy, in->position, bytes, size, &in->failure)) {
        advance(in, size);
    }
    close(in->descriptor);
    in->descriptor = copy.descriptor;
    in->seekable = true;
    in->size = in->position;
    input_seek(in, 0);
}

void input_interrupt(input *in) {
    in->interrupted = true;
}

bool input_check(const input *in, cqt_error *error) {
    if (in->interrupted || signals_stop_requested()) {
        return cqt_fail(error, CQT_ERROR_IO, "interrupted");
    }
    return in->failure.code == CQT_OK ||
           cqt_fail(error, in->failure.code, "%s", in->failure.message);
}

static bool read_rest(input *in, size_t max_megabytes, char **bytes, cqt_error *error) {
    const int64_t limit = (int64_t)max_megabytes * 1000000;
    for (int64_t capacity = 0; in->position == capacity;) {
        if (FFMAX(in->size, in->position) > limit) {
            return cqt_fail(error, CQT_ERROR_RANGE, "is larger than %zu MB, which is the limit",
                            max_megabytes);
        }
        capacity = FFMIN(FFMAX(in->size, 2 * capacity + READ_AHEAD_BYTES), limit) + 1;
        char *larger = realloc(*bytes, (size_t)capacity);
        if (!larger) {
            return cqt_out_of_memory(error);
        }
        *bytes = larger;
        while (in->position < capacity && input_read(in, (uint8_t *)larger + in->position,
                                                     (size_t)(capacity - in->position)) > 0) {
        }
    }
    return input_check(in, error);
}

char *input_read_all(const char *path, size_t max_megabytes, size_t *size, cqt_error *error) {
    char *bytes = NULL;
    input *in = input_open(path, error);
    if (in && read_rest(in, max_megabytes, &bytes, error)) {
        *size = (size_t)in->position;
    } else {
        free(bytes);
        bytes = NULL;
    }
    input_close(in);
    return bytes;
}
