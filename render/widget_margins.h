/** Draws a scene's widgets. The margins that hold the bars and the panel seldom change, and to copy
 *  one costs a fraction of drawing it, so each is kept as pixels. */
#pragma once

#include "render/gl/framebuffer.h"
#include "render/painter.h"

enum { WIDGET_MARGINS = 2, MARGIN_BANDS = 16 };

typedef struct {
    pixel_rect rect;
    frame_buffer pixels;
    /** Of what the pixels show: in all, and from the top down. */
    uint64_t hash, band_hashes[MARGIN_BANDS];
} widget_margin;

/** Start from all zeros. */
typedef struct {
    widget_margin each[WIDGET_MARGINS];
    pixel_rect rest; /**< The scene without them. */
} widget_margins;

void widget_margins_release(widget_margins *margins);

/** Draws what has changed in them. Call it before `canvas_begin` and `target_begin`. */
void widget_margins_update(widget_margins *margins, const scene_painter *painter,
                           GLuint canvas_program);

/** Into `framebuffer`, which is bound. It covers all of each margin. */
void draw_widgets(const widget_margins *margins, const scene_painter *painter, GLuint framebuffer);
