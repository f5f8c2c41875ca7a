/** The keys that save sound or a picture, or copy a render command. Files go to the current folder
 *  under a name that is new, and are written in the background. Outcomes become messages. */
#pragma once

#include "app/project/recorder.h"
#include "app/viewer/screenshot.h"
#include "app/viewer/sources.h"

/** A file that holds all that a live take had, and so can be named in a render command. */
typedef struct {
    const take *audio; /**< NULL for none. */
    scene_interval time;
    double head_seconds; /**< Of singing. It moves with any more. */
    short_string path;
} saved_take;

/** Start from all zeros. */
typedef struct {
    recorder *sound;
    screenshot *picture;
    saved_take pending, whole;
    short_string live_stem; /**< Names all that is saved from live takes. */
} view_saving;

/** Saves the selection, or else all, of the singing if there is any, or else of the main take.
 *  `extension` is "wav" or "flac". */
void saving_sound(view_saving *saving, view_state *state, const view_sources *sources,
                  const char *extension);

/** One at a time: `saving->picture` must be NULL. */
void saving_picture(view_saving *saving, view_state *state, const view_sources *sources,
                    const view_display *display);

/** The `tonefall render` command for this view, to be freed, or NULL after a message.
 *  `recording` names a file that holds all of the take that is shown, or is NULL. */
char *saving_render_command(view_saving *saving, view_state *state, const view_sources *sources,
                            const char *recording);

/** Tells of what has finished. */
void saving_poll(view_saving *saving, view_state *state);

/** Waits for what is under way, unless a signal says not to. */
void saving_finish(view_saving *saving, view_state *state);
