#include "app/project/store.h"

#include "app/platform/report.h"
#include "app/project/take_file.h"
#include "app/project/unsaved.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** A view that keeps moving, as in playback, is written at the second of these intervals. */
static const double STILL_SECONDS = 0.3, MOVING_SECONDS = 10;
static const double RETRY_SECONDS = 2;

/** One writing of the project file. While its job runs, only that touches it. */
typedef struct {
    project_copy *copy;
    file_path path;
    file_lock lock;
    bool owner_only;
} file_writing;

struct project_store {
    project *work;
    bool named, active;
    file_path path; /**< Empty while unnamed work has no folder. */
    take_file *takes;
    size_t take_count;

    size_t hash_count; /**< How many files have been read through. */
    uint64_t copied_revision;
    bool changed; /**< In some way that the project's revision does not show. */
    double first_touch_seconds, last_touch_seconds; /**< INFINITY if there is none to write. */
    double retry_seconds;
    bool written, failing;

    background_job *task;
    file_writing writing;
};

project_store *store_create_unnamed(project *work, cqt_error *error) {
    project_store *store = calloc(1, sizeof *store);
    if (!store) {
        cqt_out_of_memory(error);
        return NULL;
    }
    store->work = work;
    store->changed = true;
    store->first_touch_seconds = store->last_touch_seconds = INFINITY;
    return store;
}

/** A link to a project stands for the project, so its takes lie beside the real file. */
static file_path real_path(const char *path) {
    file_path real;
    return realpath(path, real.text) ? real : path_absolute(path);
}

static bool claim(project_store *store, const char *path, cqt_error *error) {
    const file_path real = real_path(path);
    output *trial = output_open(real.text, OUTPUT_REPLACE, error);
    const bool writable = trial && (output_seekable(trial) ||
                                    cqt_fail(error, CQT_ERROR_IO, "%s is not a file", path));
    output_close(trial);
    if (!writable) {
        return false;
    }
    if (access(real.text, F_OK) == 0 && !file_lock_take(real.text, &store->writing.lock)) {
        return cqt_fail(error, CQT_ERROR_IO, "%s is open in another window", path);
    }
    store->path = real;
    store->named = !unsaved_contains(real.text);
    store->active = true;
    return true;
}

project_store *store_create(project *work, const char *path, cqt_error *error) {
    project_store *store = store_create_unnamed(work, error);
    if (store && !claim(store, path, error)) {
        store_destroy(store, false);
        return NULL;
    }
    return store;
}

project_store *store_open(const char *path, project **work, bool *copied, cqt_error *error) {
    file_stamp stamp;
    project_store *store =
        file_stamp_read(path, &stamp, error) ? store_create_unnamed(NULL, error) : NULL;
    if (!store) {
        return NULL;
    }
    *copied = !claim(store, path, error); /* Before reading, so that what is read is the newest. */
    cqt_error failure;
    *work = store->work = project_read(path, &failure);
    if (!store->work) {
        *error = failure;
        store_destroy(store, false);
        return NULL;
    }
    store->copied_revision = store->work->revision;
    for (size_t i = 0; project_audio(*work, i); i++) {
        store->hash_count += project_audio(*work, i)->sound->identity.hash[0] != '\0';
    }
    store->changed = *copied;
    store->written = !*copied;
    return store;
}

void store_destroy(project_store *store, bool discard) {
    if (!store) {
        return;
    }
    job_destroy(store->task);
    project_copy_destroy(store->writing.copy);
    for (size_t i = 0; i < store->take_count; i++) {
        take_file_release(&store->takes[i]);
    }
    if (discard && !store->named && store->path.text[0]) {
        unsaved_remove(store->path.text);
    }
    file_lock_release(&store->writing.lock);
    free(store->takes);
    free(store);
}

const char *store_path(const project_store *store) {
    return store->named ? store->path.text : NULL;
}

bool store_is_active(const project_store *store) {
    return store->active;
}

void store_touch(project_store *store, double clock_seconds) {
    store->first_touch_seconds = fmin(store->first_touch_seconds, clock_seconds);
    store->last_touch_seconds = clock_seconds;
}

static take_file *find_take(const project_store *store, const track_audio *sound) {
    for (size_t i = 0; i < store->take_count; i++) {
        if (store->takes[i].sound == sound) {
            return &store->takes[i];
        }
    }
    return NULL;
}

/** A take from other unnamed work is copied, as that work's folder is about to go. */
static bool must_write(const project_store *store, const track_audio *sound) {
    const char *path = sound->path.text;
    return sound->needs_keeping || (sound->state != AUDIO_MISSING && unsaved_contains(path) &&
                                    !path_is_within(path, path_folder(store->path.text).text));
}

static bool keep_take(project_store *store, const project_track *track, cqt_error *error) {
    take_file *file = find_take(store, track->sound);
    if (!file) {
        take_file *takes = reallocarray(store->takes, store->take_count + 1, sizeof *takes);
        if (!takes) {
            return cqt_out_of_memory(error);
        }
        store->takes = takes;
        file = &takes[store->take_count++];
        *file = (take_file){.sound = track_audio_retain(track->sound)};
    }
    const take_folder folder = {path_of("%s/%s.takes", path_folder(store->path.text).text,
                                        path_stem(store->path.text).text),
                                !store->named,
                                store->named ? 0 : store->work->settings.history_seconds};
    return take_file_poll(file, &folder, track->role, &store->changed, error);
}

static bool keep_audio(project_store *store, cqt_error *error) {
    bool kept = true;
    size_t hashes = 0;
    for (size_t i = 0; i < store->work->track_count; i++) {
        const project_track *track = &store->work->tracks[i];
        if (track->sound) {
            track_audio_poll(track->sound, true);
            hashes += track->sound->identity.hash[0] != '\0';
            kept &= !track->sound->audio || !must_write(store, track->sound) ||
                    keep_take(store, track, error);
        }
    }
    store->changed |= hashes > store->hash_count;
    store->hash_count = hashes;
    return kept;
}

static stored_audio locate(const project_store *store, const track_audio *sound) {
    const take_file *file = find_take(store, sound);
    if (file) {
        return (stored_audio){
            file->path.text[0] ? file->path.text : NULL, .identity = file->identity,
            .start_seconds = (double)file->first_sample / take_format(sound->audio).sample_rate};
    }
    return (stored_audio){sound->path.text[0] ? sound->path.text : NULL, sound->decoding,
                          sound->identity, 0};
}

static bool write_file(background_job *self, void *context, cqt_error *error) {
    (void)self;
    file_writing *writing = context;
    const bool ours = file_lock_is_intact(&writing->lock, writing->path.text);
    output *out = output_open(writing->path.text, ours ? OUTPUT_REPLACE : OUTPUT_FRESH_NAME, error);
    if (out && writing->owner_only) {
        output_make_private(out);
    }
    file_lock lock = {0};
    const bool written = out && project_copy_write(writing->copy, out, error) &&
                         output_lock(out, &lock, error) && output_commit(out, error);
    file_lock_release(written ? &writing->lock : &lock);
    if (written) {
        writing->lock = lock;
        writing->path = path_of("%s", output_path(out));
    }
    output_close(out);
    return written;
}

static bool start_writing(project_store *store, cqt_error *error) {
    const project *work = store->work;
    stored_audio *audio = calloc(work->track_count + 1, sizeof *audio);
    if (!audio) {
        return cqt_out_of_memory(error);
    }
    for (size_t i = 0; i < work->track_count; i++) {
        audio[i] = work->tracks[i].sound ? locate(store, work->tracks[i].sound) : (stored_audio){0};
    }
    file_writing *writing = &store->writing;
    project_copy_destroy(writing->copy);
    writing->copy = project_copy_create(work, audio, path_folder(store->path.text).text, error);
    free(audio);
    writing->path = store->path;
    writing->owner_only = !store->named;
    store->copied_revision = work->revision;
    store->changed = false;
    store->first_touch_seconds = store->last_touch_seconds = INFINITY;
    return writing->copy && (store->task = job_start(write_file, writing, error));
}

static bool finish_writing(project_store *store, cqt_error *error) {
    const bool written = job_wait(store->task, error);
    job_destroy(store->task);
    project_copy_destroy(store->writing.copy);
    store->task = NULL;
    store->writing.copy = NULL;
    store->written |= written;
    if (written && strcmp(store->path.text, store->writing.path.text) != 0) {
        report_warning("another program has changed %s, so this work is now in %s",
                       store->path.text, store->writing.path.text);
        store->path = store->writing.path;
    }
    /* With no change since the copy was made, the file names none of the outdated takes. */
    for (size_t i = 0; written && !store->changed && i < store->take_count; i++) {
        if (store->takes[i].outdated.text[0]) {
            unlink(store->takes[i].outdated.text);
            store->takes[i].outdated.text[0] = '\0';
        }
    }
    return written;
}

static bool has_edits(const project_store *store) {
    return store->changed || store->copied_revision != store->work->revision;
}

/** Fails only for the first of a run of failures. */
static bool note_writing(project_store *store, bool worked, double clock_seconds) {
    const bool was_failing = store->failing;
    store->failing = !worked;
    if (!worked) {
        store->changed = true;
        store->retry_seconds = clock_seconds + RETRY_SECONDS;
    }
    return worked || was_failing;
}

bool store_poll(project_store *store, double clock_seconds, cqt_error *error) {
    store->active = true;
    if (!store->path.text[0] &&
        (clock_seconds < store->retry_seconds || !unsaved_create(&store->path, error))) {
        return clock_seconds < store->retry_seconds || note_writing(store, false, clock_seconds);
    }
    if (store->task && job_is_done(store->task) &&
        !note_writing(store, finish_writing(store, error), clock_seconds)) {
        return false;
    }
    if (!keep_audio(store, error)) {
        return false;
    }
    const bool due = has_edits(store) ||
                     clock_seconds >= store->last_touch_seconds + STILL_SECONDS ||
                     clock_seconds >= store->first_touch_seconds + MOVING_SECONDS;
    return store->task || !due || clock_seconds < store->retry_seconds ||
           start_writing(store, error) || note_writing(store, false, clock_seconds);
}

static bool has_every_take(const project_store *store) {
    for (size_t i = 0; i < store->work->track_count; i++) {
        const track_audio *sound = store->work->tracks[i].sound;
        const take_file *file = sound ? find_take(store, sound) : NULL;
        if (sound && must_write(store, sound) &&
            !(file && take_file_is_current(file) &&
              (file->sound->needs_keeping || !file->writing))) {
            return false;
        }
    }
    return true;
}

bool store_is_safe(const project_store *store) {
    return store->written && !store->failing && !has_edits(store) && !store->task &&
           has_every_take(store);
}

bool store_finish(project_store *store, cqt_error *error) {
    if (store->task && !finish_writing(store, NULL)) {
        store->changed = true;
    }
    if (!store->path.text[0] && !unsaved_create(&store->path, error)) {
        return false;
    }
    for (size_t i = 0; i < store->work->track_count; i++) {
        track_audio *sound = store->work->tracks[i].sound;
        if (sound && sound->path.text[0] && must_write(store, sound) &&
            track_audio_wait(sound, false, NULL) && sound->load) {
            loader_wait(sound->load, NULL);
        }
    }
    bool kept = keep_audio(store, error);
    for (size_t i = 0; i < store->take_count; i++) {
        store->changed |= store->takes[i].writing || store->takes[i].successor;
        kept &= take_file_finish(&store->takes[i], error);
    }
    const bool due = has_edits(store) || isfinite(store->last_touch_seconds);
    store->failing = due && !(start_writing(store, error) && finish_writing(store, error));
    return !store->failing && kept &&
           (has_every_take(store) ||
            cqt_fail(error, CQT_ERROR_IO, "not all of the sound could be kept beside %s",
                     store->path.text));
}

const char *store_take_path(const project_store *store, const track_audio *sound) {
    const take_file *file = store->named ? find_take(store, sound) : NULL;
    return file && file->path.text[0] && file->first_sample == 0 && !file->failed ? file->path.text
                                                                                  : NULL;
}

double store_take_start_seconds(const project_store *store, const track_audio *sound) {
    return locate(store, sound).start_seconds;
}

const char *store_file(const project_store *store) {
    return store->path.text;
}

void store_hurry(project_store *store) {
    store->changed |= isfinite(store->last_touch_seconds);
}

bool store_has_failed(const project_store *store) {
    bool failed = store->failing;
    for (size_t i = 0; i < store->take_count; i++) {
        failed |= store->takes[i].failed;
    }
    return failed;
}
