#include "app/picture/notes_overlay.h"

#include "app/analysis/music_track.h"
#include "app/picture/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

struct notes_picture {
    note_track track;
};

cqt_note_list notes_of_clip(const picture_clip *clip) {
    return clip->notes ? clip->notes->track.notes : (cqt_note_list){0};
}

const note_track *note_track_of_clip(const picture_clip *clip) {
    return clip->notes ? &clip->notes->track : NULL;
}

static bool stage(picture_clip *clip, const progress_meter *progress, render_scene *scene,
                  cqt_error *error) {
    const user_settings *settings = &clip->request.settings;
    const bool everything = music_is_wanted(settings), is_video = clip->request.fps > 0;
    const bool has_lights = is_video || settings->chroma;
    if (!everything && !settings->notes && (scene->bare || !has_lights)) {
        return true;
    }
    clip->notes = calloc(1, sizeof *clip->notes);
    if (!clip->notes) {
        return cqt_out_of_memory(error);
    }
    /* A video's first frames show what came before its start. */
    const double earlier_seconds = is_video && settings->notes ? settings->span_seconds : 0;
    const scene_interval time = {clip->time.start_seconds - earlier_seconds,
                                 clip->time.end_seconds};
    const note_request request = {{{clip_take(clip), clip->shown}, .a4_hz = scene->naming.a4_hz},
                                  clip->request.work,
                                  (float)settings->confidence,
                                  everything ? (scene_interval){0, INFINITY} : time,
                                  everything};
    note_track *track = &clip->notes->track;
    while (note_track_update(track, &request, error) &&
           progress_report(progress, note_finder_progress(track->finder), error)) {
        if (note_track_covers(track, request.time)) {
            scene->notes.shown = settings->notes;
            note_track_show(track, time, &scene->notes);
            scene->notes.light_keys &= has_lights;
            return true;
        }
        nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
    }
    return false;
}

static void release(picture_clip *clip) {
    if (clip->notes) {
        note_track_free(&clip->notes->track);
        free(clip->notes);
    }
}

const picture_overlay notes_overlay = {.stage = stage, .close = release};
