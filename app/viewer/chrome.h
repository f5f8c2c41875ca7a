/** What the viewer adds to a scene: status line, messages, marks, pointer and playhead. */
#pragma once

#include "app/platform/text.h"
#include "app/project/timeline.h"
#include "app/sound/capture/capture.h"
#include "app/viewer/state.h"

/** What the status line tells that the view state does not hold. */
typedef struct {
    short_string name;    /**< Of the file or input. */
    const timeline *line; /**< The tracks that are drawn. It outlives the scene. May be NULL. */
    const track_audio *troubled; /**< A file that is missing or has changed, or NULL. */
    bool has_input;
    capture_status input;
    sound_status output;
    bool recording, saving;
    bool edited;                /**< There are edits, and no project has been named to keep them. */
    bool unsaved;               /**< The project cannot be written. */
    double exported;            /**< From 0 to 1; 1 unless an export is running. */
    const char *compute_device; /**< NULL while it opens. */
    bool shared;
    double frames_per_second;
    double a4_hz;   /**< 0 unless it is worth a mention. */
    double loaded;  /**< From 0 to 1. */
    double painted; /**< How much of that, from 0 to 1. A short delay does not count. */
    bool compiling;
} chrome_status;

/** Everything that can change on screen while the view rests. */
typedef struct {
    char left[1024];
    short_string right;
    view_message toast;

    char banner[1024];
    bool clipped;
} chrome_text;

/** What a scene's pointers lead to. */
typedef struct {
    chrome_text text;
} view_chrome;

void chrome_write_text(chrome_text *text, const view_state *state, const chrome_status *status);

bool chrome_text_equal(const chrome_text *a, const chrome_text *b);

/** `chrome` must last as long as `scene` is used. */
void chrome_add(render_scene *scene, view_chrome *chrome, const view_state *state,
                const chrome_status *status);
