/** One page for a pupil: the bars and marks in up to three rows, the score, and what to work on. */
#pragma once

#include "app/picture/clip.h"
#include "app/platform/output.h"

/** Makes the settings suit paper, except for those that a flag gave. */
void page_adapt(user_settings *settings);

/** As still_write. */
bool page_write(offscreen *screen, const picture_clip *clip, render_scene scene, output *out,
                const progress_meter *progress, run_stats *stats, cqt_error *error);

/** In practice_overlay.c. */
const struct practice_session *clip_practice(const picture_clip *clip);
