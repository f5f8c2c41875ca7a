/** The spectrum's curve and peak hold. Both stay in textures, so sharing needs no read-back. */
#pragma once

#include "render/plots/palette.h"
#include "render/tiles.h"

/** One layer's. Starts from all zeros. */
typedef struct {
    GLuint framebuffer, textures[2]; /**< The latest curve first, then the one before. */
    cqt_grid grid;
    double time_s;
    bool shown;
} spectrum_curve;

/** Takes in the layer's latest spectrum, through peaks.frag. It binds a framebuffer of its own. */
void spectrum_update(spectrum_curve *curve, const scene_painter *painter, tile_cache *tiles,
                     size_t layer, GLuint program);

/** Blends the curve over what is in the spectrum's area, through spectrum.frag. */
void spectrum_draw(const spectrum_curve *curve, const scene_painter *painter,
                   const color_palette *palette, size_t layer, GLuint program);

void spectrum_release(spectrum_curve *curve);
