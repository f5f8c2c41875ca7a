#include "render/plots/palette.h"

#include "render/gl/texture.h"

#include <math.h>

/* Each layer has a row for each sounding pitch class, and then one for any pitch. */
enum { LEVELS = 256, LAYER_ROWS = CQT_PITCH_CLASSES + 1, ROWS = SCENE_LAYERS * LAYER_ROWS };
enum { PALETTE_UNIT = 1 };

/** Narrow stripes would pass for partials, so they are fainter. */
static double shade_strength(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    double semitones = 12 * log2(layout->view.high_hz / layout->view.low_hz);
    return fmax(clamp(layout_rows(layout) / semitones / px(painter, 28), 0.35, 1),
                1.25 * lane_strength(painter));
}

double palette_lane_shade(const scene_painter *painter, int note) {
    const render_scene *scene = painter->scene;
    if (!scene->key.degrees) { /* With no key, the lanes are those of a piano. */
        return layout_is_black_key(painter->layout, note) ? 0 : 0.07 * lane_strength(painter);
    }
    if (!cqt_key_contains(scene->key, note, &scene->naming)) {
        return 0;
    }
    return shade_strength(painter) *
           (written_class(painter, note) == scene->key.tonic ? 0.16 : 0.08);
}

static void fill_row(rgba_color *row, const scene_painter *painter, size_t layer, int note) {
    bool any = note == CQT_PITCH_CLASSES;
    int written = written_class(painter, note);
    double shade = any || layer > 0 ? 0 : palette_lane_shade(painter, note);
    for (int i = 0; i < LEVELS; i++) {
        double level = i / (LEVELS - 1.0);
        rgba_color color =
            color_of_level(painter->scheme, layer, any ? ANY_PITCH_CLASS : written, level);
        row[i] = color_mix(color, painter->plot.text, shade * (1 - level));
    }
}

static bool is_current(const color_palette *palette, const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    return palette->texture && palette->scheme.colormap == painter->scheme.colormap &&
           palette->scheme.theme == painter->scheme.theme &&
           palette->scheme.faint == painter->scheme.faint &&
           palette->scheme.layered == painter->scheme.layered &&
           palette->key.tonic == scene->key.tonic && palette->key.degrees == scene->key.degrees &&
           palette->transpose_semitones == scene->naming.transpose_semitones &&
           palette->lane_strength == lane_strength(painter) &&
           (!scene->key.degrees || palette->shade_strength == shade_strength(painter));
}

void palette_update(color_palette *palette, const scene_painter *painter) {
    if (is_current(palette, painter)) {
        return;
    }
    rgba_color colors[ROWS][LEVELS];
    for (int row = 0; row < ROWS; row++) {
        fill_row(colors[row], painter, (size_t)row / LAYER_ROWS, row % LAYER_ROWS);
    }
    palette_release(palette);
    *palette = (color_palette){texture_create(GL_RGBA8, LEVELS, ROWS),
                               painter->scheme,
                               painter->scene->key,
                               painter->scene->naming.transpose_semitones,
                               shade_strength(painter),
                               lane_strength(painter)};
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, LEVELS, ROWS, GL_RGBA, GL_UNSIGNED_BYTE, colors);
}

void palette_release(color_palette *palette) {
    glDeleteTextures(1, &palette->texture);
    palette->texture = 0;
}

blend_mode layer_blend(const scene_painter *painter, size_t layer) {
    if (layer == 0) {
        return BLEND_NONE;
    }
    return color_floor_is_light(painter->scheme) ? BLEND_MULTIPLY : BLEND_SCREEN;
}

void palette_bind(const color_palette *palette, const scene_painter *painter, GLuint program,
                  size_t layer, const cqt_grid *grid) {
    const render_scene *scene = painter->scene;
    double first_octave = 0, octaves_per_row = 0;
    if (grid) {
        first_octave = (cqt_hz_to_note(grid->low_hz, scene->naming.a4_hz) + 0.5) / 12;
        octaves_per_row = log2(grid->high_hz / grid->low_hz) / (double)grid->rows;
    }
    texture_bind(program, "palette", PALETTE_UNIT, palette->texture);
    uniform_float(program, "palette_row", (double)layer * LAYER_ROWS + (grid ? 0 : LAYER_ROWS - 1));
    uniform_float(program, "first_octave", first_octave - floor(first_octave));
    uniform_float(program, "octaves_per_row", octaves_per_row);
    uniform_float(program, "floor_db", scene->floor_db);
    uniform_float(program, "range_db", scene->ceiling_db - scene->floor_db);
}
