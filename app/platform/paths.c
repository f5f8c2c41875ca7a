#include "app/platform/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *paths_user_config(void) {
    const char *folder = getenv("XDG_CONFIG_HOME"), *below = "";
    if (!folder || !*folder) {
        folder = getenv("HOME");
        below = "/.config";
    }
    char *path;
    if (!folder || asprintf(&path, "%s%s/tonefall/config.ini", folder, below) < 0) {
        return NULL;
    }
    if (access(path, F_OK) != 0) {
        free(path);
        return NULL;
    }
    return path;
}
