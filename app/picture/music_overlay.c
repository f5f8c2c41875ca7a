/* Beats and chords in a picture or a video. They are found in all of the audio. */
#include "app/analysis/music_track.h"
#include "app/picture/notes_overlay.h"
#include "app/picture/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

struct music_picture {
    music_track track;
};

static bool stage(picture_clip *clip, const progress_meter *progress, render_scene *scene,
                  cqt_error *error) {
    if (!music_is_wanted(&clip->request.settings)) {
        return true;
    }
    clip->music = calloc(1, sizeof *clip->music);
    if (!clip->music) {
        return cqt_out_of_memory(error);
    }
    music_track *track = &clip->music->track;
    const note_track *notes = note_track_of_clip(clip);
    const project *work = clip->request.work;
    while (music_track_update(track, notes, work, (scene_interval){0, INFINITY}, error) &&
           progress_report(progress, music_track_progress(track, notes), error)) {
        if (music_track_is_ready(track, notes)) {
            music_track_show(track, &clip->request.settings, work, &scene->music);
            return true;
        }
        nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
    }
    return false;
}

static void release(picture_clip *clip) {
    if (clip->music) {
        music_track_free(&clip->music->track);
        free(clip->music);
    }
}

const picture_overlay music_overlay = {.stage = stage, .close = release};
