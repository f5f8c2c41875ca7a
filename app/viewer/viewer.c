/* The main loop. Events become commands (input.c), which change the state and the project; the
 * sources and the display then follow those, and the state is given the facts that result. */
#include "app/analysis/stray_sound.h"
#include "app/platform/clock.h"
#include "app/platform/memory.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/viewer/input.h"
#include "app/viewer/notice.h"
#include "app/viewer/viewer_internal.h"
#include "app/viewer/watchdog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** How often a resting viewer looks at signals, devices, saves and shader files. */
static const double POLL_SECONDS = 0.1;

/** How often the memory of dropped tiles is given back. */
static const double TRIM_SECONDS = 3;

/** How often the audio in view is searched for sound outside the range. */
static const double STRAY_SECONDS = 2;

/** The longest that a frame waits for its spectrum and live edge. A live one that gave up would
 *  put off the newest audio by a whole frame; any other merely shows what it has. */
static const double LIVE_WAIT_SECONDS = 0.02, WAIT_SECONDS = 0.003;

/** How long the last frame waits to be complete, when it is to become a screenshot. */
static const double LAST_FRAME_WAIT_SECONDS = 0.7;

bool viewer_is_scripted(const viewer *v) {
    return isfinite(v->request->quit_after_seconds) || v->request->screenshot;
}

void viewer_note_failure(viewer *v, const cqt_error *error) {
    notice_failure(&v->state, error);
    if (v->outcome == CQT_OK) {
        v->outcome = error->code;
    }
}

/** The singing is a take that is not yet finished, so the player must be told where it ends. */
static play_range range_to_play(const view_state *state) {
    const double end_seconds = state->reviewing ? state->facts.sung_seconds : INFINITY;
    if (view_has_selection(state) && state->selection.start_seconds < end_seconds) {
        return (play_range){state->selection.start_seconds,
                            fmin(state->selection.end_seconds, end_seconds), true};
    }
    return (play_range){0, fmin(state->stop_seconds, end_seconds), false};
}

void viewer_drive_player(viewer *v, view_effects effects) {
    view_state *state = &v->state;
    player *speaker = v->sources.speaker;
    if (effects & EFFECT_REVIEW) {
        sources_follow_review(&v->sources, state);
    }
    if (effects & EFFECT_RANGE) {
        player_set_range(speaker, range_to_play(state));
    }
    if (effects & EFFECT_SEEK) {
        player_seek(speaker, state->facts.playhead_seconds);
    }
    if (effects & EFFECT_PLAY) {
        player_play_after(speaker, state->count_in);
    }
    if (effects & EFFECT_PAUSE) {
        player_pause(speaker);
    }
    if (effects & EFFECT_STRIKE) {
        const double a4_hz = state->layout.naming.a4_hz;
        player_strike(speaker,
                      cqt_temperament_hz(v->display.scene.temperament, state->drag.note, a4_hz));
    }
}

static void apply_commands(viewer *v) {
    for (queued_command *call; (call = command_queue_take(&v->state.queue)); free(call)) {
        v->stale = true;
        viewer_drive_player(v, command_apply(&v->state, v, call->name, call->args));
    }
}

static bool taken_by_feature(viewer *v, const input_event *event) {
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        if (event->kind == INPUT_KEY && (*feature)->is_typing && (*feature)->is_typing(v) &&
            (*feature)->handle(v, event)) {
            return true;
        }
    }
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        if ((*feature)->handle && (*feature)->handle(v, event)) {
            return true;
        }
    }
    return false;
}

/** Each event's commands are applied before the next event, which may depend on them. */
static void handle_events(viewer *v) {
    for (input_event event; !v->quit && window_next_event(v->display.win, &event);) {
        v->stale = true;
        view_track_pointer(&v->state, &event);
        view_use_next_drag(&v->state, &event);
        if (!taken_by_feature(v, &event)) {
            viewer_drive_player(v, view_apply(&v->state, &event));
        }
        apply_commands(v);
    }
}

/** --start and --duration are for what was named with them. Otherwise the view is the one that was
 *  kept; a project then waits to be played, unless it is to be sung over. */
static void begin(viewer *v, const view_facts *facts) {
    const viewer_request *request = v->request;
    const bool first = v->display.pacing.frames == 0;
    const double start_seconds = first ? request->start_seconds : 0,
                 duration_seconds = first ? request->duration_seconds : 0;
    view_effects effects = view_begin(
        &v->state, facts,
        (scene_interval){start_seconds,
                         duration_seconds > 0 ? start_seconds + duration_seconds : INFINITY});
    if (facts->kind == SOURCE_FILE && start_seconds == 0 && duration_seconds == 0) {
        const bool kept = v->session.is_project;
        view_restore(&v->state, kept ? &v->state.work->view : &v->preferences.view, kept);
        v->state.facts.playing = !kept || facts->sings;
        effects &= v->state.facts.playing ? ~0U : ~(unsigned)EFFECT_PLAY;
    }
    viewer_drive_player(v, effects);
}

static double least_length_seconds(const viewer *v) {
    const project_view *kept = v->session.is_project ? &v->state.work->view : &v->preferences.view;
    const double asked_seconds =
        v->display.pacing.frames > 0 ? 0 : v->request->start_seconds + v->request->duration_seconds;
    return fmax(fmax(asked_seconds + v->state.settings.span_seconds,
                     kept->view.start_seconds + kept->view.span_seconds),
                fmax(kept->playhead_seconds, kept->selection.end_seconds));
}

/** Brings the analysis and the state up to date with the project, the settings and the sources. */
static bool observe(viewer *v, cqt_error *error) {
    view_facts facts = {.clock_seconds = clock_seconds()};
    if (!v->begun) {
        v->sources.least_seconds = least_length_seconds(v);
    }
    if (!sources_follow(&v->sources, &v->state, error) ||
        !display_configure(&v->display, &v->state, &v->sources.line, error)) {
        return false;
    }
    sources_observe(&v->sources, v->state.work, &facts);
    display_observe(&v->display, &facts);
    if (v->begun && view_has_audio(&v->state) == (facts.format.sample_rate > 0)) {
        const bool was_moving = view_is_moving(&v->state);
        view_observe(&v->state, &facts);
        v->stale = v->stale || was_moving != view_is_moving(&v->state);
    } else {
        begin(v, &facts);
        v->begun = v->stale = true;
    }
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        v->stale |= (*feature)->update && (*feature)->update(v);
    }
    if (v->full_screen != v->state.settings.fullscreen && v->display.pacing.frames > 0) {
        v->full_screen = v->state.settings.fullscreen;
        window_set_full_screen(v->display.win, v->full_screen);
    }
    return true;
}

static chrome_status describe(viewer *v) {
    const view_sources *sources = &v->sources;
    const project_track *troubled = session_troubled_track(v->state.work);
    chrome_status status = {.name = sources_name(sources, v->state.work),
                            .line = &sources->line,
                            .troubled = troubled ? troubled->sound : NULL,
                            .has_input = sources->input_is_main || sources->dub,
                            .output = player_read_status(sources->speaker).device,
                            .recording = v->outputs.recorder,
                            .saving = exports_are_saving(&v->exports) || v->session.successor,
                            .edited =
                                !store_path(v->session.store) && project_has_work(v->state.work),
                            .unsaved = v->session.failed,
                            .exported = exports_progress(&v->exports),
                            .loaded = timeline_progress(v->state.work)};
    if (status.has_input) {
        status.input = capture_read_status(sources->input);
    }
    display_describe(&v->display, &status);
    return status;
}

static void retitle(viewer *v) {
    const char *path = store_path(v->session.store);
    short_string name = path ? track_of_audio("", path_stem(path).text, NULL).name
                             : sources_name(&v->sources, v->state.work);
    text_copy(name.text, name.text, 200);
    const short_string title = string_of("%s%sTonefall", name.text, name.text[0] ? " - " : "");
    if (strcmp(title.text, v->title.text) != 0) {
        v->title = title;
        window_set_title(v->display.win, title.text);
    }
}

static void reload_shaders(viewer *v) {
    if (renderer_reload_shaders(v->display.renderer)) {
        const char *log = renderer_shader_log(v->display.renderer);
        cqt_error outcome; /* The one kind of message that keeps a log's lines. */
        cqt_fail(&outcome, CQT_ERROR_DEVICE, "%s", log ? log : "reloaded the shaders");
        report_error(&outcome);
        v->stale = true;
    }
}

/** What --record and --stats cover: the live input if there is one, else the main track. */
static take *heard_take(const viewer *v) {
    return v->sources.input ? capture_take(v->sources.input) : sources_main(v->state.work);
}

/** Each track's trouble is told once. What came before a failure to load can still be shown. */
static void check_tracks(viewer *v) {
    for (size_t i = 0; project_audio(v->state.work, i); i++) {
        track_audio *sound = project_audio(v->state.work, i)->sound;
        cqt_error error;
        if (!sound->trouble_told && !track_audio_check(sound, &error)) {
            sound->trouble_told = true;
            if (sound->state >= AUDIO_CHANGED) {
                report_warning("%s", error.message);
            } else {
                viewer_note_failure(v, &error);
            }
        }
    }
}

static bool check_start(const viewer *v, cqt_error *error) {
    const viewer_request *request = v->request;
    const double length_seconds = timeline_seconds(v->state.work);
    return request->start_seconds == 0 || v->session.left_first ||
           timeline_progress(v->state.work) < 1 || request->start_seconds < length_seconds ||
           cqt_fail(error, CQT_ERROR_RANGE, "--start %g is past the end of %s, which lasts %.3f s",
                    request->start_seconds,
                    decoder_name(request->file ? request->file : request->project), length_seconds);
}

static void keep_recording(viewer *v) {
    cqt_error error;
    if (!outputs_keep_recording(&v->outputs, heard_take(v), &error)) {
        viewer_note_failure(v, &error);
        /* As in any pipeline, the reader's end is the writer's. */
        v->quit = v->quit || strcmp(v->request->record, "-") == 0;
    }
    if (v->outputs.recorder && !v->outputs.restoring_told &&
        recorder_was_restored(v->outputs.recorder)) {
        v->outputs.restoring_told = true;
        cqt_fail(&error, CQT_ERROR_IO,
                 "The recording was deleted, and has been written again as %s",
                 recorder_path(v->outputs.recorder).text);
        view_complain(&v->state, &error);
    }
}

/** Once there is a take, it is worth more than whatever fails, so the window stays open. */
static bool check_sources(viewer *v, cqt_error *error) {
    check_tracks(v);
    keep_recording(v);
    if (!v->device_failure_told && !sources_check_devices(&v->sources, error)) {
        if (!v->display.has_shown_audio) {
            return false;
        }
        v->device_failure_told = true;
        viewer_note_failure(v, error);
    }
    return check_start(v, error);
}

/** Says so once for each take and range. */
static void look_for_stray_sound(viewer *v) {
    const view_state *state = &v->state;
    const take_channel channel = {v->sources.line.shown[0], state->settings.channel};
    const scene_view view = {state->view.start_seconds, state->view.span_seconds,
                             state->facts.low_hz, state->facts.high_hz};
    if (!channel.audio || !v->begun || v->hidden || clock_seconds() < v->stray.next_seconds ||
        v->stray.frames == v->display.pacing.frames ||
        (v->stray.take == take_id(channel.audio) && v->stray.view.low_hz == view.low_hz &&
         v->stray.view.high_hz == view.high_hz)) {
        return;
    }
    v->stray.next_seconds = clock_seconds() + STRAY_SECONDS;
    v->stray.frames = v->display.pacing.frames;
    const double hz = stray_sound_hz(channel, view);
    if (hz > 0) {
        v->stray.take = take_id(channel.audio);
        v->stray.view = view;
        cqt_error hint;
        cqt_fail(&hint, CQT_ERROR_RANGE, "%s. R and Shift+R change the range",
                 sentence_of(stray_sound_describe(hz, view).text).text);
        view_complain(&v->state, &hint);
        report_warning("%s", stray_sound_describe(hz, view).text);
        v->stale = true;
    }
}

/** What need not be looked at for every frame. */
static bool poll_slow_changes(viewer *v, cqt_error *error) {
    v->next_poll_seconds = clock_seconds() + POLL_SECONDS;
    v->hidden = window_is_hidden(v->display.win);
    v->stale = v->stale || timeline_progress(v->state.work) < 1;
    if (clock_seconds() >= v->next_trim_seconds) {
        v->next_trim_seconds = clock_seconds() + TRIM_SECONDS;
        memory_return_unused();
    }
    retitle(v);
    exports_poll(v);
    choosing_poll(v);
    reload_shaders(v);
    look_for_stray_sound(v);
    preferences_poll(v, false);
    const bool well = check_sources(v, error);
    session_poll(v);
    return well;
}

static bool wants_frame(viewer *v, const chrome_status *status) {
    if (v->hidden || window_is_lost()) {
        return false;
    }
    if (v->stale || view_is_moving(&v->state) || analysis_check(v->display.an).news ||
        display_overview_lags(&v->display, &v->state)) {
        return true;
    }
    chrome_text text;
    chrome_write_text(&text, &v->state, status);
    return !chrome_text_equal(&text, &v->display.chrome.text) ||
           (v->exports.picture_wanted && !v->exports.picture);
}

static bool draw(viewer *v, const chrome_status *status, bool last, cqt_error *error) {
    view_display *display = &v->display;
    const double wait_seconds = v->state.following ? LIVE_WAIT_SECONDS : WAIT_SECONDS;
    const analysis_request request = {.wait_seconds = last ? LAST_FRAME_WAIT_SECONDS : wait_seconds,
                                      .complete = last};
    v->stale = false;
    display_compose(display, &v->state, status);
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        if ((*feature)->prepare_scene) {
            (*feature)->prepare_scene(v, &display->scene);
        }
    }
    if (!analysis_update(display->an, &display->scene, &request, error)) {
        return false;
    }
    v->state.layout = layout_scene(&display->scene);
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        if ((*feature)->finish_scene) {
            (*feature)->finish_scene(v, &display->scene);
        }
    }
    if (!display_draw(display, &v->state, error)) {
        return false;
    }
    const bool live = v->state.following && v->sources.input_is_main && !last;
    display_time_latency(display, live ? v->sources.input : NULL);
    exports_after_frame(v);
    return true;
}

static double quit_time_seconds(const viewer *v) {
    return v->display.pacing.frames > 0
               ? v->display.pacing.first_seconds + v->request->quit_after_seconds
               : INFINITY;
}

/** Draws if that is wanted and due, then waits for whatever comes next. */
static bool step(viewer *v, cqt_error *error) {
    if (clock_seconds() >= v->next_poll_seconds && !poll_slow_changes(v, error)) {
        return false;
    }
    apply_commands(v);
    if (!observe(v, error)) {
        return false;
    }
    if (v->sources.input_is_main) {
        capture_set_unhurried(v->sources.input,
                              v->hidden || !(v->state.following || v->state.facts.playing));
    }
    const chrome_status status = describe(v);
    const bool wanted = wants_frame(v, &status);
    if (wanted && clock_seconds() >= v->display.pacing.next_seconds &&
        !draw(v, &status, false, error)) {
        return false;
    }
    if (v->hidden) {
        display_time_latency(&v->display, NULL);
    }
    const double wake_seconds =
        fmin(wanted ? v->display.pacing.next_seconds : INFINITY, v->next_poll_seconds);
    window_wait(v->state.queue.first || v->quit
                    ? 0
                    : fmin(wake_seconds, quit_time_seconds(v)) - clock_seconds());
    handle_events(v);
    return true;
}

/** A device that was named is built here, before there is anything to lose. */
static bool open_display(viewer *v, cqt_error *error) {
    const user_settings *settings = &v->state.settings;
    const window_options how = {.size = settings->size,
                                .exact_size = settings->origin[SETTING_SIZE] > ORIGIN_REMEMBERED,
                                .debug = v->request->drawing.debug};
    watchdog dog = {.leave = v->leave, .outcome = CQT_ERROR_DEVICE};
    watchdog_start(&dog);
    const bool opened = display_open(&v->display, &v->request->drawing, settings, &how, error);
    watchdog_stop(&dog);
    if (opened && v->preferences.maximized && !how.exact_size) {
        window_maximize(v->display.win);
    }
    return opened;
}

static bool start_features(viewer *v, cqt_error *error) {
    while (viewer_features[v->features_started]) {
        const viewer_feature *feature = viewer_features[v->features_started++];
        if (feature->start && !feature->start(v, error)) {
            return false;
        }
    }
    return true;
}

static bool start(viewer *v, cqt_error *error) {
    preferences_load(v);
    if (!outputs_open(&v->outputs, v->request, error) || !session_prepare(v, error) ||
        !outputs_spare_project(v->request, v->state.work, error) || !open_display(v, error) ||
        !sources_open(&v->sources, &v->state.settings, error) || !start_features(v, error) ||
        !session_start(v, error) || !sources_await_devices(&v->sources, error) ||
        !observe(v, error)) {
        return false;
    }
    retitle(v);
    window_show(v->display.win);
    v->full_screen = v->state.settings.fullscreen;
    window_set_full_screen(v->display.win, v->full_screen);
    const chrome_status status = describe(v);
    return draw(v, &status, false, error);
}

static bool save_screenshot(viewer *v, cqt_error *error) {
    chrome_status status = describe(v);
    status.painted = 1; /* This frame waits for it. */
    return !v->request->screenshot || (draw(v, &status, true, error) &&
                                       outputs_save_screenshot(&v->outputs, &v->display, error));
}

static bool save_stats(viewer *v, run_stats stats, cqt_error *error) {
    take *heard = heard_take(v);
    if (heard) {
        stats.sample_rate = take_format(heard).sample_rate;
        stats.samples = take_measure(heard).kept.end;
    }
    if (v->sources.input) {
        stats.samples_dropped = capture_read_status(v->sources.input).samples_dropped;
    }
    return !v->outputs.stats || stats_save(&stats, v->outputs.stats, error);
}

/** Each output is saved whatever became of the others. If the loop failed, only sound is. */
static void finish(viewer *v, bool well) {
    cqt_error error;
    const run_stats stats = display_stats(&v->display);
    const bool lost = window_is_lost();

    /* Something may have failed since the last poll. */
    if (well && v->display.has_shown_audio && !check_sources(v, &error)) {
        viewer_note_failure(v, &error);
    }
    if (well && !lost && !save_screenshot(v, &error)) {
        viewer_note_failure(v, &error);
    }
    if (v->sources.input) { /* Not before the screenshot, where it would cut the sound off. */
        capture_stop(v->sources.input);
    }
    if (well && !save_stats(v, stats, &error)) {
        viewer_note_failure(v, &error);
    }
    if ((v->display.has_shown_audio || well) &&
        !(outputs_keep_recording(&v->outputs, heard_take(v), &error) &&
          outputs_finish_recording(&v->outputs, &error))) {
        viewer_note_failure(v, &error);
    }
    exports_finish(v);
    preferences_poll(v, !lost);
    session_finish(v, lost || !well);
    if (lost) {
        cqt_fail(&error, CQT_ERROR_DEVICE, "the display server closed the connection");
        viewer_note_failure(v, &error);
    }
}

static void run(viewer *v) {
    cqt_error error;
    if (!start(v, &error)) {
        viewer_note_failure(v, &error);
        return;
    }
    bool well = true;
    while (well && !v->quit && !signals_stop_requested() && !window_is_lost() &&
           clock_seconds() < quit_time_seconds(v)) {
        well = step(v, &error);
    }
    well = well && observe(v, &error);
    if (!well) {
        viewer_note_failure(v, &error);
    }
    finish(v, well);
}

cqt_status viewer_run(const viewer_request *request, viewer_exit *leave) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        report_note("out of memory");
        return CQT_ERROR_MEMORY;
    }
    v->request = request;
    v->leave = leave;
    run(v);
    const cqt_status outcome = v->outcome;
    outputs_close(&v->outputs);
    choosing_close(&v->choosing);
    watchdog dog = {.leave = leave, .outcome = outcome, .quitting = true};
    watchdog_start(&dog);
    while (v->features_started-- > 0) {
        if (viewer_features[v->features_started]->stop) {
            viewer_features[v->features_started]->stop(v);
        }
    }
    display_close(&v->display);
    watchdog_stop(&dog);
    sources_close(&v->sources);
    session_close(&v->session, v->state.work);
    command_queue_clear(&v->state.queue);
    free(v);
    return outcome;
}
