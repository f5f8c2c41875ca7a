#include "app/project/unsaved.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static const char PROJECT_NAME[] = "work.tonefall";

/** A folder with no project in it may be one that another window has only just made. */
enum { NEW_FOLDER_SECONDS = 60, SECONDS_PER_DAY = 24 * 60 * 60 };

static file_path root(void) {
    return paths_user_state("unsaved");
}

bool unsaved_create(file_path *project_path, cqt_error *error) {
    if (!root().text[0]) {
        return cqt_fail(error, CQT_ERROR_IO, "neither XDG_STATE_HOME nor HOME is set");
    }
    if (!folder_make(root().text, true, error)) {
        return false;
    }
    /* Names then sort by age. */
    file_path folder = path_of("%s/%012lld-XXXXXX", root().text, (long long)time(NULL));
    if (!mkdtemp(folder.text)) {
        return cqt_fail(error, CQT_ERROR_IO, "cannot write into %s: %s", root().text,
                        strerror(errno));
    }
    *project_path = path_of("%s/%s", folder.text, PROJECT_NAME);
    return true;
}

bool unsaved_contains(const char *path) {
    return path_is_within(path, root().text);
}

void unsaved_remove(const char *project_path) {
    const file_path folder = path_folder(project_path);
    if (strcmp(path_folder(folder.text).text, root().text) == 0) {
        folder_remove(folder.text);
        remove(root().text); /* If it is empty. */
    }
}

void unsaved_decline(const char *project_path) {
    file_lock lock;
    if (file_lock_take(project_path, &lock)) {
        unsaved_remove(project_path);
        file_lock_release(&lock);
    }
}

typedef struct {
    unsaved_work newest;
    int count;
    int64_t bytes;
} survey;

static void inspect(survey *seen, const char *folder) {
    const file_path path = path_of("%s/%s", folder, PROJECT_NAME);
    struct stat status;
    file_lock lock;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
        return;
    }
    if (lstat(path.text, &status) != 0) {
        if (lstat(folder, &status) == 0 && time(NULL) - status.st_mtime > NEW_FOLDER_SECONDS) {
            folder_remove(folder);
        }
    } else if (file_lock_take(path.text, &lock)) {
        const int64_t bytes = folder_bytes(folder);
        const bool crowded =
            seen->count == UNSAVED_MAX_PROJECTS ||
            (seen->count > 0 && seen->bytes + bytes > UNSAVED_MAX_GIGABYTES * INT64_C(1000000000));
        if (crowded || time(NULL) - status.st_mtime > (time_t)UNSAVED_MAX_DAYS * SECONDS_PER_DAY) {
            folder_remove(folder);
        } else {
            seen->newest =
                seen->count++ == 0 ? (unsaved_work){path, status.st_mtime} : seen->newest;
            seen->bytes += bytes;
        }
        file_lock_release(&lock);
    }
}

unsaved_work unsaved_find(void) {
    const file_path folder = root();
    struct dirent **entries = NULL;
    survey seen = {0};
    for (int i = scandir(folder.text, &entries, NULL, alphasort) - 1; i >= 0; i--) {
        if (entries[i]->d_name[0] != '.') {
            inspect(&seen, path_of("%s/%s", folder.text, entries[i]->d_name).text);
        }
        free(entries[i]);
    }
    free(entries);
    return seen.newest;
}
