/* The main loop. Events change the view state (input.c), which answers with effects; this file
 * carries those out on the sources and the window, feeds back the facts, and has frames drawn. */
#include "app/viewer/viewer.h"

#include "app/cli/report.h"
#include "app/picture/caption.h"
#include "app/system/clock.h"
#include "app/system/signals.h"
#include "app/viewer/display.h"
#include "app/viewer/input.h"
#include "app/viewer/outputs.h"
#include "app/viewer/saving.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** How often a resting viewer looks at signals, devices, saves and shader files. */
static const double POLL_S = 0.1;

/** The part of a frame's time that it may wait for the newest audio to be analysed. */
static const double EDGE_WAIT_FRAMES = 0.6;

/** How long the last frame waits to be complete, when it is to become a screenshot. */
static const double LAST_FRAME_WAIT_S = 0.7;

typedef struct {
    const options *opts;
    view_state state;
    view_sources sources;
    view_display display;
    view_outputs outputs;
    view_saving saving;

    bool begun;  /**< The state has been started on `shown`. */
    take *shown; /**< NULL while a live input has given nothing. */
    phrase title;
    bool stale, hidden, quit, picture_wanted;
    double next_poll_s;
    cqt_error failure; /**< The first that did not end the run, but makes it fail in the end. */
} viewer;

static void complain(viewer *v, const cqt_error *error) {
    report_error(error);
    view_complain(&v->state, error);
}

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
        complain(v, &error);
        return;
    }
    display_release_takes(&v->display);
    if (!sources_show_file(&v->sources, file, path, &error)) {
        complain(v, &error);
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
        complain(v, &error);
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

static void handle_event(void *context, const view_event *event) {
    viewer *v = context;
    const view_effects effects = view_apply(&v->state, event);
    v->stale = true;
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
        switch_to(v, event->text);
    }
    if (effects & (EFFECT_SAVE_WAV | EFFECT_SAVE_FLAC)) {
        saving_sound(&v->saving, &v->state, &v->sources,
                     effects & EFFECT_SAVE_WAV ? "wav" : "flac");
    }
    if (effects & EFFECT_COPY_COMMAND) {
        copy_render_command(v);
    }
}

/** --start and --duration are for the file that was named with them. */
static scene_interval excerpt(const viewer *v) {
    const options *opts = v->opts;
    if (v->display.pacing.frames > 0) {
        return (scene_interval){0, INFINITY};
    }
    return (scene_interval){opts->start_seconds, opts->duration_seconds > 0
                                                     ? opts->start_seconds + opts->duration_seconds
                                                     : INFINITY};
}

/** Brings the analysis and the state up to date with the settings and the sources. */
static bool observe(viewer *v, cqt_error *error) {
    view_facts facts = {.clock_s = clock_seconds()};
    take *audio = sources_observe(&v->sources, &facts);
    if (!display_configure(&v->display, &v->state, audio, sources_second(&v->sources), error)) {
        return false;
    }
    display_observe(&v->display, &facts);
    if (v->begun && audio == v->shown) {
        const bool was_moving = view_is_moving(&v->state);
        view_observe(&v->state, &facts);
        v->stale = v->stale || was_moving != view_is_moving(&v->state);
        return true;
    }
    v->begun = v->stale = true;
    v->shown = audio;
    player_set_take(v->sources.output, audio);
    drive_player(v, view_begin(&v->state, &facts, excerpt(v)));
    return true;
}

static chrome_status describe(viewer *v) {
    const view_sources *sources = &v->sources;
    chrome_status status = {.name = sources_name(sources),
                            .second_name =
                                v->opts->compare ? caption_name(v->opts->compare) : "Microphone",
                            .has_input = sources_show_input(sources) || sources->dub,
                            .output = player_read_status(sources->output).device,
                            .recording = v->outputs.recorder,
                            .saving = v->saving.sound || v->saving.picture,
                            .loaded = sources_progress(sources)};
    if (status.has_input) {
        status.input = capture_read_status(sources->input);
    }
    display_describe(&v->display, &status);
    return status;
}

static void retitle(viewer *v) {
    const phrase name = sources_name(&v->sources);
    const phrase title = phrase_of("%.200s%sTonefall", name.text, name.text[0] ? " - " : "");
    if (strcmp(title.text, v->title.text) != 0) {
        v->title = title;
        window_set_title(v->display.win, title.text);
    }
}

/** The take is worth more than what failed, so the viewer goes on, and fails when it ends. */
static void note_failure(viewer *v, const cqt_error *error) {
    view_complain(&v->state, error);
    if (v->failure.code == CQT_OK) {
        v->failure = *error;
    }
}

/** What need not be looked at for every frame. */
static bool look_around(viewer *v, cqt_error *error) {
    v->next_poll_s = clock_seconds() + POLL_S;
    v->hidden = window_is_hidden(v->display.win);
    retitle(v);
    saving_poll(&v->saving, &v->state);
    if (renderer_reload_shaders(v->display.renderer)) {
        const char *log = renderer_shader_log(v->display.renderer);
        cqt_fail(error, CQT_ERROR_DEVICE, "%s", log ? log : "reloaded the shaders");
        report_error(error);
        v->stale = true;
    }
    if (!sources_check_loading(&v->sources, error)) {
        note_failure(v, error);
    }
    if (!outputs_keep_recording(&v->outputs, sources_heard(&v->sources), error)) {
        note_failure(v, error);
    }
    if (!sources_check_devices(&v->sources, error)) {
        if (!v->display.has_shown_audio) {
            return false;
        }
        v->failure = v->failure.code == CQT_OK ? *error : v->failure; /* The window says so too. */
    }
    return sources_check_start(&v->sources, error);
}

static bool wants_frame(viewer *v, const chrome_status *status) {
    if (v->hidden) {
        return false;
    }
    if (v->stale || view_is_moving(&v->state) || analysis_check(v->display.an).news) {
        return true;
    }
    chrome_text text;
    chrome_write_text(&text, &v->state, status);
    return !chrome_text_equal(&text, &v->display.chrome.text) ||
           (v->picture_wanted && !v->saving.picture);
}

static bool draw(viewer *v, const chrome_status *status, bool last, cqt_error *error) {
    view_display *display = &v->display;
    const analysis_request request = {
        .wait_s = last ? LAST_FRAME_WAIT_S : EDGE_WAIT_FRAMES * display->pacing.shortest_period_s,
        .complete = last,
        .second_time_s =
            v->sources.dub && v->state.facts.playing ? overdub_head_seconds(v->sources.dub) : 0};
    v->stale = false;
    if (!display_draw(display, &v->state, status, &request, error)) {
        return false;
    }
    const bool live = v->state.following && sources_show_input(&v->sources) && !last;
    display_time_latency(display, live ? v->sources.input : NULL);
    if (v->picture_wanted && !v->saving.picture) {
        v->picture_wanted = false;
        saving_picture(&v->saving, &v->state, &v->sources, display);
    }
    return true;
}

static double quit_time_s(const viewer *v) {
    const bool timed = options_given(v->opts, OPTION_QUIT_AFTER) && v->display.pacing.frames > 0;
    return timed ? v->display.pacing.first_s + v->opts->quit_after_seconds : INFINITY;
}

/** Draws if that is wanted and due, then waits for whatever comes next. */
static bool step(viewer *v, cqt_error *error) {
    if (!observe(v, error) || (clock_seconds() >= v->next_poll_s && !look_around(v, error))) {
        return false;
    }
    const chrome_status status = describe(v);
    const bool wanted = wants_frame(v, &status);
    if (wanted && clock_seconds() >= v->display.pacing.next_s && !draw(v, &status, false, error)) {
        return false;
    }
    if (v->hidden) {
        display_time_latency(&v->display, NULL);
    }
    const double wake_s = fmin(wanted ? v->display.pacing.next_s : INFINITY, v->next_poll_s);
    window_wait(fmin(wake_s, quit_time_s(v)) - clock_seconds());
    return true;
}

static bool start(viewer *v, cqt_error *error) {
    const options *opts = v->opts;
    const window_options how = {opts->size, options_given(opts, OPTION_SIZE), opts->verbose,
                                handle_event, v};
    if (!outputs_open(&v->outputs, opts, error) || !sources_open_files(&v->sources, opts, error) ||
        !display_open(&v->display, opts, &how, error) || !sources_open_sound(&v->sources, error) ||
        !observe(v, error)) {
        return false;
    }
    retitle(v);
    window_show(v->display.win);
    window_set_full_screen(v->display.win, opts->fullscreen);
    const chrome_status status = describe(v);
    return draw(v, &status, false, error);
}

static bool save_screenshot(viewer *v, cqt_error *error) {
    const chrome_status status = describe(v);
    return !v->opts->screenshot || (draw(v, &status, true, error) &&
                                    outputs_save_screenshot(&v->outputs, &v->display, error));
}

static bool save_stats(viewer *v, run_stats stats, cqt_error *error) {
    take *heard = sources_heard(&v->sources);
    if (heard) {
        stats.sample_rate = take_format(heard).sample_rate;
        stats.samples = take_measure(heard).kept.end;
    }
    if (v->sources.input) {
        stats.samples_dropped = capture_read_status(v->sources.input).samples_dropped;
    }
    return !v->outputs.stats || stats_save(&stats, v->outputs.stats, error);
}

/** Each output is saved whatever became of the others. */
static void finish(viewer *v, bool can_draw) {
    cqt_error error;
    const run_stats stats = display_stats(&v->display);
    if (can_draw && !observe(v, &error)) {
        note_failure(v, &error);
        can_draw = false;
    }
    if (can_draw && !save_screenshot(v, &error)) {
        note_failure(v, &error);
    }
    if (v->sources.input) { /* Not before the screenshot, where it would cut the sound off. */
        capture_stop(v->sources.input);
    }
    if (can_draw && !save_stats(v, stats, &error)) {
        note_failure(v, &error);
    }
    if (!outputs_keep_recording(&v->outputs, sources_heard(&v->sources), &error) ||
        !outputs_finish_recording(&v->outputs, &error)) {
        note_failure(v, &error);
    }
    saving_finish(&v->saving, &v->state);
}

bool viewer_run(const options *opts, cqt_error *error) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        return cqt_fail(error, CQT_ERROR_MEMORY, "out of memory");
    }
    v->opts = opts;
    v->state = view_create(opts);
    bool ok = start(v, error);
    if (ok) {
        while (ok && !v->quit && !signals_stop_requested() && clock_seconds() < quit_time_s(v)) {
            ok = step(v, error);
        }
        finish(v, ok);
    }
    if (ok && v->failure.code != CQT_OK) {
        ok = cqt_fail(error, v->failure.code, "%s", v->failure.message);
    }
    display_close(&v->display);
    outputs_close(&v->outputs);
    sources_close(&v->sources);
    free(v);
    return ok;
}
