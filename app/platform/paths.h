/** Names of files, and where the user's are, by the XDG Base Directory Specification. */
#pragma once

#include "app/platform/text.h"

#include <limits.h>

/** A path that can be returned by value. Empty is none, and so is one that would not fit. */
typedef struct {
    char text[PATH_MAX];
} file_path;

file_path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** From the root, with the links of its folder followed. The file need not exist. */
file_path path_absolute(const char *path);

/** The way from `folder` to `path`, both of which are absolute. */
file_path path_relative(const char *path, const char *folder);

file_path path_folder(const char *path);

/** What follows the last slash. */
const char *path_name(const char *path);

/** That without its ending, and short enough to leave room for a longer name. */
short_string path_stem(const char *path);

/** Whether `path` lies somewhere below `folder`, by their names alone. */
bool path_is_within(const char *path, const char *folder);

/** The user's config.ini, to be freed, or NULL if there is none. */
char *paths_user_config(void);

/** Something in the folder where the window keeps what it remembers. It need not exist. */
file_path paths_user_state(const char *name);
