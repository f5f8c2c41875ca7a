/** Turns UTF-8 in any script and direction into placed glyphs, and remembers recent lines. */
#pragma once

#include "render/text/fonts.h"

typedef struct {
    FT_Face face;
    unsigned index;
    float x, y; /**< In pixels, from the left end of the baseline; y is down. */
    /** Its cluster: the bytes of the text, and their extent in the line. */
    unsigned first_byte, end_byte;
    float left, right;
    bool backward; /**< It is read from right to left. */
} placed_glyph;

typedef struct {
    placed_glyph *glyphs;
    size_t count;
    double width;
} shaped_line;

typedef struct {
    int size_64ths; /**< Of a pixel. */
    font_weight weight;
    bool tabular;
    int max_width; /**< A wider line is cut short with an ellipsis. */
} line_format;

typedef struct text_shaper text_shaper;

text_shaper *shaper_create(cqt_error *error);
void shaper_destroy(text_shaper *shaper);

/** Valid until the next call. Bytes that are not UTF-8 show as U+FFFD, and control characters as
 *  spaces. The line is empty if memory runs out. */
const shaped_line *shaper_shape(text_shaper *shaper, const char *text, line_format format);

enum { SHAPER_LINE_BYTES = 512 };

/** Copies the start of `text` that fits `format.max_width` into `line`, and returns the rest. A
 *  line ends at a newline, after a whole word, or else within a word that is too long for it. */
const char *shaper_wrap(text_shaper *shaper, const char *text, line_format format,
                        char line[SHAPER_LINE_BYTES]);
