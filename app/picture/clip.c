#include "app/picture/clip.h"

#include "app/picture/caption.h"
#include "app/picture/overlay.h"
#include "app/platform/report.h"
#include "app/project/inputs.h"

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

static const picture_overlay *const OVERLAYS[] = {&notes_overlay, &music_overlay,
                                                  &practice_overlay};

/** The batch names the main file in an error, but knows nothing of the others. A project can do
 *  without one of those. */
static bool check_track(const picture_clip *clip, size_t index, cqt_error *error) {
    const project_track *track = project_audio(clip->request.work, index);
    const track_audio *sound = track->sound;
    if (track_audio_check(sound, error) || (index == 0 && sound->state == AUDIO_CHANGED)) {
        return true;
    }
    if (index == 0) {
        return sound->load ? loader_check(sound->load, error)
                           : cqt_fail(error, sound->trouble.code, "%s", sound->trouble.message);
    }
    if (!sound->may_be_pipe && sound->state >= AUDIO_CHANGED) {
        report_warning("%s: %s", clip->request.name, error->message);
        return true;
    }
    return cqt_fail(error, error->code, "--%s %s",
                    track_has_role(track, ROLE_TARGET) ? "target" : "compare", error->message);
}

bool clip_open(picture_clip *clip, const picture_request *request, cqt_error *error) {
    *clip = (picture_clip){.request = *request};
    /* A project's tracks may lack the channel, or begin anywhere. */
    const loader_options loading = {.decoding.channel = request->settings.channel,
                                    .channel_only = request->fps == 0,
                                    .stop_seconds = stop_seconds(request)};
    const loader_options how = request->name ? (loader_options){.channel_only = false} : loading;
    clip->shown =
        how.channel_only ? (channel_choice){.kind = CHANNEL_MIX} : request->settings.channel;
    for (size_t i = 0; project_audio(request->work, i); i++) {
        const project_track *track = project_audio(request->work, i);
        if (i == 0 || !track->hidden || !track->muted || track_has_role(track, ROLE_TARGET)) {
            track_audio_open(track->sound, how);
            if (!track_audio_wait(track->sound, true, NULL) &&
                (i == 0 || track->sound->may_be_pipe)) {
                return check_track(clip, i, error);
            }
        }
    }
    return timeline_update(&clip->line, request->work, 0, error) &&
           (clip->line.shown[0] || cqt_fail(error, CQT_ERROR_IO, "every track is hidden"));
}

void clip_close(picture_clip *clip, offscreen *screen) {
    if (screen) {
        analysis_configure(screen->analysis, &clip->request.settings, (timeline){0}.shown, NULL);
    }
    for (size_t i = 0; i < sizeof OVERLAYS / sizeof(const picture_overlay *); i++) {
        if (OVERLAYS[i]->close) {
            OVERLAYS[i]->close(clip);
        }
    }
    timeline_release(&clip->line);
    *clip = (picture_clip){0};
}

take *clip_take(const picture_clip *clip) {
    return clip->line.shown[0];
}

void clip_finish_scene(const picture_clip *clip, render_scene *scene) {
    for (size_t i = 0; i < sizeof OVERLAYS / sizeof(const picture_overlay *); i++) {
        if (OVERLAYS[i]->finish_scene) {
            OVERLAYS[i]->finish_scene(clip, scene);
        }
    }
}

bool clip_estimate_flop(const picture_clip *clip, double *flop, cqt_error *error) {
    const double rate = take_format(clip_take(clip)).sample_rate;
    cqt_plan *plan = settings_plan(&clip->request.settings, rate, error);
    if (!plan) {
        return false;
    }
    double samples = timeline_seconds(clip->request.work) * rate;
    if (clip->request.duration_seconds > 0) {
        samples = fmin(samples, clip->request.duration_seconds * rate);
    }
    *flop = cqt_plan_flop(plan, (size_t)samples);
    cqt_plan_destroy(plan);
    return true;
}

bool clip_await(picture_clip *clip, const progress_meter *progress, cqt_error *error) {
    const project *work = clip->request.work;
    for (size_t i = 0; project_audio(work, i); i++) {
        const loader *load = project_audio(work, i)->sound->load;
        while (load && take_wait(loader_take(load), INT64_MAX, 0.1).growing) {
            if (!progress_report(progress, timeline_progress(work), error)) {
                return false;
            }
        }
        if (!progress_report(progress, timeline_progress(work), error) ||
            !check_track(clip, i, error)) {
            return false;
        }
    }
    return true;
}

static bool find_stretch(picture_clip *clip, const render_scene *scene, cqt_error *error) {
    const picture_request *request = &clip->request;
    double length_seconds = 0;
    for (size_t i = 0; i < SCENE_LAYERS && clip->line.shown[i]; i++) {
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
    for (size_t i = 0; i < SCENE_LAYERS && clip->line.shown[i]; i++) {
        scene->layers[i].name = clip->line.layers[i].name.text;
    }
    const event_list *marks = project_events(clip->request.work, ROLE_MARKS);
    scene->marks = (scene_marks){
        event_list_all(marks),
        event_list_near(marks, clip->time.start_seconds, clip->time.end_seconds), .chosen = NULL};
    clip->subtitle = caption_subtitle(scene, settings, params);
    scene->title = settings_title(settings, scene->layers[0].name);
    /* A figure on paper has its caption below it. */
    const bool untitled = settings->dpi > 0 && !settings->page && scene->title && !*scene->title;
    scene->title = untitled ? NULL : scene->title;
    scene->subtitle = untitled ? NULL : clip->subtitle.text;
}

static bool show(const picture_clip *clip, offscreen *screen, user_settings settings,
                 cqt_error *error) {
    settings.channel = clip->shown;
    settings.a4_auto = false;
    return analysis_configure(screen->analysis, &settings, clip->line.shown, error);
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
    for (size_t i = 0; i < sizeof OVERLAYS / sizeof(const picture_overlay *); i++) {
        if (OVERLAYS[i]->stage && !OVERLAYS[i]->stage(clip, progress, scene, error)) {
            return false;
        }
    }
    check_fonts(screen, scene);
    check_instruments(scene);
    return settle_levels(clip, screen, progress, scene, error);
}
