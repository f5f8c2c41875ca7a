/** A picture of the window on its way to a PNG file, which a thread of its own compresses. */
#pragma once

#include "app/media/output.h"
#include "app/viewer/display.h"

typedef struct snapshot snapshot;

/** Draws the scene again, off screen, where no other window can cover it. It takes over `out`,
 *  even on failure. */
snapshot *snapshot_start(const view_display *display, const render_scene *scene, output *out,
                         cqt_error *error);

/** Whether snapshot_finish would be instant. */
bool snapshot_done(const snapshot *shot);
bool snapshot_finish(snapshot *shot, cqt_error *error);

/** The file's name. Call it after snapshot_finish. */
const char *snapshot_path(const snapshot *shot);

void snapshot_destroy(snapshot *shot);
