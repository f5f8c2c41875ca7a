/** Smooth shapes and text, gathered into a few draw calls. Lengths are in the picture's pixels. */
#pragma once

#include "render/gl/target.h"
#include "render/text/shaper.h"

typedef struct shape_canvas shape_canvas;

typedef struct {
    double x, y;
} pixel_point;

shape_canvas *canvas_create(cqt_error *error);
void canvas_destroy(shape_canvas *canvas);

/** `program` is the one made from canvas.vert and canvas.frag. */
void canvas_begin(shape_canvas *canvas, const draw_target *target, GLuint program);

/** Draws what has gathered. Call it before drawing anything by other means. */
void canvas_flush(shape_canvas *canvas);

/** Flushes. Fails if there was text to draw and no font. */
bool canvas_end(shape_canvas *canvas, cqt_error *error);

void canvas_clip(shape_canvas *canvas, pixel_rect rect);
void canvas_unclip(shape_canvas *canvas);

/** For a large opaque rectangle: far cheaper in software than drawing it. */
void canvas_fill(shape_canvas *canvas, pixel_rect rect, rgba_color color);

void canvas_box(shape_canvas *canvas, pixel_rect rect, double radius, rgba_color color);

/** The edge of such a box, drawn inside it. */
void canvas_outline(shape_canvas *canvas, pixel_rect rect, double radius, int thickness,
                    rgba_color color);

/** Its four sides, drawn inside the rectangle. */
void canvas_frame(shape_canvas *canvas, pixel_rect rect, int thickness, rgba_color color);

/** With round ends, so that one of no length is a disc. */
void canvas_line(shape_canvas *canvas, pixel_point from, pixel_point to, double width,
                 rgba_color color);
void canvas_ring(shape_canvas *canvas, pixel_point centre, double radius, double width,
                 rgba_color color);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } text_alignment;

typedef struct {
    double size;
    rgba_color color;
    font_weight weight;
    text_alignment alignment;
    bool tabular; /**< Digits of one width, which keep a changing number still. */
} text_style;

double canvas_text_width(shape_canvas *canvas, const char *text, text_style style);

/** See shaper_wrap. With no font, the text is one empty line. */
const char *canvas_wrap(shape_canvas *canvas, const char *text, text_style style, int width,
                        char line[SHAPER_LINE_BYTES]);

/** Whether the text has a character that no font draws. */
bool canvas_lacks_glyphs(shape_canvas *canvas, const char *text);

/** One line, its capitals centred on the box's middle, and cut short if the box is too narrow.
 *  Returns its width. `text` may be NULL. */
double canvas_text(shape_canvas *canvas, const char *text, pixel_rect box, text_style style);

/** One line, aligned about a point at the middle of its capitals. */
void canvas_label(shape_canvas *canvas, const char *text, pixel_point anchor, text_style style);

/** The same, turned to read from the bottom up. */
void canvas_label_upward(shape_canvas *canvas, const char *text, pixel_point anchor,
                         text_style style);
