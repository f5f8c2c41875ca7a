/** The audio that a picture or a video shows: a file, perhaps one to compare, and a stretch. */
#pragma once

#include "app/picture/offscreen.h"
#include "app/platform/text.h"
#include "app/project/loader.h"

/** What a picture or a video is to show. */
typedef struct {
    user_settings settings;
    const char *path, *compare; /**< The second may be NULL. */
    decoder_options decoding;
    double start_seconds;
    double duration_seconds; /**< 0 is to the end. */
    double fps;              /**< 0 for a still picture. */
} picture_request;

/** All zeros is closed. */
typedef struct {
    picture_request
        request;          /**< A copy, in which to put the estimate for --a4 auto before staging. */
    channel_choice shown; /**< The chosen channel as the takes have it: a picture loads no other. */
    const char *paths[SCENE_LAYERS];
    loader *loaders[SCENE_LAYERS];
    scene_interval time;
    short_string subtitle;
} picture_clip;

/** Starts decoding in the background. Close the clip even if this fails. */
bool clip_open(picture_clip *clip, const picture_request *request, cqt_error *error);

/** First takes its audio away from `screen`, which may be NULL. */
void clip_close(picture_clip *clip, offscreen *screen);

/** The work of transforming it, by its stated length. Fails if the options do not suit it. */
bool clip_estimate_flop(const picture_clip *clip, double *flop, cqt_error *error);

/** Waits until it is decoded. */
bool clip_await(const picture_clip *clip, const progress_meter *progress, cqt_error *error);

/** Then shows it in `screen`, and makes a scene of all of the clip's stretch.
 *  The scene points into the clip. */
bool clip_stage(picture_clip *clip, offscreen *screen, const progress_meter *progress,
                render_scene *scene, cqt_error *error);

/** The take of the main file. */
take *clip_take(const picture_clip *clip);
