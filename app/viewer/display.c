#include "app/viewer/display.h"

#include "app/platform/clock.h"
#include "app/platform/memory.h"
#include "app/platform/report.h"
#include "app/project/defaults.h"

#include <math.h>

/** Latency is noted for every so much of the audio, so that each sample weighs the same. */
static const double LATENCY_STEP_SECONDS = 0.001;

/** How far the overview of a frozen view may fall behind: in a frame that is drawn anyway, and
 *  before one is drawn for its sake. */
static const double OVERVIEW_LAG_SECONDS = 1, RESTING_OVERVIEW_LAG_SECONDS = 2;
/** Or this share of a longer overview, before a frame is drawn for its sake. */
static const double RESTING_OVERVIEW_LAG_SHARE = 0.025;

/** Mesa and an OpenCL runtime, with the compilers that they load. */
enum { LEAST_MEGABYTES = 700 };

/** Painting that catches up within this time is not worth a mention. */
static const double BRIEF_PAINTING_SECONDS = 0.5;

static void lend_context(void *win, bool current) {
    window_lend_spare_context(win, current);
}

static void wake(void *win) {
    (void)win;
    window_wake();
}

/** An automatic choice of device is made in the background, so as not to delay the first frame. */
static bool start_analysis(view_display *display, const drawing_options *drawing,
                           cqt_error *error) {
    analysis_setup setup = {drawing->device, drawing->interop, .wake = wake,
                            .context = display->win};
    const bool automatic = setup.device.backend == CQT_BACKEND_AUTO && !setup.device.device &&
                           setup.interop != INTEROP_SHARE;
    if (setup.interop != INTEROP_COPY && setup.device.backend != CQT_BACKEND_CPU) {
        setup.device.gl =
            automatic ? window_create_spare_context(display->win) : window_current_context();
    }
    setup.lend_gl = automatic ? lend_context : NULL;
    return (display->an = analysis_create(&setup, error));
}

bool display_open(view_display *display, const drawing_options *drawing,
                  const user_settings *settings, const window_options *how, cqt_error *error) {
    const renderer_options rendering = {drawing->shader_dir, drawing->debug ? report_opengl : NULL};
    display->accepted = *settings;
    if (!memory_allows_drawing(LEAST_MEGABYTES, error) ||
        !(display->win = window_open(how, error)) ||
        !(display->renderer = renderer_create(&rendering, error)) ||
        !start_analysis(display, drawing, error)) {
        return false;
    }
    report_verbose("drawing on %s", renderer_device_name(display->renderer));
    pacing_start(&display->pacing, window_refresh_hz(display->win));
    return true;
}

void display_close(view_display *display) {
    analysis_destroy(display->an);
    timeline_release(&display->shown);
    renderer_destroy(display->renderer);
    window_close(display->win);
}

/** Goes back to the range and the channel that any audio has. Returns whether that drops nothing
 * that was typed. */
static bool loosen(user_settings *settings) {
    static const setting_id limiting[] = {SETTING_CHANNEL, SETTING_FMIN, SETTING_FMAX, SETTING_BINS,
                                          SETTING_GAMMA};
    bool untyped = true;
    for (size_t i = 0; i < sizeof limiting / sizeof *limiting; i++) {
        untyped &= settings->origin[limiting[i]] != ORIGIN_FLAG &&
                   settings->origin[limiting[i]] != ORIGIN_CONFIG;
        defaults_restore(settings, limiting[i]);
    }
    return untyped;
}

static bool configure(view_display *display, view_state *state, take *const takes[SCENE_LAYERS],
                      cqt_error *error) {
    if (analysis_configure(display->an, &state->settings, takes, error)) {
        return true;
    }
    view_complain(state, error);
    user_settings settings = display->accepted;
    if (!display->has_shown_audio || !analysis_configure(display->an, &settings, takes, NULL)) {
        settings = state->settings;
        if (!loosen(&settings) && !display->has_shown_audio) {
            return false;
        }
        if (!analysis_configure(display->an, &settings, takes, NULL)) {
            settings.gamma_hz = 0; /* For the lowest sample rates. */
        }
    }
    state->settings = settings;
    return analysis_configure(display->an, &settings, takes, error);
}

bool display_configure(view_display *display, view_state *state, const timeline *line,
                       cqt_error *error) {
    if (!configure(display, state, line->shown, error)) {
        return false;
    }
    const timeline held = timeline_retain(line);
    timeline_release(&display->shown);
    display->shown = held;
    display->accepted = state->settings;
    display->has_shown_audio = display->has_shown_audio || line->shown[0];
    return true;
}

void display_release_takes(view_display *display) {
    const timeline none = {0};
    analysis_configure(display->an, &display->accepted, none.shown, NULL);
    timeline_release(&display->shown);
    display->scene = (render_scene){0};
}

void display_observe(view_display *display, view_facts *facts) {
    const scene_view whole = analysis_describe(display->an).view;
    facts->low_hz = whole.low_hz;
    facts->high_hz = whole.high_hz;
    const bool drawn = display->scene.width > 0;
    facts->floor_db = drawn ? display->scene.floor_db : display->accepted.floor_db;
    facts->ceiling_db = drawn ? display->scene.ceiling_db : display->accepted.ceiling_db;
}

void display_describe(view_display *display, chrome_status *status) {
    const analysis_status work = analysis_check(display->an);
    const double a4_hz = analysis_describe(display->an).naming.a4_hz;
    status->compute_device = work.device ? cqt_device_name(work.device) : NULL;
    status->shared = tile_cache_interop(analysis_tiles(display->an)) == INTEROP_SHARE;
    status->frames_per_second = display->pacing.frames_per_second;
    status->a4_hz = work.tuned || a4_hz != CQT_STANDARD_A4_HZ ? a4_hz : 0;

    const double now_seconds = clock_seconds();
    if (work.progress >= 1) {
        display->caught_up_seconds = now_seconds;
    }
    const bool behind = now_seconds - display->caught_up_seconds > BRIEF_PAINTING_SECONDS;
    status->painted = behind || status->loaded < 1 ? work.progress : 1;
    /* Jobs are short, so only a build keeps the first one back for so long. */
    status->compiling = behind && work.progress == 0 && work.device &&
                        cqt_device_backend(work.device) == CQT_BACKEND_OPENCL;
}

static bool overview_lags(const view_display *display, const view_state *state,
                          double allowed_seconds) {
    const scene_interval time = state->layout.overview_time;
    const int pixels = state->layout.areas[AREA_OVERVIEW].width;
    if (state->facts.kind != SOURCE_LIVE || pixels == 0 || display->heard_samples == 0) {
        return false;
    }
    const double lag_seconds = state->facts.time.end_seconds -
                               (double)display->heard_samples / state->facts.format.sample_rate;
    return lag_seconds > fmax(allowed_seconds, (time.end_seconds - time.start_seconds) / pixels);
}

/** How much of a live take to analyse: up to the moment that the view was placed by. A frozen view
 *  hears more only when the overview would gain a pixel, or there would always be something to
 * draw. */
static int64_t samples_to_analyse(const view_display *display, const view_state *state) {
    const scene_view *last = &display->scene.view;
    const bool rests = !view_is_moving(state) && display->heard_samples > 0 &&
                       !overview_lags(display, state, OVERVIEW_LAG_SECONDS) &&
                       last->start_seconds == state->view.start_seconds &&
                       last->span_seconds == state->view.span_seconds;
    return rests ? display->heard_samples
                 : llround(state->facts.time.end_seconds * state->facts.format.sample_rate);
}

bool display_overview_lags(const view_display *display, const view_state *state) {
    const scene_interval time = state->layout.overview_time;
    return overview_lags(
        display, state,
        fmax(RESTING_OVERVIEW_LAG_SECONDS,
             RESTING_OVERVIEW_LAG_SHARE * (time.end_seconds - time.start_seconds)));
}

void display_compose(view_display *display, const view_state *state, const chrome_status *status) {
    display->composed_seconds = clock_seconds();
    render_scene scene = analysis_describe(display->an);
    const pixel_size size = window_pixels(display->win);
    const double ui_scale = state->settings.ui_scale;
    scene.width = size.width;
    scene.height = size.height;
    scene.scale = ui_scale > 0 ? ui_scale : window_scale(display->win);
    scene.title = settings_title(&state->settings, NULL);
    const bool live = state->facts.kind == SOURCE_LIVE &&
                      display->shown.layers[0].track == state->facts.recording_track;
    display->heard_samples = live ? samples_to_analyse(display, state) : 0;
    scene.layers[0].samples = live ? display->heard_samples : scene.layers[0].samples;
    chrome_add(&scene, &display->chrome, state, status);
    display->scene = scene;
}

static void light_struck_key(render_scene *scene, const view_drag *drag) {
    if (drag->kind == DRAG_KEYBOARD && drag->note >= 0 && drag->note < SCENE_NOTES) {
        scene->key_lights[drag->note] = 1;
    }
}

bool display_draw(view_display *display, const view_state *state, cqt_error *error) {
    const double begun_seconds = display->composed_seconds;
    light_struck_key(&display->scene, &state->drag);
    const double updated_seconds = clock_seconds();
    if (!renderer_draw(display->renderer, analysis_tiles(display->an), &display->scene, error)) {
        return false;
    }
    renderer_finish();
    const double drawn_seconds = clock_seconds();
    window_swap(display->win);
    const double shown_seconds = clock_seconds();

    stats_add_time(&display->stats, "update", updated_seconds - begun_seconds);
    stats_add_time(&display->stats, "draw", drawn_seconds - updated_seconds);
    stats_add_time(&display->stats, "swap", shown_seconds - drawn_seconds);
    pacing_note_frame(&display->pacing, begun_seconds, drawn_seconds, shown_seconds);
    return true;
}

void display_time_latency(view_display *display, capture *input) {
    const int64_t shown = input ? analysis_check(display->an).samples_shown : 0;
    const int64_t step = llround(ceil(LATENCY_STEP_SECONDS * display->scene.layers[0].sample_rate));
    int64_t sample = display->timed_samples > 0 ? display->timed_samples : shown;
    for (; sample < shown && step > 0; sample += step) {
        const double arrived_seconds = capture_arrival_seconds(input, sample);
        if (!isnan(arrived_seconds)) {
            pacing_note_latency(&display->pacing, display->pacing.last_seconds - arrived_seconds);
        }
    }
    display->timed_samples = input ? sample : 0;
}

run_stats display_stats(view_display *display) {
    analysis_add_stats(display->an, &display->stats);
    run_stats stats = display->stats;
    stats.frames_drawn = display->pacing.frames;
    stats.seconds_drawn = display->pacing.last_seconds - display->pacing.first_seconds;
    stats.latency_ms_p99 = pacing_latency_ms_p99(&display->pacing);
    for (const stage_time *stage = stats.stages;
         stage < stats.stages + STATS_MAX_STAGES && stage->name; stage++) {
        report_verbose("%s: %.1f ms in all, %.2f ms a frame", stage->name, 1e3 * stage->seconds,
                       1e3 * stage->seconds / (double)stats.frames_drawn);
    }
    return stats;
}
