#include "render/plots/scroller.h"

#include "render/plots/waterfall.h"
#include "render/tiles/table.h"

#include <math.h>

/* The newest columns are drawn twice, as layers may round their scrolling differently. */
enum { OVERLAP_COLUMNS = 2 };

void scroller_release(waterfall_scroller *scroller) {
    framebuffer_release(&scroller->ring);
    *scroller = (waterfall_scroller){0};
}

/** `count` columns of a rectangle, from its left or top edge. */
static pixel_rect columns_of(pixel_rect rect, bool across, int first, int count) {
    return across ? (pixel_rect){rect.x + first, rect.y, count, rect.height}
                  : (pixel_rect){rect.x, rect.y + first, rect.width, count};
}

/** Copies between `rect` of the picture and the ring's columns from `first` on. */
static void exchange(const waterfall_scroller *scroller, const scene_layout *layout, int first,
                     GLuint picture, pixel_rect rect, bool into_ring) {
    const bool across = layout->kind == LAYOUT_ACROSS;
    const pixel_rect ring = {0, 0, rect.width, rect.height};
    const int length = layout_columns(layout), count = across ? rect.width : rect.height;
    glDisable(GL_SCISSOR_TEST);
    for (int done = 0, run; done < count; done += run) {
        const int at = (scroller->offset + first + done) % length;
        run = min_int(count - done, length - at);
        const pixel_rect in_ring = columns_of(ring, across, at, run);
        const pixel_rect in_picture = columns_of(rect, across, done, run);
        if (into_ring) {
            framebuffer_copy(picture, in_picture, scroller->ring.name, in_ring);
        } else {
            framebuffer_copy(scroller->ring.name, in_ring, picture, in_picture);
        }
    }
}

void scroller_draw(waterfall_scroller *scroller, const scene_painter *painter, tile_cache *tiles,
                   const color_palette *palette, GLuint program, GLuint framebuffer) {
    const scene_layout *layout = painter->layout;
    const pixel_rect area = layout->areas[AREA_WATERFALL];
    const bool across = layout->kind == LAYOUT_ACROSS;
    const int length = layout_columns(layout);
    const tile_view view = tile_view_of(tiles, painter->scene, layout, area, 0, TILE_WATERFALL);
    const double moved =
        round((view.start_sample - scroller->start_sample) / view.samples_per_pixel);
    int fresh = length;
    if (!scroller->ring.name) {
        framebuffer_reserve(&scroller->ring, area);
    } else if (moved >= 0 && moved < length) {
        scroller->offset =
            (scroller->offset + (across ? (int)moved : length - (int)moved)) % length;
        fresh = min_int((int)moved + OVERLAP_COLUMNS, length);
    }
    scroller->start_sample = view.start_sample;

    const int first = across ? length - fresh : 0;
    const draw_target strip = {columns_of(area, across, first, fresh), true};
    scene_painter strip_painter = *painter;
    strip_painter.target = &strip;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    target_begin(&strip);
    draw_waterfalls(&strip_painter, tiles, palette, program);
    exchange(scroller, layout, first, framebuffer,
             (pixel_rect){0, 0, strip.piece.width, strip.piece.height}, true);
    const pixel_rect piece = painter->target->piece;
    exchange(scroller, layout, 0, framebuffer,
             (pixel_rect){area.x - piece.x, area.y - piece.y, area.width, area.height}, false);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    target_begin(painter->target);
}
