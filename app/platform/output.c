#include "app/platform/output.h"

#include "app/platform/report.h"
#include "app/platform/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, MAX_LINKS = 40, MAX_FRESH_NAMES = 100000 };

struct output {
    char path[PATH_MAX];
    char target[PATH_MAX];    /**< `path` with its symbolic links followed. */
    char temporary[PATH_MAX]; /**< The unfinished file's name, while it has one. */
    char old[PATH_MAX];       /**< Where OUTPUT_KEEP_OLD has put the file that it replaced. */
    output_mode mode;
    int descriptor;
    bool in_place, named, restored;
    int failure; /**< The first errno. */
    size_t buffered;
    char buffer[BUFFER_BYTES];
};

static bool is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

/** Notes errno unless `worked`, and returns whether all is still well. */
static bool check(output *out, bool worked, cqt_error *error) {
    if (!worked && out->failure == 0) {
        out->failure = errno;
    }
    return out->failure == 0 || cqt_fail(error, CQT_ERROR_IO, "cannot write %s: %s",
                                         is_standard(out->path) ? "to standard output" : out->path,
                                         strerror(out->failure));
}

bool output_check(output *out, cqt_error *error) {
    return check(out, true, error);
}

/** Formats a path, failing as the system would if it is too long. */
__attribute__((format(printf, 2, 3))) static bool make_path(char path[PATH_MAX], const char *format,
                                                            ...) {
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(path, PATH_MAX, format, values);
    va_end(values);
    errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

/** How much of `path` is its folder, with the last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/** A link is written through, as a shell's redirection would, even one that dangles. */
static bool follow_links(char path[PATH_MAX]) {
    char link[PATH_MAX], next[PATH_MAX];
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        const ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        link[length] = '\0';
        const int kept = link[0] == '/' ? 0 : folder_length(path);
        if (!make_path(next, "%.*s%s", kept, path, link)) {
            return false;
        }
        memcpy(path, next, sizeof next);
    }
    errno = ELOOP;
    return false;
}

/** A hidden name beside the target, which no other process or machine will pick. */
static bool make_temporary_name(const output *out, char name[PATH_MAX]) {
    unsigned long long token;
    return getrandom(&token, sizeof token, 0) == sizeof token &&
           make_path(name, "%.*s.tonefall-%016llx", folder_length(out->target), out->target, token);
}

static bool open_unfinished(output *out) {
    char name[PATH_MAX];
    if (!make_path(name, "%.*s.", folder_length(out->target), out->target)) {
        return false;
    }
    /* A file with no name is given one through /proc. Without that, or on a file system such as
     * NFS, it has a hidden name from the start, which only SIGKILL leaves behind. */
    if (access("/proc/self/fd", F_OK) == 0) {
        out->descriptor = open(name, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    }
    if (out->descriptor < 0 && make_temporary_name(out, name)) {
        out->descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
        if (out->descriptor >= 0) {
            memcpy(out->temporary, name, sizeof name);
        }
    }
    return out->descriptor >= 0;
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat other;
    return fstat(descriptor, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static bool attach(output *out) {
    if (out->mode == OUTPUT_FRESH_NAME) {
        return open_unfinished(out);
    }
    struct stat old;
    const bool exists = !is_standard(out->path) && stat(out->path, &old) == 0;
    if (is_standard(out->path) || (exists && is_open_as(&old, STDOUT_FILENO))) {
        out->in_place = true;
        out->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        return out->descriptor >= 0;
    }
    if (exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0)) {
        out->in_place = true;
        out->descriptor = open(out->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        return out->descriptor >= 0;
    }
    if ((exists && access(out->path, W_OK) != 0) || !follow_links(out->target) ||
        !open_unfinished(out)) {
        return false;
    }
    if (exists) {
        fchmod(out->descriptor, old.st_mode & ACCESSPERMS); /* FAT has none, which is no fault. */
    }
    return true;
}

output *output_open(const char *path, output_mode mode, cqt_error *error) {
    output *out = calloc(1, sizeof *out);
    if (!out) {
        cqt_out_of_memory(error);
        return NULL;
    }
    out->mode = mode;
    out->descriptor = -1;
    if (!check(out,
               make_path(out->path, "%s", path) && make_path(out->target, "%s", path) &&
                   attach(out),
               error)) {
        output_close(out);
        return NULL;
    }
    return out;
}

void output_close(output *out) {
    if (out && out->old[0] && out->failure != 0 &&
        renameat2(AT_FDCWD, out->old, AT_FDCWD, out->target, RENAME_EXCHANGE) == 0) {
        report_note("%s is as it was before; what could be written is in %s", out->path, out->old);
    }
    if (out && out->descriptor >= 0) {
        close(out->descriptor);
    }
    if (out && out->temporary[0]) {
        unlink(out->temporary);
    }
    free(out);
}

bool output_spares(const char *path, const char *input, cqt_error *error) {
    struct stat written, read;
    const bool same =
        (is_standard(path) ? fstat(STDOUT_FILENO, &written) : stat(path, &written)) == 0 &&
        (is_standard(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
        S_ISREG(read.st_mode) && written.st_dev == read.st_dev && written.st_ino == read.st_ino;
    return !same ||
           cqt_fail(error, CQT_ERROR_IO, "the output %s would replace the input %s", path, input);
}

/** Finds the folder that an output goes in, and returns its name there. */
static const char *locate(const char *path, char target[PATH_MAX], struct stat *folder) {
    char name[PATH_MAX];
    const bool found = make_path(target, "%s", path) && follow_links(target) &&
                       make_path(name, "%.*s.", folder_length(target), target) &&
                       stat(name, folder) == 0;
    return found ? target + folder_length(target) : NULL;
}

bool output_apart(const char *path, const char *other, cqt_error *error) {
    if (!path || !other) {
        return true;
    }
    char targets[2][PATH_MAX];
    struct stat folders[2];
    const char *names[] = {locate(path, targets[0], &folders[0]),
                           locate(other, targets[1], &folders[1])};
    const bool same = names[0] && names[1] && strcmp(names[0], names[1]) == 0 &&
                      folders[0].st_dev == folders[1].st_dev &&
                      folders[0].st_ino == folders[1].st_ino;
    return !same || strcmp(targets[0], "/dev/null") == 0 ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "%s is named for two outputs", path);
}

bool output_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

/** Waits for a pipe's reader, unless the program should stop and the reader has stalled. */
static bool wait_for_room(int descriptor) {
    enum { PATIENCE_MS = 200 };
    int ready;
    do {
        ready = poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, PATIENCE_MS);
    } while (ready < 0 || (ready == 0 && !signals_stop_requested()));
    errno = EINTR;
    return ready > 0;
}

static bool write_all(const output *out, const char *bytes, size_t size) {
    while (size > 0) {
        /* A pipe that polls ready takes this much without blocking. */
        const size_t offered = out->in_place && size > PIPE_BUF ? PIPE_BUF : size;
        if (out->in_place && !wait_for_room(out->descriptor)) {
            return false;
        }
        const ssize_t written = write(out->descriptor, bytes, offered);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno != EINTR && errno != EAGAIN) {
            return false;
        }
    }
    return true;
}

static bool flush(output *out, cqt_error *error) {
    const size_t size = out->buffered;
    out->buffered = 0;
    return check(out, out->failure == 0 && write_all(out, out->buffer, size), error);
}

bool output_write(output *out, const void *bytes, size_t size, cqt_error *error) {
    if (size > BUFFER_BYTES - out->buffered && !flush(out, error)) {
        return false;
    }
    if (size > BUFFER_BYTES) {
        return check(out, write_all(out, bytes, size), error);
    }
    if (size > 0) {
        memcpy(out->buffer + out->buffered, bytes, size);
        out->buffered += size;
    }
    return output_check(out, error);
}

bool output_printf(output *out, cqt_error *error, const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0) {
        return check(out, false, error);
    }
    const bool written = output_write(out, text, (size_t)length, error);
    free(text);
    return written;
}

double output_room_bytes(const output *out) {
    struct statvfs disk;
    const bool known = !out->in_place && fstatvfs(out->descriptor, &disk) == 0 && disk.f_blocks > 0;
    return known ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

bool output_is_terminal(const output *out) {
    return isatty(out->descriptor);
}

bool output_seekable(const output *out) {
    return !out->in_place;
}

bool output_seek(output *out, int64_t offset, cqt_error *error) {
    return flush(out, error) && check(out, lseek(out->descriptor, offset, SEEK_SET) >= 0, error);
}

int64_t output_read(output *out, int64_t offset, void *bytes, size_t size, cqt_error *error) {
    const ssize_t got = flush(out, error) ? pread(out->descriptor, bytes, size, offset) : -1;
    return check(out, got >= 0, error) ? got : -1;
}

/** Fails with EEXIST if `to` is taken. FAT has no links, and NFS no exclusive renaming; after a
 *  link, `from` is left for the caller to replace or remove. */
static bool move_without_replacing(const char *from, const char *to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno != EEXIST && link(from, to) == 0);
}

/** Gives the unfinished file a name, failing with EEXIST if that is taken. */
static bool claim_name(output *out, const char *name) {
    if (!out->temporary[0]) {
        char self[PATH_MAX];
        return make_path(self, "/proc/self/fd/%d", out->descriptor) &&
               linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    }
    return move_without_replacing(out->temporary, name);
}

/** After a name was found taken: the target's name with this number before its ending. */
static bool number_name(const output *out, int number, char name[PATH_MAX]) {
    const char *dot = strrchr(out->target + folder_length(out->target), '.');
    const int stem = (int)(dot ? (size_t)(dot - out->target) : strlen(out->target));
    return errno == EEXIST && number <= MAX_FRESH_NAMES &&
           make_path(name, "%.*s-%d%s", stem, out->target, number, out->target + stem);
}

static bool take_fresh_name(output *out) {
    for (int number = 2; !claim_name(out, out->path); number++) {
        if (!number_name(out, number, out->path)) {
            return false;
        }
    }
    return true;
}

static bool set_old_aside(output *out) {
    struct stat old;
    if (stat(out->target, &old) != 0 || old.st_size == 0) {
        return true;
    }
    char name[PATH_MAX];
    errno = EEXIST;
    for (int number = 2; number_name(out, number, name); number++) {
        if (move_without_replacing(out->target, name)) {
            memcpy(out->old, name, sizeof name);
            report_note("the earlier %s is kept as %s", out->path, name);
            return true;
        }
    }
    return false;
}

static bool take_name(output *out) {
    if (out->mode == OUTPUT_KEEP_OLD && !set_old_aside(out)) {
        return false;
    }
    if (!out->temporary[0]) {
        if (claim_name(out, out->target)) {
            return true;
        }
        char name[PATH_MAX];
        if (errno != EEXIST || !make_temporary_name(out, name) || !claim_name(out, name)) {
            return false;
        }
        memcpy(out->temporary, name, sizeof name);
    }
    return rename(out->temporary, out->target) == 0;
}

void output_make_private(output *out) {
    fchmod(out->descriptor, S_IRUSR | S_IWUSR);
}

bool output_lock(output *out, file_lock *lock, cqt_error *error) {
    if (flush(out, error)) {
        *lock = file_lock_adopt(fcntl(out->descriptor, F_DUPFD_CLOEXEC, 0));
    }
    return check(out, lock->held, error);
}

/** A deleted file cannot be given a name again, but can still be read. So a copy takes its place,
 *  under a new name if something else now has the old one. */
static bool restore_if_deleted(output *out) {
    struct stat status;
    if (fstat(out->descriptor, &status) != 0 || status.st_nlink > 0) {
        return true;
    }
    report_warning("%s was deleted while it was being written; writing it again", out->path);
    const int deleted = out->descriptor;
    out->descriptor = -1;
    out->temporary[0] = out->old[0] = '\0';
    bool copied = open_unfinished(out);
    for (off_t at = 0; copied && at < status.st_size;) {
        copied = sendfile(out->descriptor, deleted, &at, (size_t)(status.st_size - at)) > 0;
    }
    copied = copied && lseek(out->descriptor, lseek(deleted, 0, SEEK_CUR), SEEK_SET) >= 0;
    const int cause = errno;
    fchmod(out->descriptor, status.st_mode & ACCESSPERMS);
    close(deleted);
    out->mode = OUTPUT_FRESH_NAME;
    out->named = false;
    out->restored = true;
    errno = cause;
    return copied;
}

bool output_was_restored(const output *out) {
    return out->restored;
}

bool output_commit(output *out, cqt_error *error) {
    if (!flush(out, error)) {
        return false;
    }
    if (out->in_place) {
        return true;
    }
    /* A network file system reports a full disk only when a descriptor is closed. */
    bool worked = (!out->named || restore_if_deleted(out)) && close(dup(out->descriptor)) == 0;
    if (worked && !out->named) {
        worked = out->named =
            out->mode == OUTPUT_FRESH_NAME ? take_fresh_name(out) : take_name(out);
    }
    return check(out, worked, error);
}

const char *output_path(const output *out) {
    return out->path;
}
