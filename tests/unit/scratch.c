#include "tests/unit/scratch.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int scratch_enter(void **state) {
    char *folder = *state = strdup("/tmp/tonefall-test-XXXXXX");
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    const int result = chdir("/") || nftw(*state, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

size_t scratch_count(void) {
    glob_t names;
    glob("*", GLOB_PERIOD, NULL, &names);
    const size_t count = names.gl_pathc - 2; /* "." and ".." */
    globfree(&names);
    return count;
}
