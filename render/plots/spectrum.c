#include "render/plots/spectrum.h"

#include "render/gl/texture.h"
#include "render/tiles/table.h"

#include <math.h>

enum { QUAD_VERTICES = 6, BAND_ROWS = 16 };

/** A step in time longer than this is a jump to another place, whose peaks start afresh. */
static const double LONGEST_STEP_SECONDS = 1;

void spectrum_release(spectrum_curve *curve) {
    glDeleteFramebuffers(1, &curve->framebuffer);
    glDeleteTextures(2, curve->textures);
    *curve = (spectrum_curve){0};
}

static void resize(spectrum_curve *curve, size_t rows) {
    spectrum_release(curve);
    glGenFramebuffers(1, &curve->framebuffer);
    for (int i = 0; i < 2; i++) {
        curve->textures[i] = texture_create(GL_RGBA16F, (int)rows, 1);
    }
}

void spectrum_update(spectrum_curve *curve, const scene_painter *painter, tile_cache *tiles,
                     size_t layer, GLuint program) {
    const render_scene *scene = painter->scene;
    tile_view view =
        tile_view_of(tiles, scene, painter->layout, painter->target->piece, layer, TILE_SPECTRUM);
    const cached_tile *tile = tile_table_spectrum(tiles, &view);
    if (!tile) {
        curve->shown = false;
        return;
    }
    const cqt_grid *grid = &view.key.grid;
    if (grid->rows != curve->grid.rows) {
        resize(curve, grid->rows);
    }
    double elapsed_seconds = scene->spectrum.time_seconds - curve->time_seconds;
    bool restart = !curve->shown || !scene->spectrum.peak_hold || elapsed_seconds < 0 ||
                   elapsed_seconds > LONGEST_STEP_SECONDS || grid->low_hz != curve->grid.low_hz ||
                   grid->high_hz != curve->grid.high_hz;
    *curve = (spectrum_curve){curve->framebuffer,
                              {curve->textures[1], curve->textures[0]},
                              *grid,
                              scene->spectrum.time_seconds,
                              true};

    draw_target target = {.piece = {0, 0, (int)grid->rows, 1}};
    glBindFramebuffer(GL_FRAMEBUFFER, curve->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, curve->textures[0],
                           0);
    target_begin(&target);
    target_use(&target, program, BLEND_NONE);
    texture_bind(program, "levels", 0, tile->texture.name);
    texture_bind(program, "previous", 1, curve->textures[1]);
    uniform_int(program, "restart", restart);
    uniform_float(program, "elapsed_seconds", fmax(elapsed_seconds, 0));
    target_quad(&target, program, target.piece,
                (quad_coordinates){.from = {grid_row_at(&tile->key.grid, grid->low_hz)},
                                   .to = {grid_row_at(&tile->key.grid, grid->high_hz)}});
}

static void place_rows(const scene_painter *painter, GLuint program, size_t rows) {
    pixel_rect area = painter->layout->areas[AREA_SPECTRUM], piece = painter->target->piece;
    float width = (float)area.width, height = (float)area.height;
    float left = (float)(area.x - piece.x), bottom = (float)(rect_bottom(area) - piece.y);
    /* Columns: the step of one row, the way from floor to ceiling, and the origin. */
    const GLfloat across[] = {0, -height / (float)rows, width, 0, left, bottom};
    const GLfloat down[] = {width / (float)rows, 0, 0, -height, left, bottom};
    glUniformMatrix3x2fv(glGetUniformLocation(program, "to_pixels"), 1, GL_FALSE,
                         painter->layout->kind == LAYOUT_ACROSS ? across : down);
}

void spectrum_draw_fill(const spectrum_curve *curve, const scene_painter *painter,
                        const color_palette *palette, size_t layer, GLuint program) {
    pixel_rect area = painter->layout->areas[AREA_SPECTRUM];
    if (layer == 0) {
        target_fill(painter->target, area, painter->floor);
    }
    if (!curve->shown) {
        return;
    }
    target_use(painter->target, program, layer_blend(painter, layer));
    palette_bind(palette, painter, program, layer, &curve->grid);
    texture_bind(program, "curve", 0, curve->textures[0]);
    uniform_color(program, "floor_color", painter->floor);
    uniform_float(program, "opacity", painter->scheme.layered ? 0.55 : 1);
    place_rows(painter, program, curve->grid.rows);
    uniform_int(program, "band_rows", BAND_ROWS);
    glDrawArrays(GL_TRIANGLES, 0,
                 QUAD_VERTICES * (((GLsizei)curve->grid.rows + BAND_ROWS - 1) / BAND_ROWS));
}

void spectrum_draw_lines(const spectrum_curve *curve, const scene_painter *painter, size_t layer,
                         GLuint program) {
    if (!curve->shown) {
        return;
    }
    const render_scene *scene = painter->scene;
    rgba_color color = painter->scheme.layered
                           ? painter->plot.layers[layer]
                           : color_mix(painter->floor, painter->plot.text, 0.85);
    target_use(painter->target, program, BLEND_OVER);
    target_clip(painter->target, painter->layout->areas[AREA_SPECTRUM]);
    texture_bind(program, "curve", 0, curve->textures[0]);
    place_rows(painter, program, curve->grid.rows);
    uniform_float(program, "floor_db", scene->floor_db);
    uniform_float(program, "range_db", scene->ceiling_db - scene->floor_db);
    uniform_float(program, "half_width", 0.5 * scene->scale);
    for (int peaks = scene->spectrum.peak_hold; peaks >= 0; peaks--) {
        uniform_int(program, "peaks", peaks);
        uniform_color(program, "line_color", color_mix(painter->floor, color, peaks ? 0.42 : 1));
        glDrawArrays(GL_TRIANGLES, 0, QUAD_VERTICES * ((GLsizei)curve->grid.rows - 1));
    }
    target_clip(painter->target, painter->target->piece);
}
