#include "app/viewer/effects.h"

#include "app/cli/report.h"
#include "app/viewer/notice.h"

#include <stdlib.h>

static void drive_player(viewer *v, view_effects effects) {
    const view_state *state = &v->state;
    player *speaker = v->sources.output;
    if (effects & EFFECT_RANGE) {
        const play_range loop = {state->selection.start_s, state->selection.end_s, true};
        player_set_range(speaker,
                         view_has_selection(state) ? loop : (play_range){0, state->stop_s, false});
    }
    if (effects & EFFECT_SEEK) {
        player_seek(speaker, state->facts.playhead_s);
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
    display_release_takes(&v->display);
    if (!sources_show_file(&v->sources, file, path, &error)) {
        notice_failure(&v->state, &error);
    }
    if (!options_given(&v->state.settings, OPTION_LAYOUT)) {
        v->state.settings.layout = file ? LAYOUT_ACROSS : LAYOUT_DOWN;
        v->display.accepted.layout = v->state.settings.layout;
    }
    v->begun = false;
}

/** From a file, the first step is back to the input that was left, unless it is heard already. */
static void change_input(viewer *v, bool demo) {
    const bool leaves_file = v->sources.file && (demo || !v->sources.dub);
    const bool changes = demo || !leaves_file || !v->sources.input;
    if (leaves_file) {
        switch_to(v, NULL);
    }
    cqt_error error;
    if (changes && !sources_change_input(&v->sources, demo, &error)) {
        notice_failure(&v->state, &error);
    }
}

static void copy_render_command(viewer *v) {
    const char *recording = v->outputs.recorded == v->shown ? v->opts->record : NULL;
    v->state.settings.size = window_pixels(v->display.win);
    char *command = saving_render_command(&v->saving, &v->state, &v->sources, recording);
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
