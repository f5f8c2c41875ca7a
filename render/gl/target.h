/** The framebuffer being drawn into, which shows one piece of the picture. */
#pragma once

#include "render/color.h"
#include "render/rect.h"

#include <GL/glew.h>

typedef struct {
    pixel_rect piece;
    bool top_first; /**< Whether the framebuffer's first row is the top, as in a file. */
} draw_target;

typedef enum {
    BLEND_NONE,
    BLEND_OVER,     /**< With colour already multiplied by alpha. */
    BLEND_SCREEN,   /**< Adds light. */
    BLEND_MULTIPLY, /**< Adds ink. */
} blend_mode;

/** What quad.vert hands on as `coordinate`. From the bottom left of the rectangle to its top
 *  right, x runs from `from[0]` to `to[0]` and y from `from[1]` to `to[1]`. */
typedef struct {
    double from[2], to[2];
    bool transposed; /**< x runs up and y to the right. */
} quad_coordinates;

/** Sets the viewport, and lifts any clip. */
void target_begin(const draw_target *target);

/** Limits drawing to a rectangle of the picture. */
void target_clip(const draw_target *target, pixel_rect rect);

/** Far cheaper in software than drawing the rectangle. Call it with no clip in force. */
void target_fill(const draw_target *target, pixel_rect rect, rgba_color color);

/** Starts using a program, whose `projection` takes pixels from the piece's top left. */
void target_use(const draw_target *target, GLuint program, blend_mode blend);

/** Draws a rectangle of the picture with a program in use that takes `corners` as quad.vert
 *  does. */
void target_quad(const draw_target *target, GLuint program, pixel_rect rect,
                 quad_coordinates coordinates);

void uniform_float(GLuint program, const char *name, double value);
void uniform_int(GLuint program, const char *name, int value);
void uniform_color(GLuint program, const char *name, rgba_color color);
