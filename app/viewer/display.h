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
    timeline shown;         /**< What the analysis has, which is held until it lets go. */
    bool has_shown_audio;
    double caught_up_seconds; /**< The clock when there was last nothing to paint. */
    frame_pacing pacing;
    run_stats stats;

    render_scene scene; /**< The last one drawn, with `chrome`. */
    view_chrome chrome;
    double composed_seconds;
    int64_t heard_samples; /**< How much of a live take the last frame had. */
    int64_t timed_samples; /**< Latency has been noted up to here; 0 after a break. */
} view_display;

/** Leaves the window hidden. A device or an interop that was named has been tried on return. */
bool display_open(view_display *display, const drawing_options *drawing,
                  const user_settings *settings, const window_options *how, cqt_error *error);
void display_close(view_display *display);

/** Has the analysis follow the settings and these takes. Settings that it refuses are taken back,
 *  with a message. It fails only if a flag or the config does not fit the first
 *  take. */
bool display_configure(view_display *display, view_state *state, const timeline *line,
                       cqt_error *error);

/** Lets go of the takes, so that they can be destroyed. */
void display_release_takes(view_display *display);

/** Fills in the range of pitch and the levels. */
void display_observe(view_display *display, view_facts *facts);

/** Fills in the compute device, the frame rate, the tuning and the progress of painting. `loaded`
 *  must be there already. */
void display_describe(view_display *display, chrome_status *status);

/** Whether a live take has grown enough to draw a frozen view again for its overview. */
bool display_overview_lags(const view_display *display, const view_state *state);

/** Starts `display->scene`. Update the analysis with it, and then draw it. */
void display_compose(view_display *display, const view_state *state, const chrome_status *status);
bool display_draw(view_display *display, const view_state *state, cqt_error *error);

/** Notes how long the audio that the last frame added took to get there. NULL marks a break. */
void display_time_latency(view_display *display, capture *input);

/** All but what concerns the audio. Under --verbose it also prints the times. */
run_stats display_stats(view_display *display);
