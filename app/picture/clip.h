/** The audio that a picture or a video shows: a project's tracks, and a stretch. */
#pragma once

#include "app/picture/offscreen.h"
#include "app/platform/text.h"
#include "app/project/timeline.h"

/** What a picture or a video is to show. */
typedef struct {
    user_settings settings;
    project *work;    /**< Its audio is closed. It outlives the clip. */
    const char *name; /**< Of the project's file, if it has one; its settings are not looked at. */
    const char *part; /**< Of a target; may be NULL. */
    double start_seconds;
    double duration_seconds; /**< 0 is to the end. */
    double fps;              /**< 0 for a still picture. */
} picture_request;

/** All zeros is closed. */
typedef struct {
    picture_request
        request;          /**< A copy, in which to put the estimate for --a4 auto before staging. */
    channel_choice shown; /**< The chosen channel as the takes have it: a picture loads no other. */
    timeline line;
    /* Each overlay's own. */
    struct notes_picture *notes;
    struct music_picture *music;
    struct practice_picture *practice;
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
bool clip_await(picture_clip *clip, const progress_meter *progress, cqt_error *error);

/** Then shows it in `screen`, and makes a scene of all of the clip's stretch.
 *  The scene points into the clip. */
bool clip_stage(picture_clip *clip, offscreen *screen, const progress_meter *progress,
                render_scene *scene, cqt_error *error);

/** Adds the overlays' part to a scene that has its view and its readouts. */
void clip_finish_scene(const picture_clip *clip, render_scene *scene);

/** The main track's take on the timeline, or the first that is shown. */
take *clip_take(const picture_clip *clip);
