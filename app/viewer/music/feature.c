/* Beats and chords in the window: keeps them up to date, and puts them in the scene. */
#include "app/viewer/input.h"
#include "app/viewer/music/music.h"

#include <math.h>
#include <stdlib.h>

static bool start(viewer *v, cqt_error *error) {
    v->music = calloc(1, sizeof *v->music);
    return v->music || cqt_out_of_memory(error);
}

static void begin(viewer *v) {
    struct music_view *music = v->music;
    v->state.snap_times = (event_span){0};
    music_track_free(&music->track);
    cqt_notes_free(&music->midi_notes);
    free(music->snap_times);
    *music = (struct music_view){.track = music->track, .last_tap_seconds = NAN};
}

static void stop(viewer *v) {
    if (v->music) {
        begin(v);
    }
    free(v->music);
    v->music = NULL;
}

cqt_key music_key(const viewer *v) {
    return music_key_of(&v->state.settings, v->state.work, v->music->track.found_key);
}

void music_refresh(viewer *v) {
    const scene_view view = v->state.view;
    const scene_interval time = {view.start_seconds, view.start_seconds + view.span_seconds};
    cqt_error error;
    if (!music_track_update(&v->music->track, notes_view_track(v), v->state.work, time, &error)) {
        view_complain(&v->state, &error);
    }
}

static void update_snap_times(viewer *v) {
    struct music_view *music = v->music;
    view_state *state = &v->state;
    const cqt_beats beats = beats_of(music->track.beats);
    const double in_view =
        cqt_beats_position(beats, state->view.start_seconds + state->view.span_seconds) -
        cqt_beats_position(beats, state->view.start_seconds);
    const bool bars =
        in_view * LEAST_BEAT_GAP_POINTS * state->layout.scale > layout_columns(&state->layout);
    const bool wanted = state->settings.snap && (state->settings.beats || state->settings.bar_axis);
    if (wanted && music->snap_times && music->snap_revision == music->track.revision &&
        music->snaps_to_bars == bars) {
        return;
    }
    free(music->snap_times);
    music->snap_times = wanted ? calloc(beats.count + 1, sizeof *music->snap_times) : NULL;
    music->snap_revision = music->track.revision;
    music->snaps_to_bars = bars;
    state->snap_times = (event_span){music->snap_times, 0};
    for (size_t i = 0; music->snap_times && i < beats.count; i++) {
        if (!bars || beats.beats[i].number == 1) {
            music->snap_times[state->snap_times.count++].start_seconds = beats.beats[i].seconds;
        }
    }
}

static double progress(const viewer *v) {
    return music_is_wanted(&v->state.settings) && v->state.facts.kind == SOURCE_FILE
               ? floor(100 * music_track_progress(&v->music->track, notes_view_track(v))) / 100
               : 1;
}

static bool update(viewer *v) {
    const uint64_t revision = v->music->track.revision;
    if (music_is_wanted(&v->state.settings)) {
        music_refresh(v);
    }
    update_snap_times(v);
    v->music->typing &= v->state.settings.chords;
    return music_export_poll(v) || revision != v->music->track.revision ||
           v->music->drawn_progress != progress(v);
}

static void prepare_scene(viewer *v, render_scene *scene) {
    const struct music_view *music = v->music;
    music_track_show(&music->track, &v->state.settings, v->state.work, &scene->music);
    if (view_has_audio(&v->state)) {
        const bool searched = music->track.heard.end_seconds > 0 && progress(v) == 1;
        scene->music.status = searched ? "No steady beat" : "Finding beats and chords…";
    }
    if (music->typing) {
        scene->music.typed = music->typed;
        scene->music.renamed = music->renamed;
    }
    scene->music.pointed = music_pointed_beat(v);
    if (scene->music.pointed) {
        v->state.offered_shape = view_shape_for_edges(&v->state, EDGE_START);
    }
}

static void finish_scene(viewer *v, render_scene *scene) {
    v->music->drawn_progress = progress(v);
    if (!(scene->progress > 0 && scene->progress < 1)) {
        scene->progress = (float)v->music->drawn_progress;
    }
}

static bool is_typing(const viewer *v) {
    return v->music->typing;
}

const viewer_feature music_feature = {
    .commands = {music_commands, MUSIC_COMMAND_COUNT},
    .start = start,
    .stop = stop,
    .begin = begin,
    .update = update,
    .handle = music_handle,
    .prepare_scene = prepare_scene,
    .finish_scene = finish_scene,
    .is_typing = is_typing,
    .page_name = "Beats",
    .page = music_page,
};
