/** What it takes to draw with no window, kept from one file to the next. Use it on one thread. */
#pragma once

#include "app/analysis/analysis.h"
#include "app/analysis/drawing_options.h"
#include "app/platform/headless.h"
#include "render/renderer.h"

#include <pthread.h>

typedef struct {
    headless *gl;
    scene_renderer *renderer;
    analysis *analysis;
    bool warned_of_fonts;

    drawing_options how;
    bool starting; /**< Until offscreen_await, `gl` and `renderer` belong to `starter`. */
    pthread_t starter;
    cqt_error failure;
} offscreen;

offscreen *offscreen_open(const drawing_options *how, cqt_error *error);

/** The same, but OpenGL starts in the background if sharing with OpenCL was not asked for, and is
 *  then not used. Only the analysis may be configured and described before offscreen_await. */
offscreen *offscreen_open_early(const drawing_options *how, cqt_error *error);

/** Waits for OpenGL, while the analysis starts on what `scene` needs. */
bool offscreen_await(offscreen *screen, render_scene *scene, cqt_error *error);

void offscreen_close(offscreen *screen);

/** Hears how far long work has come, from 0 to 1, and fails to stop it. */
typedef struct {
    bool (*report)(void *context, double fraction, cqt_error *error);
    void *context;
    double from, to; /**< The share of the whole that this work is. */
} progress_meter;

bool progress_report(const progress_meter *meter, double fraction, cqt_error *error);

/** A meter for part `index` of `count` equal parts. */
progress_meter progress_part(const progress_meter *meter, double index, double count);

/** Finishes all the analysis that `piece` of the scene needs, or all of it if that is NULL, and
 *  adds the readouts to it. */
bool offscreen_analyse(offscreen *screen, render_scene *scene, const pixel_rect *piece,
                       const progress_meter *progress, cqt_error *error);
