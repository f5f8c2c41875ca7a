/* Beats and chords in a picture or a video. They are found in all of the audio. */
#include "app/analysis/music_track.h"
#include "app/picture/notes_overlay.h"
#include "app/picture/overlay.h"

#include <stdlib.h>

struct music_picture {
    music_track track;
};

typedef struct {
    cqt_source whole;
    const progress_meter *progress;
} metered_source;

static bool read_metered(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const metered_source *source = context;
    return progress_report(source->progress, (double)first / (double)source->whole.samples,
                           error) &&
           source->whole.read(source->whole.context, first, count, out, error);
}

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
    const project *work = clip->request.work;
    const cqt_note_list notes = notes_of_clip(clip);
    take_channel audio = {clip_take(clip), clip->shown};
    metered_source metered = {take_source(&audio), progress};
    const cqt_source source = {
        .read = read_metered, .context = &metered, .samples = metered.whole.samples};
    const double rate = take_format(audio.audio).sample_rate;

    cqt_beats *beats = cqt_find_beats(&source, rate, notes.notes, notes.count, error);
    bool done =
        beats && beats_corrected(project_events(work, ROLE_BEATS), *beats, &track->beats, error);
    cqt_chords *chords = done ? cqt_find_chords(notes.notes, notes.count, beats_of(track->beats),
                                                (double)source.samples / rate, error)
                              : NULL;
    done = chords &&
           chords_corrected(project_events(work, ROLE_CHORDS), *chords, &track->chords, error);
    cqt_chords_destroy(chords);
    cqt_beats_destroy(beats);
    track->key = cqt_find_key(notes.notes, notes.count);
    music_track_show(track, &clip->request.settings, &scene->music);
    return done;
}

static void release(picture_clip *clip) {
    if (clip->music) {
        music_track_free(&clip->music->track);
        free(clip->music);
    }
}

const picture_overlay music_overlay = {.stage = stage, .close = release};
