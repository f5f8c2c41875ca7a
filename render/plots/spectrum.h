/** The spectrum's curve and peak hold. Both stay in textures, so sharing needs no read-back. */
#pragma once

#include "render/plots/palette.h"
#include "render/tiles.h"

/** One layer's. Starts from all zeros. */
typedef struct {
    GLuint framebuffer, textures[2]; /**< The latest curve first, then the one before. */
    cqt_grid grid;
    double time_seconds;
    bool shown;
} spectrum_curve;

/** Takes in the layer's latest spectrum, through peaks.frag. It binds a framebuffer of its own. */
void spectrum_update(spectrum_curve *curve, const scene_painter *painter, tile_cache *tiles,
                     size_t layer, GLuint program);

/** Colours under the curve, through spectrum.frag. The first layer covers the spectrum's area. */
void spectrum_draw_fill(const spectrum_curve *curve, const scene_painter *painter,
                        const color_palette *palette, size_t layer, GLuint program);

/** Draws the curve and its peaks, through curve.vert. */
void spectrum_draw_lines(const spectrum_curve *curve, const scene_painter *painter, size_t layer,
                         GLuint program);

void spectrum_release(spectrum_curve *curve);
