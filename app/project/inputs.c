#include "app/project/inputs.h"

#include "app/formats/marks.h"
#include "app/platform/report.h"

#include <string.h>

const char *inputs_name(const char *path) {
    return strchr(path, '/') ? path_name(path) : decoder_name(path);
}

const project_track *inputs_find_file(const project *work, const char *path,
                                      decoder_options decoding) {
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        const track_audio *sound = track->sound;
        if (sound && sound->path.text[0] && sound->decoding.track == decoding.track &&
            (strcmp(sound->path.text, path_absolute(path).text) == 0 ||
             !output_spares(sound->path.text, path, NULL))) {
            return track;
        }
    }
    return NULL;
}

track_id inputs_add_file(project *work, const char *role, const char *path,
                         decoder_options decoding, cqt_error *error) {
    track_audio *sound = track_audio_of_file(path, decoding, (file_identity){0}, error);
    project_track track = track_of_audio(role, inputs_name(path), sound);
    track.muted = project_audio(work, 0) != NULL;
    track.hidden = track.muted && track_has_role(&track, ROLE_TARGET);
    const track_id id = sound ? project_add_track(work, track, error) : 0;
    track_audio_destroy(sound);
    return id;
}

bool inputs_add_marks(project *work, const char *path, size_t *count, cqt_error *error) {
    event_list *marks = marks_read(path, error);
    const size_t before = event_list_all(project_events(work, ROLE_MARKS)).count;
    const bool added = marks && project_merge_events(work, ROLE_MARKS, marks, count, error);
    /* A file that shares some marks with the project is likely to be an edited copy of them. */
    const size_t shared = added ? event_list_all(marks).count - *count : 0;
    if (shared > 0 && *count > 0 && before > shared) {
        report_warning(
            "%s: adds %zu marks, and the project keeps %zu that the file lacks. To replace "
            "them, first use Marks, Delete all marks",
            decoder_name(path), *count, before - shared);
    }
    event_list_destroy(marks);
    return added || cqt_fail(error, error->code, "%s: %s", decoder_name(path), error->message);
}

bool inputs_are_spared(const project *work, const char *path, cqt_error *error) {
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        if (track->sound && !output_spares(path, track->sound->path.text, error)) {
            return false;
        }
    }
    return true;
}
