/** A clip as a moving picture with its sound. */
#pragma once

#include "app/picture/clip.h"

/** The most that H.264's highest level holds. */
enum { VIDEO_MAX_SIDE = 8192, VIDEO_MAX_PIXELS = 8192 * 4320 };

/** Refuses a size past the limits, and makes odd sides even, with a warning. */
bool video_fit_size(pixel_size *size, cqt_error *error);

/** `scene` is clip_stage's. Writes an MP4 to `out`, and adds to `stats`. */
bool video_write(offscreen *screen, const picture_clip *clip, render_scene scene, output *out,
                 const progress_meter *progress, run_stats *stats, cqt_error *error);
