#include "render/plots/spectrum.h"

#include "render/gl/texture.h"
#include "render/tiles/table.h"

#include <math.h>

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
    for (int i = 0; i < 2; i++)
        curve->textures[i] = texture_create(GL_RGBA32F, (int)rows, 1);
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
    if (grid->rows != curve->grid.rows)
        resize(curve, grid->rows);
    double elapsed_s = scene->spectrum.time_s - curve->time_s;
    bool restart = !curve->shown || !scene->spectrum.peak_hold || elapsed_s < 0 ||
                   elapsed_s > LONGEST_STEP_SECONDS || grid->low_hz != curve->grid.low_hz ||
                   grid->high_hz != curve->grid.high_hz;
    *curve = (spectrum_curve){curve->framebuffer,
                              {curve->textures[1], curve->textures[0]},
                              *grid,
                              scene->spectrum.time_s,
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
    uniform_float(program, "elapsed_seconds", fmax(elapsed_s, 0));
    target_quad(&target, program, target.piece,
                (quad_coordinates){.from = {grid_row_at(&tile->key.grid, grid->low_hz)},
                                   .to = {grid_row_at(&tile->key.grid, grid->high_hz)}});
}

void spectrum_draw(const spectrum_curve *curve, const scene_painter *painter,
                   const color_palette *palette, size_t layer, GLuint program) {
    if (!curve->shown)
        return;
    pixel_rect area = painter->layout->areas[AREA_SPECTRUM];
    bool across = painter->layout->kind == LAYOUT_ACROSS, layered = painter->scheme.layered;
    double height = across ? area.width : area.height;
    rgba_color line = layered ? painter->plot.layers[layer] : color_faded(painter->plot.text, 0.85);
    canvas_flush(painter->canvas);
    target_use(painter->target, program, BLEND_OVER);
    palette_bind(palette, painter, program, layer, &curve->grid);
    texture_bind(program, "curve", 0, curve->textures[0]);
    uniform_int(program, "last_row", (int)curve->grid.rows - 1);
    uniform_float(program, "height", height);
    uniform_float(program, "half_width", 0.5 * painter->layout->scale);
    uniform_float(program, "fill_opacity", layered ? 0.45 : 0.95);
    uniform_color(program, "line_color", line);
    uniform_color(program, "peak_color",
                  color_faded(line, painter->scene->spectrum.peak_hold ? 0.45 : 0));
    target_quad(painter->target, program, area,
                (quad_coordinates){.to = {(double)curve->grid.rows, height}, .transposed = across});
}
