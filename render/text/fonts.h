/** The system's fonts: the one for the interface, and others for the characters that it lacks. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include <tonefall.h>

typedef enum { WEIGHT_REGULAR, WEIGHT_BOLD, WEIGHT_COUNT } font_weight;

typedef struct font_set font_set;

font_set *fonts_open(cqt_error *error);
void fonts_close(font_set *fonts);

/** A face with this character, which lasts as long as the set; the interface's, if none has it.
 *  `before` is the face of the character before, or NULL, so that marks stay with their letters. */
FT_Face fonts_face_for(font_set *fonts, font_weight weight, uint32_t character, FT_Face before);

/** Faces are shared between sizes, so call this before each use. */
void font_set_size(FT_Face face, int size_64ths);
