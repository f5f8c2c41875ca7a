#include "app/viewer/display.h"

#include "app/platform/clock.h"
#include "app/platform/memory.h"
#include "app/platform/report.h"

#include <math.h>

/** Latency is noted for every so much of the audio, so that each sample weighs the same. */
static const double LATENCY_STEP_SECONDS = 0.001;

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
static bool start_analysis(view_display *display, const viewer_request *request, cqt_error *error) {
    analysis_setup setup = {request->drawing.device, request->drawing.interop, .wake = wake,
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

bool display_open(view_display *display, const viewer_request *request, const window_options *how,
                  cqt_error *error) {
    const renderer_options drawing = {request->drawing.shader_dir,
                                      request->drawing.debug ? report_opengl : NULL};
    display->accepted = request->settings;
    if (!memory_allows_drawing(LEAST_MEGABYTES, error) ||
        !(display->win = window_open(how, error)) ||
        !(display->renderer = renderer_create(&drawing, error)) ||
        !start_analysis(display, request, error)) {
        return false;
    }
    report_verbose("drawing on %s", renderer_device_name(display->renderer));
    pacing_start(&display->pacing, window_refresh_hz(display->win));
    return true;
}

void display_close(view_display *display) {
    analysis_destroy(display->an);
    renderer_destroy(display->renderer);
    window_close(display->win);
}

/** The same settings with the range and the channel that any audio has. */
static user_settings loosened(user_settings settings) {
    const user_settings defaults = settings_default(COMMAND_VIEW);
    settings.channel = defaults.channel;
    settings.fmin = defaults.fmin;
    settings.fmax = defaults.fmax;
    settings.bins = defaults.bins;
    settings.gamma_hz = 0;
    return settings;
}

bool display_configure(view_display *display, view_state *state, take *main, take *second,
                       cqt_error *error) {
    if (!analysis_configure(display->an, &state->settings, main, second, error)) {
        view_complain(state, error);
        state->settings = display->accepted;
        if (!analysis_configure(display->an, &state->settings, main, second, error)) {
            state->settings = loosened(state->settings);
            if (!display->has_shown_audio ||
                !analysis_configure(display->an, &state->settings, main, second, error)) {
                return false;
            }
        }
    }
    display->accepted = state->settings;
    display->has_shown_audio = display->has_shown_audio || main;
    return true;
}

void display_release_takes(view_display *display) {
    analysis_configure(display->an, &display->accepted, NULL, NULL, NULL);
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

/** How much of a live take to analyse: up to the moment that the view was placed by. A frozen view
 *  hears no more until it is moved, or there would always be something new to draw. */
static int64_t samples_to_analyse(const view_display *display, const view_state *state) {
    const render_scene *last = &display->scene;
    const bool rests = !view_is_moving(state) && last->layers[0].samples > 0 &&
                       last->view.start_seconds == state->view.start_seconds &&
                       last->view.span_seconds == state->view.span_seconds;
    return rests ? last->layers[0].samples
                 : llround(state->facts.time.end_seconds * state->facts.format.sample_rate);
}

static render_scene compose(view_display *display, const view_state *state,
                            const chrome_status *status) {
    render_scene scene = analysis_describe(display->an);
    const pixel_size size = window_pixels(display->win);
    const double ui_scale = state->settings.ui_scale;
    scene.width = size.width;
    scene.height = size.height;
    scene.scale = ui_scale > 0 ? ui_scale : window_scale(display->win);
    scene.title = settings_title(&state->settings, NULL);
    if (state->facts.kind == SOURCE_LIVE) {
        scene.layers[0].samples = samples_to_analyse(display, state);
    }
    chrome_add(&scene, &display->chrome, state, status);
    return scene;
}

static void light_struck_key(render_scene *scene, const view_drag *drag) {
    if (drag->kind == DRAG_KEYBOARD && drag->note >= 0 && drag->note < SCENE_NOTES) {
        scene->key_lights[drag->note] = 1;
    }
}

bool display_draw(view_display *display, view_state *state, const chrome_status *status,
                  const analysis_request *request, cqt_error *error) {
    const double begun_seconds = clock_seconds();
    display->scene = compose(display, state, status);
    if (!analysis_update(display->an, &display->scene, request, error)) {
        return false;
    }
    light_struck_key(&display->scene, &state->drag);
    const double updated_seconds = clock_seconds();
    if (!renderer_draw(display->renderer, analysis_tiles(display->an), &display->scene, error)) {
        return false;
    }
    renderer_finish();
    const double drawn_seconds = clock_seconds();
    window_swap(display->win);
    const double shown_seconds = clock_seconds();

    state->layout = layout_scene(&display->scene);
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
