#include "app/picture/clip.h"

#include "app/picture/caption.h"
#include "app/platform/report.h"

#include <math.h>

/** Text is at its natural size in a picture this large, and grows with larger ones. */
static const double NATURAL_WIDTH = 1280, NATURAL_HEIGHT = 720, MAX_SCALE = 16;
/** More than the pitch tracker looks ahead. */
static const double MARGIN_SECONDS = 5;

/** Where decoding can stop without changing the picture; 0 if all of the file matters. */
static double stop_seconds(const picture_request *request) {
    if (request->duration_seconds == 0 || request->settings.a4_auto) {
        return 0;
    }
    /* Whatever the rate, this is more than the longest window, as alpha > 0.5 / B. */
    const cqt_params params = settings_params(&request->settings, 0);
    const double window_seconds =
        params.filter_scale / (0.5 / params.bins_per_octave * params.fmin_hz + params.gamma_hz);
    return request->start_seconds + request->duration_seconds + 2 * window_seconds + MARGIN_SECONDS;
}

/** The batch names the main file in an error, but knows nothing of the other. */
static bool blame(const picture_clip *clip, size_t layer, cqt_error *error) {
    return layer > 0 &&
           cqt_fail(error, error->code, "--compare %s: %s", clip->paths[layer], error->message);
}

bool clip_open(picture_clip *clip, const picture_request *request, cqt_error *error) {
    *clip = (picture_clip){.request = *request, .paths = {request->path, request->compare}};
    const loader_options loading = {
        .decoding = request->decoding,
        .channel_only = request->fps == 0,
        .stop_seconds = stop_seconds(request),
    };
    clip->shown =
        loading.channel_only ? (channel_choice){.kind = CHANNEL_MIX} : request->settings.channel;
    for (size_t i = 0; i < SCENE_LAYERS && clip->paths[i]; i++) {
        clip->loaders[i] = loader_start(clip->paths[i], &loading, error);
        if (!clip->loaders[i]) {
            return blame(clip, i, error);
        }
    }
    return true;
}

void clip_close(picture_clip *clip, offscreen *screen) {
    if (screen) {
        analysis_configure(screen->analysis, &clip->request.settings, NULL, NULL, NULL);
    }
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        loader_destroy(clip->loaders[i]);
    }
    *clip = (picture_clip){0};
}

take *clip_take(const picture_clip *clip) {
    return loader_take(clip->loaders[0]);
}

bool clip_estimate_flop(const picture_clip *clip, double *flop, cqt_error *error) {
    const double rate = take_format(clip_take(clip)).sample_rate;
    cqt_plan *plan = settings_plan(&clip->request.settings, rate, error);
    if (!plan) {
        return false;
    }
    double samples = (double)loader_expected_samples(clip->loaders[0]);
    if (clip->request.duration_seconds > 0) {
        samples = fmin(samples, clip->request.duration_seconds * rate);
    }
    *flop = cqt_plan_flop(plan, (size_t)samples);
    cqt_plan_destroy(plan);
    return true;
}

static bool await_audio(const loader *load, const progress_meter *progress, cqt_error *error) {
    take_extent extent;
    do {
        extent = take_wait(loader_take(load), INT64_MAX, 0.1);
        const double expected = (double)loader_expected_samples(load);
        if (!progress_report(progress, expected > 0 ? (double)extent.kept.end / expected : 0,
                             error)) {
            return false;
        }
    } while (extent.growing);
    return loader_wait(load, error);
}

bool clip_await(const picture_clip *clip, const progress_meter *progress, cqt_error *error) {
    const size_t count = clip->loaders[1] ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        const progress_meter part = progress_part(progress, (double)i, (double)count);
        if (!await_audio(clip->loaders[i], &part, error)) {
            return blame(clip, i, error);
        }
    }
    return true;
}

static bool find_stretch(picture_clip *clip, const render_scene *scene, cqt_error *error) {
    const picture_request *request = &clip->request;
    double length_seconds = 0;
    for (size_t i = 0; i < SCENE_LAYERS && clip->loaders[i]; i++) {
        length_seconds =
            fmax(length_seconds, (double)scene->layers[i].samples / scene->layers[i].sample_rate);
    }
    if (request->start_seconds >= length_seconds) {
        return cqt_fail(error, CQT_ERROR_RANGE, "--start %g is past the end of the audio, at %g s",
                        request->start_seconds, length_seconds);
    }
    const double end_seconds = request->duration_seconds > 0
                                   ? request->start_seconds + request->duration_seconds
                                   : length_seconds;
    clip->time = (scene_interval){request->start_seconds, fmin(end_seconds, length_seconds)};
    return true;
}

static double scale_of(const user_settings *settings) {
    enum { POINTS_PER_INCH = 96 };
    if (settings->ui_scale > 0) {
        return settings->ui_scale;
    }
    if (settings->dpi > 0) {
        return settings->dpi / POINTS_PER_INCH;
    }
    const pixel_size size = settings->size;
    return fmin(MAX_SCALE, fmax(1, fmin(size.width / NATURAL_WIDTH, size.height / NATURAL_HEIGHT)));
}

static void frame_scene(picture_clip *clip, const cqt_params *params, render_scene *scene) {
    const user_settings *settings = &clip->request.settings;
    scene->width = settings->size.width;
    scene->height = settings->size.height;
    scene->scale = scale_of(settings);
    scene->hz_axis = settings->hz_axis;
    scene->axis_titles = settings->axis_titles;
    scene->view.start_seconds = clip->time.start_seconds;
    scene->view.span_seconds = clip->time.end_seconds - clip->time.start_seconds;
    for (size_t i = 0; i < SCENE_LAYERS && clip->paths[i]; i++) {
        scene->layers[i].name = caption_name(clip->paths[i]);
    }
    clip->subtitle = caption_subtitle(scene, settings, params);
    scene->title = settings_title(settings, scene->layers[0].name);
    scene->subtitle = clip->subtitle.text;
}

static bool show(const picture_clip *clip, offscreen *screen, user_settings settings,
                 cqt_error *error) {
    settings.channel = clip->shown;
    settings.a4_auto = false;
    take *second = clip->loaders[1] ? loader_take(clip->loaders[1]) : NULL;
    return analysis_configure(screen->analysis, &settings, clip_take(clip), second, error);
}

/** Automatic levels are found once, from the whole stretch, so that a video does not flicker. */
static bool settle_levels(picture_clip *clip, offscreen *screen, const progress_meter *progress,
                          render_scene *scene, cqt_error *error) {
    if (!clip->request.settings.auto_level) {
        return true;
    }
    user_settings survey = clip->request.settings;
    survey.pitch_trace = false;
    const pixel_rect no_tiles = {0};
    if (!show(clip, screen, survey, error) ||
        !offscreen_analyse(screen, scene, &no_tiles, progress, error)) {
        return false;
    }
    clip->request.settings.auto_level = false;
    return show(clip, screen, clip->request.settings, error);
}

static void check_fonts(offscreen *screen, const render_scene *scene) {
    const char *second = scene->layers[1].name;
    const char *const texts[] = {scene->title, second, second ? scene->layers[0].name : NULL};
    for (size_t i = 0; !scene->bare && i < sizeof texts / sizeof *texts; i++) {
        if (!screen->warned_of_fonts && renderer_lacks_glyphs(screen->renderer, texts[i])) {
            screen->warned_of_fonts = true;
            report_warning("no font has all the characters of '%s', so some show as boxes; install "
                           "one that does, such as Noto",
                           texts[i]);
        }
    }
}

static void check_instruments(const render_scene *scene) {
    const scene_layout layout = layout_scene(scene);
    const bool no_tuner = scene->tuner.shown && rect_is_empty(layout.areas[AREA_TUNER]);
    const bool no_ring = scene->chroma.shown && rect_is_empty(layout.areas[AREA_CHROMA]);
    if (!scene->bare && (no_tuner || no_ring)) {
        report_warning("there is no room for %s%s%s; raise --size or lower --ui-scale",
                       no_tuner ? "--tuner" : "", no_tuner && no_ring ? " or " : "",
                       no_ring ? "--chroma" : "");
    }
}

bool clip_stage(picture_clip *clip, offscreen *screen, const progress_meter *progress,
                render_scene *scene, cqt_error *error) {
    if (!show(clip, screen, clip->request.settings, error)) {
        return false;
    }
    *scene = analysis_describe(screen->analysis);
    if (!find_stretch(clip, scene, error)) {
        return false;
    }
    frame_scene(clip, analysis_params(screen->analysis), scene);
    if (!offscreen_await(screen, scene, error)) {
        return false;
    }
    check_fonts(screen, scene);
    check_instruments(scene);
    return settle_levels(clip, screen, progress, scene, error);
}
