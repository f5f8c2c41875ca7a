#include "app/viewer/effects.h"

#include "app/platform/report.h"
#include "app/viewer/notice.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/** The singing is a take that is never finished, so the player must be told where it ends. */
static play_range range_to_play(const view_state *state) {
    const double end_seconds = state->reviewing ? state->facts.sung_seconds : INFINITY;
    if (view_has_selection(state) && state->selection.start_seconds < end_seconds) {
        return (play_range){state->selection.start_seconds,
                            fmin(state->selection.end_seconds, end_seconds), true};
    }
    return (play_range){0, fmin(state->stop_seconds, end_seconds), false};
}

static void drive_player(viewer *v, view_effects effects) {
    const view_state *state = &v->state;
    player *speaker = v->sources.output;
    if (effects & EFFECT_REVIEW) {
        sources_review(&v->sources, state->reviewing);
    }
    if (effects & EFFECT_RANGE) {
        player_set_range(speaker, range_to_play(state));
    }
    if (effects & EFFECT_SEEK) {
        player_seek(speaker, state->facts.playhead_seconds);
    }
    if (effects & EFFECT_SPEED) {
        player_set_speed(speaker, state->speed);
    }
    if (effects & EFFECT_PLAY) {
        player_play(speaker);
    }
    if (effects & EFFECT_PAUSE) {
        player_pause(speaker);
    }
    if (effects & EFFECT_STRIKE) {
        player_strike(speaker, cqt_note_to_hz(state->drag.note, state->layout.naming.a4_hz));
    }
}

/** Shows the file at `path`, or with NULL the live input. */
static void switch_to(viewer *v, const char *path) {
    cqt_error error;
    loader *file = path ? sources_load(path, &error) : NULL;
    if (path && !file) {
        notice_failure(&v->state, &error);
        return;
    }
    av_strlcpy(v->left_path,
               !file && sources_show_named_file(&v->sources) ? v->sources.file_path : "",
               sizeof v->left_path);
    display_release_takes(&v->display);
    if (!sources_show_file(&v->sources, file, path, &error)) {
        notice_failure(&v->state, &error);
    }
    if (!settings_given(&v->state.settings, SETTING_LAYOUT)) {
        v->state.settings.layout = file ? LAYOUT_ACROSS : LAYOUT_DOWN;
        v->display.accepted.layout = v->state.settings.layout;
    }
    v->begun = false;
}

static bool records_microphone(const viewer *v) {
    capture *input = v->sources.input;
    return input && !capture_read_status(input).demo &&
           (v->sources.dub || (v->outputs.recorder && v->outputs.recorded == capture_take(input)));
}

static void return_to_file(viewer *v) {
    char path[sizeof v->left_path];
    av_strlcpy(path, v->left_path, sizeof path);
    v->left_path[0] = '\0';
    switch_to(v, path);
}

/** From a file, the first step is back to the input that was left, unless it is heard already.
 *  After the last input, or the demo, comes that file again. */
static void change_input(viewer *v, bool demo) {
    if (demo && records_microphone(v)) {
        view_say(&v->state, "No demo while the microphone is being recorded");
        return;
    }
    if (!demo && v->left_path[0] && v->inputs_to_go-- <= 0) {
        return_to_file(v);
        return;
    }
    const bool leaves_file = v->sources.file && (demo || !v->sources.dub);
    const bool changes = demo || !leaves_file || !v->sources.input;
    if (leaves_file) {
        switch_to(v, NULL);
    }
    cqt_error error;
    if (changes && !sources_change_input(&v->sources, demo, &error)) {
        notice_failure(&v->state, &error);
    }
    if (demo || leaves_file) {
        v->inputs_to_go = demo ? 0 : sources_count_other_inputs(&v->sources);
    }
    if (demo && v->left_path[0]) {
        view_say(&v->state, "I returns to the file");
    }
}

/** The file that holds all of the take that is shown, or NULL. */
static const char *whole_recording(const viewer *v) {
    const bool intact = v->outputs.recorder || v->outcome == CQT_OK;
    return v->shown && v->outputs.recorded == v->shown && intact &&
                   strcmp(v->request->record, "-") != 0
               ? v->request->record
               : NULL;
}

static void copy_render_command(viewer *v) {
    v->state.settings.size = window_pixels(v->display.win);
    char *command = saving_render_command(&v->saving, &v->state, &v->sources, whole_recording(v));
    if (command) {
        window_set_clipboard(v->display.win, command);
        report_note("copied: %s", command); /* An X11 clipboard ends with its program. */
    }
    free(command);
}

void effects_carry_out(viewer *v, view_effects effects, const char *dropped_path) {
    v->quit = v->quit || effects & EFFECT_QUIT;
    v->picture_wanted = v->picture_wanted || effects & EFFECT_SAVE_PICTURE;
    drive_player(v, effects);
    if (effects & EFFECT_FULL_SCREEN) {
        window_set_full_screen(v->display.win, v->state.settings.fullscreen);
    }
    if (effects & (EFFECT_NEXT_INPUT | EFFECT_DEMO)) {
        change_input(v, effects & EFFECT_DEMO);
    }
    if (effects & EFFECT_OPEN) {
        switch_to(v, dropped_path);
    }
    if (effects & (EFFECT_SAVE_WAV | EFFECT_SAVE_FLAC)) {
        saving_sound(&v->saving, &v->state, &v->sources,
                     effects & EFFECT_SAVE_WAV ? "wav" : "flac");
    }
    if (effects & EFFECT_COPY_COMMAND) {
        copy_render_command(v);
    }
}
