#include "app/picture/video.h"

#include "app/picture/mp4.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum { SOUND_BLOCK_FLOATS = 16384 };

typedef struct {
    offscreen *screen;
    const picture_clip *clip;
    render_scene scene; /**< What all frames have in common. */
    double fps;
    mp4_writer *writer;
    bool begun; /**< The writer's pixels hold an earlier frame. */
    int64_t next_sample;
    run_stats *stats;

    /** Each frame is encoded on a thread, while the next is drawn. */
    pthread_t encoder;
    bool encoding, encoded;
    int64_t encoded_frame;
    cqt_error encoding_error;
} film;

bool video_fit_size(pixel_size *size, cqt_error *error) {
    const pixel_size even = {size->width + size->width % 2, size->height + size->height % 2};
    if (even.width > VIDEO_MAX_SIDE || even.height > VIDEO_MAX_SIDE ||
        even.width * even.height > VIDEO_MAX_PIXELS) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "--size %dx%d is too large for a video, which can be %d pixels a side and "
                        "as large as 8192x4320",
                        size->width, size->height, VIDEO_MAX_SIDE);
    }
    if (even.width != size->width || even.height != size->height) {
        report_warning("players need a video's sides to be even; making it %dx%d", even.width,
                       even.height);
    }
    *size = even;
    return true;
}

/** A rectangle around every part that can change from frame to frame. */
static pixel_rect moving_part(const render_scene *scene) {
    const scene_layout layout = layout_scene(scene);
    int left = scene->width, top = scene->height, right = 0, bottom = 0;
    for (area_kind kind = AREA_WATERFALL; kind < AREA_COUNT; kind++) {
        const pixel_rect area = layout.areas[kind];
        const bool still = kind == AREA_HEADER || kind == AREA_HZ_AXIS || kind == AREA_COLOR_BAR;
        if (!still && !rect_is_empty(area)) {
            left = min_int(left, area.x);
            top = min_int(top, area.y);
            right = max_int(right, rect_right(area));
            bottom = max_int(bottom, rect_bottom(area));
        }
    }
    return (pixel_rect){left, top, right - left, bottom - top};
}

/** The newest column and the spectrum show the audio that plays while the frame is on screen. */
static bool draw_frame(film *reel, double end_seconds, const progress_meter *progress,
                       cqt_error *error) {
    const user_settings *settings = &reel->clip->request.settings;
    render_scene scene = reel->scene;
    scene.view.start_seconds = end_seconds - settings->span_seconds;
    scene.view.span_seconds = settings->span_seconds;
    scene.spectrum.shown = !scene.bare;
    scene.spectrum.time_seconds = end_seconds;
    scene.spectrum.span_seconds = 1 / reel->fps;
    if (!offscreen_analyse(reel->screen, &scene, NULL, progress, error)) {
        return false;
    }
    clip_finish_scene(reel->clip, &scene);
    const double began_seconds = clock_seconds();
    const mp4_pixels pixels = mp4_writer_pixels(reel->writer);
    const pixel_rect piece =
        reel->begun ? moving_part(&scene) : (pixel_rect){0, 0, scene.width, scene.height};
    uint8_t *corner = pixels.bgra + (size_t)piece.y * pixels.stride_bytes + 4 * (size_t)piece.x;
    reel->begun = true;
    const bool drawn =
        renderer_capture_bgra(reel->screen->renderer, analysis_tiles(reel->screen->analysis),
                              &scene, &piece, corner, pixels.stride_bytes, error);
    stats_add_time(reel->stats, "draw", clock_seconds() - began_seconds);
    reel->stats->frames_drawn += drawn;
    return drawn;
}

/** I and Q are of no use to the ear, so a video of a sideband sounds as that sideband. */
static bool has_sideband(const picture_clip *clip) {
    return channel_reach_samples(clip->request.settings.channel, CQT_MIN_SAMPLE_RATE) > 0;
}

static bool add_sound(film *reel, double until_seconds, cqt_error *error) {
    const audio_reader audio = take_reader(reel->clip->line.heard);
    const audio_format format = audio.format;
    const int64_t end =
        llround(fmin(until_seconds, reel->clip->time.end_seconds) * format.sample_rate);
    while (reel->next_sample < end) {
        float block[SOUND_BLOCK_FLOATS];
        const size_t most = SOUND_BLOCK_FLOATS / format.channels;
        const size_t left = (size_t)(end - reel->next_sample), count = left < most ? left : most;
        if (!(has_sideband(reel->clip)
                  ? channel_read(reel->clip->request.settings.channel, &audio, reel->next_sample,
                                 count, block, error)
                  : audio.read(audio.context, reel->next_sample, count, block, error)) ||
            !mp4_writer_add_sound(reel->writer, block, count, error)) {
            return false;
        }
        reel->next_sample += (int64_t)count;
    }
    return true;
}

static double frame_end_seconds(const film *reel, int64_t frame) {
    return reel->clip->time.start_seconds + (double)(frame + 1) / reel->fps;
}

static void *encode(void *context) {
    film *reel = context;
    reel->encoded =
        mp4_writer_add_frame(reel->writer, reel->encoded_frame, &reel->encoding_error) &&
        add_sound(reel, frame_end_seconds(reel, reel->encoded_frame), &reel->encoding_error);
    return NULL;
}

static bool begin_encoding(film *reel, int64_t frame, cqt_error *error) {
    reel->encoded_frame = frame;
    const int code = pthread_create(&reel->encoder, NULL, encode, reel);
    reel->encoding = code == 0;
    return reel->encoding ||
           cqt_fail(error, CQT_ERROR_MEMORY, "cannot start a thread: %s", strerror(code));
}

static bool await_encoding(film *reel, cqt_error *error) {
    if (!reel->encoding) {
        return true;
    }
    pthread_join(reel->encoder, NULL);
    reel->encoding = false;
    return reel->encoded ||
           cqt_fail(error, reel->encoding_error.code, "%s", reel->encoding_error.message);
}

static bool shoot(film *reel, const progress_meter *progress, cqt_error *error) {
    const scene_interval time = reel->clip->time;
    const double fps = reel->fps;
    const int64_t frames =
        (int64_t)fmax(1, ceil((time.end_seconds - time.start_seconds) * fps - 1e-6));
    for (int64_t i = 0; i < frames; i++) {
        const progress_meter part = progress_part(progress, (double)i, (double)frames);
        if (!draw_frame(reel, frame_end_seconds(reel, i), &part, error)) {
            return false;
        }
        const double began_seconds = clock_seconds();
        mp4_writer_convert(reel->writer, i);
        const bool written = await_encoding(reel, error) && begin_encoding(reel, i, error) &&
                             (i + 1 < frames || (await_encoding(reel, error) &&
                                                 mp4_writer_finish(reel->writer, error)));
        stats_add_time(reel->stats, "encode", clock_seconds() - began_seconds);
        if (!written) {
            return false;
        }
    }
    return true;
}

/** 23.976, 29.97 and their kin are how people write a whole number times 1000/1001. */
static AVRational exact_rate(double fps) {
    const AVRational ntsc = {1000 * (int)ceil(fps), 1001};
    return fps != ceil(fps) && fabs(av_q2d(ntsc) - fps) < 0.005 ? ntsc : av_d2q(fps, 1 << 16);
}

bool video_write(offscreen *screen, const picture_clip *clip, render_scene scene, output *out,
                 const progress_meter *progress, run_stats *stats, cqt_error *error) {
    audio_format sound = take_format(clip->line.heard);
    sound.channels = has_sideband(clip) ? 1 : sound.channels;
    const AVRational fps = exact_rate(clip->request.fps);
    film reel = {
        .screen = screen,
        .clip = clip,
        .scene = scene,
        .fps = av_q2d(fps),
        .writer = mp4_writer_create(out, clip->request.settings.size, fps, sound, error),
        .next_sample = llround(clip->time.start_seconds * sound.sample_rate),
        .stats = stats,
    };
    renderer_set_scrolling(screen->renderer, true);
    const bool written = reel.writer && shoot(&reel, progress, error);
    await_encoding(&reel, NULL);
    renderer_set_scrolling(screen->renderer, false);
    mp4_writer_destroy(reel.writer);
    return written;
}
