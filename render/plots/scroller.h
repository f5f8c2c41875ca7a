/** Keeps a video's coloured waterfall from frame to frame, so that only its new columns are drawn.
 *  In software, to copy a pixel costs a twentieth of drawing it. */
#pragma once

#include "render/gl/framebuffer.h"
#include "render/plots/palette.h"
#include "render/tiles.h"

/** Start from all zeros. The ring runs along time. */
typedef struct {
    frame_buffer ring;
    double start_sample; /**< Of the view that it holds. */
    int offset;          /**< Where in the ring the waterfall's left or top edge is. */
} waterfall_scroller;

void scroller_release(waterfall_scroller *scroller);

/** Does what draw_waterfalls does, into `framebuffer`, whose piece has the whole waterfall and its
 *  top row first. It overwrites the rest of the piece, so call it first. */
void scroller_draw(waterfall_scroller *scroller, const scene_painter *painter, tile_cache *tiles,
                   const color_palette *palette, GLuint program, GLuint framebuffer);
