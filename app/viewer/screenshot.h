/** A picture of the window on its way to a PNG file, which a thread of its own compresses. */
#pragma once

#include "app/platform/output.h"
#include "app/viewer/display.h"

typedef struct screenshot screenshot;

/** Draws the scene again, off screen, where no other window can cover it. It takes over `out`,
 *  even on failure. */
screenshot *screenshot_start(const view_display *display, const render_scene *scene, output *out,
                             cqt_error *error);

/** Whether screenshot_finish would be instant. */
bool screenshot_done(const screenshot *shot);
bool screenshot_finish(screenshot *shot, cqt_error *error);

/** The file's name. Call it after screenshot_finish. */
const char *screenshot_path(const screenshot *shot);

void screenshot_destroy(screenshot *shot);
