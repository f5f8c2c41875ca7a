#include "app/project/project_file.h"

#include "app/project/settings_json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char FORMAT_NAME[] = "tonefall-project";

struct project_copy {
    json_t *root; /**< All but the events, which are slow to convert. */
    size_t list_count;
    struct {
        json_t *track;
        event_list *events;
    } lists[];
};

bool project_is_name(const char *path) {
    return output_has_extension(path, PROJECT_ENDING);
}

static json_t *audio_to_json(const stored_audio *audio, const char *folder) {
    const file_path relative = path_relative(audio->path, folder);
    const bool outside = strncmp(relative.text, "../", 3) == 0;
    return json_pack("{s:o,s:o*,s:i,s:i,s:I,s:I,s:s}", "path", json_of_bytes(relative.text),
                     "absolute_path", outside ? json_of_bytes(audio->path) : NULL, "track",
                     audio->decoding.track, "rate", audio->decoding.sample_rate, "bytes",
                     (json_int_t)audio->identity.stamp.bytes, "modified_ns",
                     (json_int_t)audio->identity.stamp.modified_ns, "hash", audio->identity.hash);
}

static bool copy_track(project_copy *copy, const project_track *track, const stored_audio *audio,
                       const char *folder) {
    json_t *object = json_pack("{s:s,s:s,s:b,s:b}", "role", track->role, "name", track->name.text,
                               "hidden", track->hidden, "muted", track->muted);
    if (json_array_append_new(json_object_get(copy->root, "tracks"), object) != 0) {
        return false;
    }
    if (track->events) {
        copy->lists[copy->list_count].track = object;
        copy->lists[copy->list_count++].events = event_list_retain(track->events);
        return true;
    }
    return json_object_set_new(object, "offset",
                               json_real(track->offset_seconds + audio->start_seconds)) == 0 &&
           json_object_set_new(object, "audio", audio_to_json(audio, folder)) == 0;
}

/** A Scala file in the project's folder is named from there, so that the two can move together. */
static json_t *placed_settings(const user_settings *settings, const char *folder) {
    json_t *object = settings_to_json(settings);
    if (path_is_within(settings->temperament, folder)) {
        const file_path relative = path_relative(settings->temperament, folder);
        json_object_set_new(object, setting_table[SETTING_TEMPERAMENT].name,
                            json_of_bytes(path_of("./%s", relative.text).text));
    }
    return object;
}

static void resolve_scale(json_t *settings, const char *folder) {
    const char *name = setting_table[SETTING_TEMPERAMENT].name;
    const char *text = json_string_value(json_object_get(settings, name));
    if (text && strncmp(text, "./", 2) == 0) {
        json_object_set_new(
            settings, name,
            json_of_bytes(path_of("%s/%s", folder, json_to_bytes(text + 2).text).text));
    }
}

project_copy *project_copy_create(const project *work, const stored_audio *audio,
                                  const char *folder, cqt_error *error) {
    project_copy *copy = calloc(1, sizeof *copy + work->track_count * sizeof *copy->lists);
    bool made = copy && (copy->root = json_pack("{s:s,s:i,s:o,s:o,s:[]}", "format", FORMAT_NAME,
                                                "version", PROJECT_FORMAT_VERSION, "settings",
                                                placed_settings(&work->settings, folder), "view",
                                                view_to_json(&work->view), "tracks"));
    for (size_t i = 0; made && i < work->track_count; i++) {
        made = (work->tracks[i].sound && !audio[i].path) ||
               copy_track(copy, &work->tracks[i], &audio[i], folder);
    }
    if (!made) {
        project_copy_destroy(copy);
        cqt_out_of_memory(error);
        return NULL;
    }
    return copy;
}

void project_copy_destroy(project_copy *copy) {
    if (copy) {
        for (size_t i = 0; i < copy->list_count; i++) {
            event_list_destroy(copy->lists[i].events);
        }
        json_decref(copy->root);
        free(copy);
    }
}

/** A row as short as its event allows. */
static json_t *event_to_json(const timed_event *event) {
    const char *shape = event->strength != 0 || event->confidence != 0 ? "[ffsffff]"
                        : event_has_pitch(event)                       ? "[ffsff]"
                                                                       : "[ffs]";
    return json_pack(shape, event->start_seconds, event->end_seconds, event->text, event->low_hz,
                     event->high_hz, (double)event->strength, (double)event->confidence);
}

static int write_bytes(const char *bytes, size_t size, void *out) {
    return output_write(out, bytes, size, NULL) ? 0 : -1;
}

bool project_copy_write(project_copy *copy, output *out, cqt_error *error) {
    for (size_t i = 0; i < copy->list_count; i++) {
        const event_span all = event_list_all(copy->lists[i].events);
        json_t *rows = json_array();
        bool made = json_object_set_new(copy->lists[i].track, "events", rows) == 0;
        for (size_t row = 0; made && row < all.count; row++) {
            made = json_array_append_new(rows, event_to_json(&all.events[row])) == 0;
        }
        if (!made) {
            return cqt_out_of_memory(error);
        }
    }
    const bool dumped = json_dump_callback(copy->root, write_bytes, out, JSON_INDENT(1)) == 0;
    return output_write(out, "\n", 1, error) && (dumped || cqt_out_of_memory(error));
}

static event_list *events_from_json(json_t *rows, cqt_error *error) {
    event_list *events = event_list_create(error);
    bool read = events != NULL;
    for (size_t i = 0; read && i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const char *shape = json_array_size(row) > 5   ? "[FFsFFFF!]"
                            : json_array_size(row) > 3 ? "[FFsFF]"
                                                       : "[FFs]";
        timed_event event = {0};
        double strength = 0, confidence = 0;
        json_error_t cause;
        read = (json_unpack_ex(row, &cause, 0, shape, &event.start_seconds, &event.end_seconds,
                               &event.text, &event.low_hz, &event.high_hz, &strength,
                               &confidence) == 0 ||
                cqt_fail(error, CQT_ERROR_IO, "%s", cause.text));
        event.strength = fabs(strength) < 1e9 ? (float)strength : NAN;
        event.confidence = fabs(confidence) < 1e9 ? (float)confidence : NAN;
        read = (read && event_list_add(events, event, error)) ||
               cqt_fail(error, CQT_ERROR_IO, "event %zu: %s", i + 1, error->message);
    }
    if (!read) {
        event_list_destroy(events);
        return NULL;
    }
    event_list_sort(events);
    return events;
}

static track_audio *audio_from_json(json_t *object, const char *folder, cqt_error *error) {
    const char *relative, *absolute = NULL, *hash = "";
    json_int_t track = 0, rate = 0, bytes = 0, modified_ns = 0;
    json_error_t cause;
    if (json_unpack_ex(object, &cause, 0, "{s:s,s?s,s?I,s?I,s?I,s?I,s?s}", "path", &relative,
                       "absolute_path", &absolute, "track", &track, "rate", &rate, "bytes", &bytes,
                       "modified_ns", &modified_ns, "hash", &hash) != 0) {
        cqt_fail(error, CQT_ERROR_IO, "%s", cause.text);
        return NULL;
    }
    if (!*relative || track < 0 || track > INT_MAX ||
        (rate != 0 && (rate < CQT_MIN_SAMPLE_RATE || rate > CQT_MAX_SAMPLE_RATE))) {
        cqt_fail(error, CQT_ERROR_IO, "its path, track or rate is out of range");
        return NULL;
    }
    file_path path = relative[0] == '/' ? json_to_bytes(relative)
                                        : path_of("%s/%s", folder, json_to_bytes(relative).text);
    /* A file outside the project's folder stays where it was when that folder is moved. */
    if (absolute && access(path.text, F_OK) != 0) {
        path = json_to_bytes(absolute);
    }
    file_identity identity = {.stamp = {bytes, modified_ns}};
    text_copy(identity.hash, hash, sizeof identity.hash);
    return track_audio_of_file(
        path.text, (decoder_options){.track = (unsigned)track, .sample_rate = (unsigned)rate},
        identity, error);
}

static bool read_track(project *work, json_t *object, const char *folder, cqt_error *error) {
    const char *role, *name = "";
    int hidden = 0, muted = 0;
    double offset_seconds = 0;
    json_t *audio = NULL, *rows = NULL;
    json_error_t cause;
    if (json_unpack_ex(object, &cause, 0, "{s:s,s?s,s?b,s?b,s?F,s?o,s?o}", "role", &role, "name",
                       &name, "hidden", &hidden, "muted", &muted, "offset", &offset_seconds,
                       "audio", &audio, "events", &rows) != 0) {
        return cqt_fail(error, CQT_ERROR_IO, "%s", cause.text);
    }
    if (audio ? rows != NULL : !json_is_array(rows) || project_find_role(work, role)) {
        return cqt_fail(error, CQT_ERROR_IO,
                        "it must have either audio, or events and a role of its own");
    }
    if (fabs(offset_seconds) > EVENT_MAX_SECONDS) {
        return cqt_fail(error, CQT_ERROR_IO, "its offset is out of range");
    }
    project_track track =
        track_of_audio(role, name, audio ? audio_from_json(audio, folder, error) : NULL);
    track.events = audio ? NULL : events_from_json(rows, error);
    track.hidden = hidden;
    track.muted = muted;
    track.offset_seconds = offset_seconds;
    const bool added = (track.sound || track.events) && project_add_track(work, track, error);
    track_audio_destroy(track.sound);
    event_list_destroy(track.events);
    return added;
}

static bool read_contents(project *work, json_t *root, const char *folder, cqt_error *error) {
    json_t *settings = json_object_get(root, "settings"), *tracks = json_object_get(root, "tracks");
    if (!json_is_object(settings) || !json_is_array(tracks)) {
        return cqt_fail(error, CQT_ERROR_IO, "it lacks its settings or its tracks");
    }
    resolve_scale(settings, folder);
    if (!settings_from_json(&work->settings, settings, KEPT_IN_PROJECT, ORIGIN_PROJECT, error) ||
        !settings_reconcile(&work->settings, error) ||
        !view_from_json(&work->view, json_object_get(root, "view"), error)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(tracks); i++) {
        if (!read_track(work, json_array_get(tracks, i), folder, error)) {
            return cqt_fail(error, error->code, "track %zu: %s", i + 1, error->message);
        }
    }
    project_forget_history(work);
    return true;
}

static json_t *load(const char *path, cqt_error *error) {
    file_stamp stamp;
    if (!file_stamp_read(path, &stamp, error)) {
        return NULL;
    }
    if (stamp.bytes > (int64_t)PROJECT_MAX_MEGABYTES << 20) {
        cqt_fail(error, CQT_ERROR_RANGE, "%s is too large: a project may have %d MiB", path,
                 PROJECT_MAX_MEGABYTES);
        return NULL;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        cqt_fail(error, CQT_ERROR_IO, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char start[3]; /* An editor on Windows adds a byte-order mark. */
    if (fread(start, 1, sizeof start, file) < sizeof start ||
        memcmp(start, "\xef\xbb\xbf", sizeof start) != 0) {
        rewind(file);
    }
    json_error_t cause;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES, &cause);
    fclose(file);
    if (!root) {
        cqt_fail(error, CQT_ERROR_IO, "%s is damaged, or is not a project: line %d: %s", path,
                 cause.line, cause.text);
    }
    return root;
}

static bool check_version(const json_t *root, const char *path, cqt_error *error) {
    const char *format = json_string_value(json_object_get(root, "format"));
    const json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version > PROJECT_FORMAT_VERSION) {
        return cqt_fail(error, CQT_ERROR_IO,
                        "%s was saved by a newer Tonefall: its format version is %lld, and this "
                        "one reads up to %d",
                        path, version, PROJECT_FORMAT_VERSION);
    }
    return (format && strcmp(format, FORMAT_NAME) == 0 && version > 0) ||
           cqt_fail(error, CQT_ERROR_IO,
                    "%s is damaged, or is not a project: it has no format and version", path);
}

project *project_read(const char *path, cqt_error *error) {
    json_t *root = load(path, error);
    project *work = root && check_version(root, path, error) ? project_create(error) : NULL;
    file_path real;
    if (work &&
        !read_contents(work, root, path_folder(realpath(path, real.text) ? real.text : path).text,
                       error)) {
        cqt_fail(error, CQT_ERROR_IO, "%s is damaged: %s", path, error->message);
        project_destroy(work);
        work = NULL;
    }
    json_decref(root);
    return work;
}
