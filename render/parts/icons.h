#pragma once

#include "render/gl/canvas.h"

/** Fills a square with an icon drawn in strokes. The colour must be opaque, as strokes overlap. */
void draw_icon(shape_canvas *canvas, icon_kind icon, pixel_rect square, rgba_color color);
