#include "render/plots/waterfall.h"

#include "render/gl/texture.h"
#include "render/tiles/table.h"

#include <math.h>

/** A part of the view, given in pixels from its earliest time and its lowest pitch. */
static pixel_rect part_of(const tile_view *view, int first, int end, int low, int high) {
    pixel_rect rect = view->rect;
    if (view->direction == LAYOUT_ACROSS) {
        return (pixel_rect){rect.x + first, rect_bottom(rect) - high, end - first, high - low};
    }
    return (pixel_rect){rect.x + low, rect_bottom(rect) - end, high - low, end - first};
}

static int pitch_pixels(const tile_view *view) {
    return view->direction == LAYOUT_ACROSS ? view->rect.height : view->rect.width;
}

/** Draws a tile on the view's pixels `first` to `end` - 1, and returns what it covered. */
static pixel_rect draw_tile(const scene_painter *painter, GLuint program, const tile_view *view,
                            const cached_tile *tile, int first, int end) {
    const cqt_grid *own = &tile->key.grid, *shown = &view->key.grid;
    double pixels = pitch_pixels(view), pixels_per_row = pixels / (double)shown->rows;
    double bottom = grid_row_at(shown, own->low_hz) * pixels_per_row;
    double top = grid_row_at(shown, own->high_hz) * pixels_per_row;
    int low = (int)lround(clamp(bottom, 0, pixels)), high = (int)lround(clamp(top, 0, pixels));
    double rows_per_pixel = (double)own->rows / (top - bottom);
    double start = tile_view_position(view, tile, (double)tile->first);
    double columns_per_pixel = view->samples_per_pixel / own->samples_per_column;

    pixel_rect rect = part_of(view, first, end, low, high);
    texture_bind(program, "levels", 0, tile->texture.name);
    uniform_float(program, "last_column", (double)(tile->end - 1 - tile->first));
    target_quad(
        painter->target, program, rect,
        (quad_coordinates){{(low - bottom) * rows_per_pixel, (first - start) * columns_per_pixel},
                           {(high - bottom) * rows_per_pixel, (end - start) * columns_per_pixel},
                           .transposed = view->direction == LAYOUT_ACROSS});
    return rect;
}

/** Where there is no tile. The lanes go on there, as they show where to sing next. */
static void fill_floor(const scene_painter *painter, const tile_view *view, pixel_rect rect) {
    target_fill(painter->target, rect, painter->floor);
    if (rect_is_empty(rect) || view->key.use != TILE_WATERFALL || lane_strength(painter) == 0) {
        return;
    }
    const double a4_hz = painter->scene->naming.a4_hz;
    const note_range notes = visible_notes(painter);
    for (int note = notes.low; note <= notes.high; note++) {
        const double shade = palette_lane_shade(painter, note);
        if (shade > 0) {
            target_fill(
                painter->target,
                band_of(rect, view->direction == LAYOUT_DOWN,
                        layout_hz_position(painter->layout, cqt_note_to_hz(note - 0.5, a4_hz)),
                        layout_hz_position(painter->layout, cqt_note_to_hz(note + 0.5, a4_hz))),
                color_mix(painter->floor, painter->plot.text, shade));
        }
    }
}

static void draw_view(const scene_painter *painter, tile_cache *tiles, const tile_view *view,
                      const color_palette *palette, GLuint program) {
    size_t layer = view->key.layer;
    target_use(painter->target, program, layer_blend(painter, layer));
    for (int first = 0; first < tile_view_pixels(view);) {
        tile_run run = tile_table_run(tiles, view, first);
        pixel_rect covered = {0};
        if (run.tile) {
            palette_bind(palette, painter, program, layer,
                         view->key.use == TILE_WATERFALL ? &run.tile->key.grid : NULL);
            covered = draw_tile(painter, program, view, run.tile, first, run.end);
        }
        pixel_rect whole_run = part_of(view, first, run.end, 0, pitch_pixels(view));
        for (rect_side side = 0; layer == 0 && side < SIDE_COUNT; side++) {
            fill_floor(painter, view, rect_beside(whole_run, covered, side));
        }
        first = run.end;
    }
}

void draw_waterfalls(const scene_painter *painter, tile_cache *tiles, const color_palette *palette,
                     GLuint program) {
    for (tile_use use = TILE_WATERFALL; use <= TILE_OVERVIEW; use++) {
        for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
            tile_view view = tile_view_of(tiles, painter->scene, painter->layout,
                                          painter->target->piece, layer, use);
            if (view.first_column < view.end_column) {
                draw_view(painter, tiles, &view, palette, program);
            } else if (layer == 0) {
                fill_floor(painter, &view, view.rect);
            }
        }
    }
}
