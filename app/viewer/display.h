/** Puts the view state on the screen: the window, the renderer and the analysis that feeds it. */
#pragma once

#include "app/analysis/analysis.h"
#include "app/platform/window.h"
#include "app/viewer/chrome.h"
#include "app/viewer/pacing.h"
#include "app/viewer/viewer.h"
#include "render/renderer.h"

/** Start from all zeros. */
typedef struct {
    window *win;
    scene_renderer *renderer;
    analysis *an;
    user_settings accepted; /**< The last settings that the analysis took. */
    bool has_shown_audio;
    double caught_up_seconds; /**< The clock when there was last nothing to paint. */
    frame_pacing pacing;
    run_stats stats;

    render_scene scene; /**< The last one drawn, with `chrome`. */
    view_chrome chrome;
    int64_t timed_samples; /**< Latency has been noted up to here; 0 after a break. */
} view_display;

/** Leaves the window hidden. A device or an interop that was named has been tried on return. */
bool display_open(view_display *display, const viewer_request *request, const window_options *how,
                  cqt_error *error);
void display_close(view_display *display);

/** Has the analysis follow the settings and these takes. Settings that it refuses are taken back,
 *  with a message. It fails only if those that the viewer started with do not fit the first
 *  take. */
bool display_configure(view_display *display, view_state *state, take *main, take *second,
                       cqt_error *error);

/** Lets go of the takes, so that they can be destroyed. */
void display_release_takes(view_display *display);

/** Fills in the range of pitch and the levels. */
void display_observe(view_display *display, view_facts *facts);

/** Fills in the compute device, the frame rate, the tuning and the progress of painting. `loaded`
 *  must be there already. */
void display_describe(view_display *display, chrome_status *status);

/** Draws a frame, shows it, and gives its layout to `state`. */
bool display_draw(view_display *display, view_state *state, const chrome_status *status,
                  const analysis_request *request, cqt_error *error);

/** Notes how long the audio that the last frame added took to get there. NULL marks a break. */
void display_time_latency(view_display *display, capture *input);

/** All but what concerns the audio. Under --verbose it also prints the times. */
run_stats display_stats(view_display *display);
