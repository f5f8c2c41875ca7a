/* Preloaded, it makes the folder $FAULT a full disk for as long as the file $FAULT_FILE exists. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_full(int descriptor) {
    const char *folder = getenv("FAULT"), *sign = getenv("FAULT_FILE");
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const bool full = folder && sign && access(sign, F_OK) == 0 &&
                      readlink(link, path, sizeof path - 1) > 0 &&
                      strncmp(path, folder, strlen(folder)) == 0;
    errno = full ? ENOSPC : 0;
    return full;
}

ssize_t write(int fd, const void *buf, size_t n) {
    ssize_t (*real)(int, const void *, size_t);
    *(void **)&real = dlsym(RTLD_NEXT, "write");
    return is_full(fd) ? -1 : real(fd, buf, n);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    ssize_t (*real)(int, const void *, size_t, off_t);
    *(void **)&real = dlsym(RTLD_NEXT, "pwrite");
    return is_full(fd) ? -1 : real(fd, buf, n, offset);
}
