/** A texture of colour maps: one for each layer and pitch class, with the key's shading in them,
 *  so that a pixel of the waterfall costs one look-up however it is coloured. */
#pragma once

#include "render/painter.h"

typedef struct {
    GLuint texture;
    color_scheme scheme;
    cqt_key key;
    int transpose_semitones;
    double shade_strength, lane_strength;
} color_palette;

/** Starts from all zeros. It does nothing while the scene's colours stay the same. */
void palette_update(color_palette *palette, const scene_painter *painter);
void palette_release(color_palette *palette);

/** The first layer covers what is under it, and the second adds its light or ink to that. */
blend_mode layer_blend(const scene_painter *painter, size_t layer);

/** Sets the uniforms that turn a level on a row of `grid` into a colour. With no grid, colour does
 *  not depend on pitch. */
void palette_bind(const color_palette *palette, const scene_painter *painter, GLuint program,
                  size_t layer, const cqt_grid *grid);

/** How far the floor is mixed toward the text's colour in a sounding note's lane. */
double palette_lane_shade(const scene_painter *painter, int note);
