#include "app/project/take_file.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

/** Of a take that keeps only its newest audio, a file starts with at most this much. */
static const double MOST_KEPT_BYTES = 2e9;

/** It is begun afresh once it has grown by this share, and at least this long. */
static const double GROWTH = 0.5, LEAST_GROWTH_SECONDS = 5;

static int64_t samples_to_keep(const take_file *file, const take_folder *folder) {
    const audio_format format = take_format(file->sound->audio);
    const bool endless = folder->keep_seconds > 0 && take_is_limited(file->sound->audio);
    return endless ? llround(fmin(folder->keep_seconds * format.sample_rate,
                                  MOST_KEPT_BYTES / format.channels / sizeof(float)))
                   : INT64_MAX / 4;
}

static bool begin(take_file *file, const take_folder *folder, const char *role, cqt_error *error) {
    struct stat status;
    if (lstat(folder->folder.text, &status) == 0 && S_ISLNK(status.st_mode)) {
        return cqt_fail(error, CQT_ERROR_IO, "will not write takes through the link %s",
                        folder->folder.text);
    }
    /* The role may have come from a project file, so it is no part of a path. */
    const char *name = strcmp(role, ROLE_SINGING) == 0 ? "singing" : "take";
    output *out = folder_make(folder->folder.text, folder->owner_only, error)
                      ? output_open(path_of("%s/%s.wav", folder->folder.text, name).text,
                                    OUTPUT_FRESH_NAME, error)
                      : NULL;
    if (!out) {
        return false;
    }
    if (folder->owner_only) {
        output_make_private(out);
    }
    const sample_range stored = take_stored(file->sound->audio);
    const int64_t newest = stored.end - samples_to_keep(file, folder);
    file->successor_first = newest > stored.first ? newest : stored.first;
    file->successor_goal = stored.end;
    file->successor = recorder_follow(file->sound->audio, file->successor_first, out, error);
    return file->successor != NULL;
}

static void switch_to_successor(take_file *file) {
    recorder_destroy(file->writing);
    file->outdated = file->path;
    file->writing = file->successor;
    file->successor = NULL;
    file->path = recorder_path(file->writing);
    file->first_sample = file->successor_first;
}

static bool has_caught_up(const take_file *file) {
    const int64_t written = recorder_written(file->successor);
    return written > file->successor_first && written >= file->successor_goal;
}

static bool complete(take_file *file, cqt_error *error) {
    const bool finished = recorder_finish(file->writing, error);
    file->path = recorder_path(file->writing);
    recorder_destroy(file->writing);
    file->writing = NULL;
    return finished && file_stamp_read(file->path.text, &file->identity.stamp, error);
}

static bool is_due(const take_file *file, const take_folder *folder) {
    const take_extent extent = take_measure(file->sound->audio);
    if (!file->path.text[0]) {
        return extent.kept.end > 0;
    }
    const double kept = (double)samples_to_keep(file, folder);
    const double growth =
        fmax(GROWTH * kept, LEAST_GROWTH_SECONDS * take_format(file->sound->audio).sample_rate);
    return extent.growing && !file->outdated.text[0] &&
           (double)(extent.kept.end - file->first_sample) > kept + growth;
}

static bool advance(take_file *file, const take_folder *folder, const char *role, bool *changed,
                    cqt_error *error) {
    if (file->successor) {
        const bool ended = recorder_done(file->successor);
        if (!has_caught_up(file)) {
            return !ended || recorder_finish(file->successor, error);
        }
        switch_to_successor(file);
        *changed = true;
    }
    if (file->writing && recorder_done(file->writing)) {
        *changed = true;
        return complete(file, error);
    }
    return !is_due(file, folder) || begin(file, folder, role, error);
}

bool take_file_poll(take_file *file, const take_folder *folder, const char *role, bool *changed,
                    cqt_error *error) {
    if (file->failed) {
        return true;
    }
    file->failed = !advance(file, folder, role, changed, error);
    return !file->failed;
}

bool take_file_is_current(const take_file *file) {
    return !file->failed && (file->path.text[0] || take_measure(file->sound->audio).kept.end == 0);
}

bool take_file_finish(take_file *file, cqt_error *error) {
    if (file->successor && !file->failed) {
        file->failed = !recorder_finish(file->successor, error);
        if (file->failed) {
            return false;
        }
        switch_to_successor(file);
    }
    const bool finished = !file->writing || complete(file, error);
    file->failed |= !finished;
    return finished;
}

void take_file_release(take_file *file) {
    recorder_destroy(file->successor);
    recorder_destroy(file->writing);
    track_audio_destroy(file->sound);
}
