/* The main loop. Events change the view state (input.c), which answers with effects; effects.c
 * carries those out; this file feeds the facts back to the state, and has frames drawn. */
#include "app/viewer/viewer.h"

#include "app/picture/caption.h"
#include "app/platform/clock.h"
#include "app/platform/memory.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/project/defaults.h"
#include "app/viewer/effects.h"
#include "app/viewer/input.h"
#include "app/viewer/notice.h"
#include "app/viewer/watchdog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** How often a resting viewer looks at signals, devices, saves and shader files. */
static const double POLL_SECONDS = 0.1;

/** How often the memory of dropped tiles is given back. */
static const double TRIM_SECONDS = 3;

/** The longest that a frame waits for its spectrum and live edge. A live one that gave up would
 *  put off the newest audio by a whole frame; any other merely shows what it has. */
static const double LIVE_WAIT_SECONDS = 0.02, WAIT_SECONDS = 0.003;

/** How long the last frame waits to be complete, when it is to become a screenshot. */
static const double LAST_FRAME_WAIT_SECONDS = 0.7;

static void handle_event(void *context, const input_event *event) {
    viewer *v = context;
    v->stale = true;
    effects_carry_out(v, view_apply(&v->state, event), event->text);
}

/** --start and --duration are for the file that was named with them. */
static scene_interval excerpt(const viewer *v) {
    const viewer_request *request = v->request;
    if (v->display.pacing.frames > 0) {
        return (scene_interval){0, INFINITY};
    }
    return (scene_interval){request->start_seconds,
                            request->duration_seconds > 0
                                ? request->start_seconds + request->duration_seconds
                                : INFINITY};
}

/** Brings the analysis and the state up to date with the settings and the sources. */
static bool observe(viewer *v, cqt_error *error) {
    view_facts facts = {.clock_seconds = clock_seconds()};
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
    effects_carry_out(v, view_begin(&v->state, &facts, excerpt(v)), NULL);
    return true;
}

static chrome_status describe(viewer *v) {
    const view_sources *sources = &v->sources;
    chrome_status status = {.name = sources_name(sources),
                            .second_name = v->request->compare ? caption_name(v->request->compare)
                                                               : "Microphone",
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
    const short_string name = sources_name(&v->sources);
    const short_string title = string_of("%.200s%sTonefall", name.text, name.text[0] ? " - " : "");
    if (strcmp(title.text, v->title.text) != 0) {
        v->title = title;
        window_set_title(v->display.win, title.text);
    }
}

static void note_failure(viewer *v, const cqt_error *error) {
    notice_failure(&v->state, error);
    if (v->outcome == CQT_OK) {
        v->outcome = error->code;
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

/** Once there is a take, it is worth more than whatever fails, so the window stays open. */
static bool check_sources(viewer *v, cqt_error *error) {
    if (!sources_check_loading(&v->sources, error)) {
        note_failure(v, error);
    }
    if (!outputs_keep_recording(&v->outputs, sources_heard(&v->sources), error)) {
        note_failure(v, error);
        /* As in any pipeline, the reader's end is the writer's. */
        v->quit = v->quit || strcmp(v->request->record, "-") == 0;
    }
    if (!v->device_failure_told && !sources_check_devices(&v->sources, error)) {
        if (!v->display.has_shown_audio) {
            return false;
        }
        v->device_failure_told = true;
        note_failure(v, error);
    }
    return sources_check_start(&v->sources, error);
}

/** What need not be looked at for every frame. */
static bool poll_slow_changes(viewer *v, cqt_error *error) {
    const bool loading = sources_progress(&v->sources) < 1;
    v->next_poll_seconds = clock_seconds() + POLL_SECONDS;
    v->hidden = window_is_hidden(v->display.win);
    v->stale = v->stale || loading;
    if (clock_seconds() >= v->next_trim_seconds) {
        v->next_trim_seconds = clock_seconds() + TRIM_SECONDS;
        memory_return_unused();
    }
    retitle(v);
    saving_poll(&v->saving, &v->state);
    reload_shaders(v);
    return check_sources(v, error);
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
    const double wait_seconds = v->state.following ? LIVE_WAIT_SECONDS : WAIT_SECONDS;
    const analysis_request request = {.wait_seconds = last ? LAST_FRAME_WAIT_SECONDS : wait_seconds,
                                      .complete = last};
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

static double quit_time_seconds(const viewer *v) {
    const bool timed = v->display.pacing.frames > 0;
    return timed ? v->display.pacing.first_seconds + v->request->quit_after_seconds : INFINITY;
}

/** Draws if that is wanted and due, then waits for whatever comes next. */
static bool step(viewer *v, cqt_error *error) {
    if (!observe(v, error) ||
        (clock_seconds() >= v->next_poll_seconds && !poll_slow_changes(v, error))) {
        return false;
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
    window_wait(fmin(wake_seconds, quit_time_seconds(v)) - clock_seconds());
    return true;
}

/** A device that was named is built here, before there is anything to lose. */
static bool open_display(viewer *v, cqt_error *error) {
    const viewer_request *request = v->request;
    const window_options how = {request->settings.size,
                                settings_given(&request->settings, SETTING_SIZE),
                                request->drawing.debug, handle_event, v};
    watchdog dog = {.leave = v->leave, .outcome = CQT_ERROR_DEVICE};
    watchdog_start(&dog);
    const bool opened = display_open(&v->display, request, &how, error);
    watchdog_stop(&dog);
    return opened;
}

static bool start(viewer *v, cqt_error *error) {
    const viewer_request *request = v->request;
    if (!outputs_open(&v->outputs, request, error) ||
        !sources_open_files(&v->sources, request, error) || !open_display(v, error) ||
        !sources_open_sound(&v->sources, error) || !observe(v, error)) {
        return false;
    }
    retitle(v);
    window_show(v->display.win);
    window_set_full_screen(v->display.win, request->settings.fullscreen);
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

static void finish_recording(viewer *v) {
    cqt_error error;
    if (!outputs_keep_recording(&v->outputs, sources_heard(&v->sources), &error) ||
        !outputs_finish_recording(&v->outputs, &error)) {
        note_failure(v, &error);
    }
}

/** Each output is saved whatever became of the others. If the loop failed, only sound is. */
static void finish(viewer *v, bool well) {
    cqt_error error;
    const run_stats stats = display_stats(&v->display);

    /* Something may have failed since the last look around. */
    if (well && v->display.has_shown_audio && !check_sources(v, &error)) {
        note_failure(v, &error);
    }
    if (well && !save_screenshot(v, &error)) {
        note_failure(v, &error);
    }
    if (v->sources.input) { /* Not before the screenshot, where it would cut the sound off. */
        capture_stop(v->sources.input);
    }
    if (well && !save_stats(v, stats, &error)) {
        note_failure(v, &error);
    }
    if (v->display.has_shown_audio || well) {
        finish_recording(v);
    }

    saving_finish(&v->saving, &v->state);
}

static void run(viewer *v) {
    cqt_error error;
    if (!start(v, &error)) {
        note_failure(v, &error);
        return;
    }
    bool well = true;
    while (well && !v->quit && !signals_stop_requested() &&
           clock_seconds() < quit_time_seconds(v)) {
        well = step(v, &error);
    }
    well = well && observe(v, &error);
    if (!well) {
        note_failure(v, &error);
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
    v->state = view_create(&request->settings);
    defaults_adapt_to_source(&v->state.settings, !request->file || strcmp(request->file, "-") == 0,
                             request->with_mic);
    run(v);
    const cqt_status outcome = v->outcome;
    outputs_close(&v->outputs);
    watchdog dog = {.leave = leave, .outcome = outcome, .quitting = true};
    watchdog_start(&dog);
    display_close(&v->display);
    watchdog_stop(&dog);
    sources_close(&v->sources);
    free(v);
    return outcome;
}
