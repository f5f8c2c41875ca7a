/* tonefall render: each file to a PNG or an MP4. */
#include "app/commands/batch.h"
#include "app/commands/commands.h"

#include "app/analysis/stray_sound.h"
#include "app/picture/page.h"
#include "app/picture/still.h"
#include "app/picture/video.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/project/defaults.h"
#include "app/project/inputs.h"

#include <math.h>

/** Roughly how much of a job is over once its audio is decoded. */
static const double PICTURE_DECODING_SHARE = 0.5, VIDEO_DECODING_SHARE = 0.01;

static bool tell_batch(void *job, double fraction, cqt_error *error) {
    return batch_progress(job, fraction, error);
}

/** Opens it for the first clip, while that is being decoded. */
static offscreen *offscreen_for(batch_lane *lane, batch_job *job, const picture_clip *clip,
                                cqt_error *error) {
    cqt_device_options device = lane->device;
    if (!clip_estimate_flop(clip, &device.expected_flop, error)) {
        return NULL;
    }
    if (!lane->state) {
        const double began_seconds = clock_seconds();
        device.expected_flop *= (double)job->inputs_left;
        const drawing_options drawing = options_drawing(lane->opts, device);
        /* One picture gains more from an early start than from shared textures. */
        const bool lone = job->inputs_left == 1 && lane->opts->format != FORMAT_MP4;
        lane->state = (lone ? offscreen_open_early : offscreen_open)(&drawing, error);
        lane->broken = !lane->state;
        stats_add_time(&job->stats, "start", clock_seconds() - began_seconds);
    }
    return lane->state;
}

static bool find_tuning(const batch_job *job, picture_clip *clip, cqt_error *error) {
    take_channel channel = {clip_take(clip), clip->shown};
    const cqt_source source = take_source(&channel);
    return !clip->request.settings.a4_auto ||
           batch_find_tuning(job, &source, take_format(channel.audio).sample_rate,
                             &clip->request.settings.naming, error);
}

static void warn_of_stray_sound(const batch_job *job, const picture_clip *clip, scene_view view) {
    const take_channel channel = {clip_take(clip), clip->shown};
    const double hz = stray_sound_hz(channel, view);
    /* The widest windows reach past their bins, so the top one stays below half the rate. */
    const double top_hz = floor(0.0045 * take_format(channel.audio).sample_rate) * 100;
    if (hz > 0) {
        report_warning("%s: %s; %s", decoder_name(job->given), stray_sound_describe(hz, view).text,
                       hz < view.low_hz ? "lower --fmin"
                                        : string_of("try --fmax %.0f", top_hz).text);
    }
}

static void warn_of_stray_marks(const batch_job *job, const picture_clip *clip) {
    const event_span marks = event_list_all(project_events(job->work, ROLE_MARKS));
    const bool to_the_end = clip->request.duration_seconds == 0;
    if (to_the_end && marks.count > 0 && marks.events[0].start_seconds > clip->time.end_seconds) {
        report_warning("%s: ends at %.1f s, before the first mark, at %.1f s",
                       decoder_name(job->given), clip->time.end_seconds,
                       marks.events[0].start_seconds);
    }
}

static bool draw(offscreen *screen, picture_clip *clip, batch_job *job, cqt_error *error) {
    const bool is_video = clip->request.fps > 0;
    const double share = is_video ? VIDEO_DECODING_SHARE : PICTURE_DECODING_SHARE;
    const progress_meter decoding = {tell_batch, job, 0, share};
    const progress_meter staging = {tell_batch, job, share, share};
    const progress_meter drawing = {tell_batch, job, share, 1};
    const double began_seconds = clock_seconds();
    render_scene scene;
    if (!clip_await(clip, &decoding, error) || !find_tuning(job, clip, error) ||
        !clip_stage(clip, screen, &staging, &scene, error)) {
        return false;
    }
    warn_of_stray_sound(job, clip, scene.view);
    warn_of_stray_marks(job, clip);
    const double staged_seconds = clock_seconds();
    stats_add_time(&job->stats, "decode", staged_seconds - began_seconds);
    const bool written = (is_video                      ? video_write
                          : clip->request.settings.page ? page_write
                                                        : still_write)(
        screen, clip, scene, job->out, &drawing, &job->stats, error);
    job->stats.sample_rate = take_format(clip_take(clip)).sample_rate;
    job->stats.samples = scene.layers[0].samples;
    job->stats.seconds_drawn = clock_seconds() - staged_seconds;
    analysis_add_stats(screen->analysis, &job->stats);
    return written;
}

static bool add_file(batch_job *job, const char *role, const char *path, decoder_options decoding,
                     cqt_error *error) {
    const track_id id = path ? inputs_add_file(job->work, role, path, decoding, error) : 0;
    if (id) {
        project_find(job->work, id)->sound->may_be_pipe = true;
    }
    return id || !path;
}

/** A file is drawn as a project of one track. */
static bool make_request(const options *opts, batch_job *job, picture_request *request,
                         cqt_error *error) {
    *request = (picture_request){opts->settings,
                                 .name = job->work ? job->given : NULL,
                                 .part = opts->part[0] ? opts->part : NULL,
                                 .start_seconds = opts->start_seconds,
                                 .duration_seconds = opts->duration_seconds,
                                 .fps = opts->format == FORMAT_MP4 ? opts->fps : 0};
    const decoder_options others = {.sample_rate = opts->sample_rate};
    size_t count;
    if (job->work) {
        project_audio(job->work, 0)->sound->decoding = job->decoding;
        /* They read a present moment, which a still picture lacks. */
        if (request->fps == 0) {
            defaults_restore(&job->work->settings, SETTING_TUNER);
            defaults_restore(&job->work->settings, SETTING_CHROMA);
        }
    }
    const bool made = job->work ? settings_overlay(&request->settings, &job->work->settings, error)
                                : (job->work = project_create(error)) &&
                                      add_file(job, ROLE_FILE, job->input, job->decoding, error);
    request->work = job->work;
    if (request->settings.page && request->fps == 0) {
        page_adapt(&request->settings);
    }
    return made && add_file(job, ROLE_FILE, opts->compare, others, error) &&
           add_file(job, ROLE_TARGET, opts->target, others, error) &&
           (!opts->marks || inputs_add_marks(job->work, opts->marks, &count, error));
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    picture_request request;
    if (!make_request(lane->opts, job, &request, error)) {
        return false;
    }
    picture_clip clip;
    offscreen *screen =
        clip_open(&clip, &request, error) ? offscreen_for(lane, job, &clip, error) : NULL;
    const bool written = screen && draw(screen, &clip, job, error);
    /* A missing font or a broken device would fail every other file too. */
    lane->broken |= !written && error->code == CQT_ERROR_DEVICE;
    clip_close(&clip, screen);
    return written;
}

static void release(void *screen) {
    offscreen_close(screen);
}

int command_render(const options *opts) {
    options fitted = *opts;
    cqt_error error;
    if (opts->format == FORMAT_MP4 && !video_fit_size(&fitted.settings.size, &error)) {
        report_error(&error);
        return STATUS_USAGE;
    }
    if (!opts->verbose) {
        headless_silence_drivers();
    }
    return batch_run(&fitted, &(batch_command){.convert = convert, .release = release});
}
