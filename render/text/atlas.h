/** A texture of glyphs, each drawn by FreeType at the size and offset at which it is shown. */
#pragma once

#include "render/rect.h"
#include "render/text/fonts.h"

#include <GL/glew.h>

/** A glyph is kept at this many offsets within a pixel, so that small text is evenly spaced. */
enum { GLYPH_PHASES = 4 };

typedef struct {
    FT_Face face;
    unsigned index;
    int size_64ths, phase;
} glyph_key;

typedef struct {
    glyph_key key;
    pixel_rect rect; /**< In the texture. Empty for a space, or a glyph too large to keep. */
    int left, top;   /**< From the pen to the rectangle's corner; y is down. */
} atlas_glyph;

typedef struct glyph_atlas glyph_atlas;

glyph_atlas *atlas_create(cqt_error *error);
void atlas_destroy(glyph_atlas *atlas);
GLuint atlas_texture(const glyph_atlas *atlas);

/** NULL when the atlas is full: finish drawing with it, clear it, and ask again. */
const atlas_glyph *atlas_find(glyph_atlas *atlas, glyph_key key);
void atlas_clear(glyph_atlas *atlas);
