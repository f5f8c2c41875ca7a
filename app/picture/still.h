/** A clip as one picture, drawn and written in bands, so that memory does not follow its size. */
#pragma once

#include "app/picture/clip.h"

/** `scene` is clip_stage's. Writes a PNG to `out`, and adds to `stats`. */
bool still_write(offscreen *screen, const picture_clip *clip, render_scene scene, output *out,
                 const progress_meter *progress, run_stats *stats, cqt_error *error);
