#include "render/text/atlas.h"

#include "render/gl/texture.h"

#include FT_OUTLINE_H
#include <stdlib.h>
#include <string.h>

enum { SIDE = 1024, SLOTS = 4096 };

struct glyph_atlas {
    GLuint texture;
    atlas_glyph slots[SLOTS]; /**< An open hash table, at most half full. */
    size_t count;
    pixel_rect shelf; /**< The glyphs in the row being filled. */
};

glyph_atlas *atlas_create(cqt_error *error) {
    glyph_atlas *atlas = calloc(1, sizeof *atlas);
    if (atlas) {
        atlas->texture = texture_create(GL_R8, SIDE, SIDE);
    } else {
        cqt_out_of_memory(error);
    }
    return atlas;
}

void atlas_destroy(glyph_atlas *atlas) {
    if (atlas) {
        glDeleteTextures(1, &atlas->texture);
    }
    free(atlas);
}

GLuint atlas_texture(const glyph_atlas *atlas) {
    return atlas->texture;
}

void atlas_clear(glyph_atlas *atlas) {
    memset(atlas->slots, 0, sizeof atlas->slots);
    atlas->count = 0;
    atlas->shelf = (pixel_rect){0};
}

/** Light hinting snaps heights to pixels and leaves widths as they were shaped. */
static const FT_GlyphSlotRec *rasterise(glyph_key key) {
    FT_GlyphSlot glyph = key.face->glyph;
    font_set_size(key.face, key.size_64ths);
    if (FT_Load_Glyph(key.face, key.index, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0 ||
        glyph->format != FT_GLYPH_FORMAT_OUTLINE) {
        return NULL;
    }
    FT_Outline_Translate(&glyph->outline, key.phase * 64 / GLYPH_PHASES, 0);
    bool usable = FT_Render_Glyph(glyph, FT_RENDER_MODE_LIGHT) == 0 && glyph->bitmap.buffer &&
                  glyph->bitmap.width <= SIDE && glyph->bitmap.rows <= SIDE;
    return usable ? glyph : NULL;
}

static bool add_bitmap(glyph_atlas *atlas, const FT_Bitmap *bitmap, pixel_rect *rect) {
    int width = (int)bitmap->width, height = (int)bitmap->rows;
    pixel_rect *shelf = &atlas->shelf;
    if (shelf->width + width > SIDE) {
        *shelf = (pixel_rect){.y = rect_bottom(*shelf)};
    }
    if (shelf->y + height > SIDE) {
        return false;
    }
    *rect = (pixel_rect){shelf->width, shelf->y, width, height};
    shelf->width += width;
    shelf->height = max_int(shelf->height, height);

    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, bitmap->pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, rect->x, rect->y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    bitmap->buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    return true;
}

static bool is_same(glyph_key a, glyph_key b) {
    return a.face == b.face && a.index == b.index && a.size_64ths == b.size_64ths &&
           a.phase == b.phase;
}

const atlas_glyph *atlas_find(glyph_atlas *atlas, glyph_key key) {
    size_t slot =
        (key.index * 131 + (unsigned)key.size_64ths / 8) * GLYPH_PHASES + (size_t)key.phase;
    for (slot %= SLOTS; atlas->slots[slot].key.face; slot = (slot + 1) % SLOTS) {
        if (is_same(atlas->slots[slot].key, key)) {
            return &atlas->slots[slot];
        }
    }
    if (atlas->count == SLOTS / 2) {
        return NULL;
    }

    atlas_glyph made = {.key = key};
    const FT_GlyphSlotRec *glyph = rasterise(key);
    if (glyph) {
        if (!add_bitmap(atlas, &glyph->bitmap, &made.rect)) {
            return NULL;
        }
        made.left = glyph->bitmap_left;
        made.top = -glyph->bitmap_top;
    }
    atlas->count++;
    atlas->slots[slot] = made;
    return &atlas->slots[slot];
}
