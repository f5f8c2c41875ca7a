#pragma once

#include "render/plots/palette.h"
#include "render/tiles.h"

/** Covers the whole of the waterfall's area and the overview's: with tiles, or with the floor. */
void draw_waterfalls(const scene_painter *painter, tile_cache *tiles, const color_palette *palette,
                     GLuint program);
