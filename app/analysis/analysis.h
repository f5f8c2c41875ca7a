/** Everything between takes and the renderer, for the window, pictures and video alike.
 *
 *  Each picture is made in four steps:
 *
 *      analysis_configure(...);   the settings and the takes; free unless they changed
 *      analysis_describe(...);    starts a scene, to which the caller adds size, view and controls
 *      analysis_update(...);      has a worker thread paint and measure what that scene lacks
 *      renderer_draw(renderer, analysis_tiles(...), ...);
 *
 *  Call all of it from one thread: the one whose OpenGL context holds the tiles. */
#pragma once

#include "app/formats/stats.h"
#include "app/project/settings.h"
#include "app/project/take.h"
#include "render/tiles.h"

typedef struct analysis analysis;

typedef struct {
    cqt_device_options device;
    interop_kind interop;
    /** With this, the device opens in the background, and meanwhile CQT_BACKEND_AUTO paints on the
     *  CPU. The thread that opens it calls this first, to make `device.gl` current there, and again
     *  to let it go. So `device.gl` is a spare context that shares objects with the drawing one.
     *  Without this, analysis_create opens the device, with `device.gl` current if there is one. */
    void (*lend_gl)(void *context, bool current);
    /** Called on another thread when `news` becomes true. May be NULL. */
    void (*wake)(void *context);
    void *context;
} analysis_setup;

analysis *analysis_create(const analysis_setup *setup, cqt_error *error);

/** Needs the OpenGL context current, if there has been an update. */
void analysis_destroy(analysis *an);

/** Copies the settings, and shows the first of `takes` with the others over it, up to the first
 *  NULL. A failure, such as a range or a channel that the first lacks, changes nothing. Takes that
 * are no longer shown may be destroyed on return. */
bool analysis_configure(analysis *an, const user_settings *settings,
                        take *const takes[SCENE_LAYERS], cqt_error *error);

/** A scene with all that follows from the settings and the takes as they are now: its look, levels,
 *  naming, layers, whether the tuner and chroma ring are shown, and the whole range of pitch as its
 *  view. Under --a4 auto the naming has the estimate, and under --auto-level so do the levels. */
render_scene analysis_describe(analysis *an);

typedef struct {
    /** The longest to wait for the spectrum, the live edge and the readouts. 0 never waits. */
    double wait_seconds;
    /** Waits for everything else as well, within the same time. */
    bool complete;
    const pixel_rect *piece; /**< The part of the scene that needs tiles; NULL is all. */
} analysis_request;

/** Stores the tiles that are ready and adds the newest readouts to `scene`: traces, gaps, lit keys,
 *  tuner, chroma, automatic levels, and the level under the pointer. What they point to lasts until
 *  the next update. Work that earlier scenes asked for is dropped. Call it after renderer_create.
 *  A failure is final: the device did not open or broke, or a take could not be read. */
bool analysis_update(analysis *an, render_scene *scene, const analysis_request *request,
                     cqt_error *error);

tile_cache *analysis_tiles(const analysis *an);

typedef struct {
    /** Another update would improve the picture. Until then there is no need to draw. */
    bool news;
    /** The last scene still lacks something, or the device is still opening. */
    bool busy;
    /** How much of the work since it was last idle is done, from 0 to 1. */
    double progress;
    /** How many samples of the main take the newest stored spectrum or live edge had heard. */
    int64_t samples_shown;
    /** The device that paints, or NULL while a named one is opening. */
    const cqt_device *device;
    /** --a4 auto has found a tuning. */
    bool tuned;
} analysis_status;

analysis_status analysis_check(analysis *an);

/** The main take's transform with its defaults filled in; all zeros if there is no take. */
const cqt_params *analysis_params(const analysis *an);

/** Sets the device and the interop, and adds the time of each stage since the last call. */
void analysis_add_stats(analysis *an, run_stats *stats);
