/** A file is the driver's binary and then its hash, as drivers may crash on a damaged one. */
#include "compute/opencl/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 64 << 20 };

static bool name_file(uint64_t key, const char *suffix, char path[static PATH_MAX]) {
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    const bool own = cache && cache[0] == '/';
    return (own || (home && home[0] == '/')) &&
           snprintf(path, PATH_MAX, "%s%s/tonefall/kernels-%016" PRIx64 ".bin%s",
                    own ? cache : home, own ? "" : "/.cache", key, suffix) < PATH_MAX;
}

unsigned char *cache_load(uint64_t key, size_t *size) {
    char path[PATH_MAX];
    const int file = name_file(key, "", path) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0) {
        return NULL;
    }
    struct stat facts;
    uint64_t hash = 0;
    unsigned char *bytes = NULL;
    if (fstat(file, &facts) == 0 && facts.st_uid == geteuid() &&
        facts.st_size > (off_t)sizeof hash && facts.st_size <= MAX_FILE_BYTES) {
        *size = (size_t)facts.st_size - sizeof hash;
        bytes = malloc(*size);
    }
    if (bytes &&
        (read(file, bytes, *size) != (ssize_t)*size ||
         read(file, &hash, sizeof hash) != sizeof hash || hash != hash_bytes(key, bytes, *size))) {
        free(bytes);
        bytes = NULL;
    }
    close(file);
    return bytes;
}

void cache_store(uint64_t key, const unsigned char *bytes, size_t size) {
    char path[PATH_MAX], draft[PATH_MAX];
    if (!name_file(key, "", path) || !name_file(key, ".XXXXXX", draft)) {
        return;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) {
        return;
    }
    const uint64_t hash = hash_bytes(key, bytes, size);
    const bool written =
        write(file, bytes, size) == (ssize_t)size && write(file, &hash, sizeof hash) == sizeof hash;
    if (close(file) != 0 || !written || rename(draft, path) != 0) {
        unlink(draft);
    }
}
