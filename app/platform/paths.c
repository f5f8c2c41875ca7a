#include "app/platform/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEM_BYTES = 200 };

file_path path_of(const char *format, ...) {
    file_path made;
    va_list values;
    va_start(values, format);
    if (vsnprintf(made.text, sizeof made.text, format, values) >= (int)sizeof made.text) {
        made.text[0] = '\0';
    }
    va_end(values);
    return made;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

file_path path_folder(const char *path) {
    const int length = (int)(path_name(path) - path);
    return length == 0 ? path_of(".") : path_of("%.*s", length > 1 ? length - 1 : 1, path);
}

short_string path_stem(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    const size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    short_string stem;
    text_copy(stem.text, name, (length < STEM_BYTES ? length : STEM_BYTES) + 1);
    return stem;
}

file_path path_absolute(const char *path) {
    file_path folder;
    if (realpath(path_folder(path).text, folder.text)) {
        return path_of("%s/%s", folder.text[1] ? folder.text : "", path_name(path));
    }
    return path[0] != '/' && getcwd(folder.text, sizeof folder.text)
               ? path_of("%s/%s", folder.text, path)
               : path_of("%s", path);
}

bool path_is_within(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return length > 0 && strncmp(path, folder, length) == 0 && (length == 1 || path[length] == '/');
}

file_path path_relative(const char *path, const char *folder) {
    file_path shared = path_of("%s", folder), up = {""};
    while (shared.text[1] && !path_is_within(path, shared.text)) {
        shared = path_folder(shared.text);
        up = path_of("%s../", up.text);
    }
    return path_of("%s%s", up.text, path + strlen(shared.text) + (shared.text[1] != '\0'));
}

static file_path user_path(const char *variable, const char *below_home, const char *name) {
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder) {
        return path_of("%s/tonefall/%s", folder, name);
    }
    return home ? path_of("%s/%s/tonefall/%s", home, below_home, name) : (file_path){""};
}

char *paths_user_config(void) {
    const file_path path = user_path("XDG_CONFIG_HOME", ".config", "config.ini");
    return access(path.text, F_OK) == 0 ? strdup(path.text) : NULL;
}

file_path paths_user_state(const char *name) {
    const file_path path = user_path("XDG_STATE_HOME", ".local/state", name);
    return path.text[0] ? path_absolute(path.text) : path;
}
