/** A picture in the graphics device's memory, to draw into and copy from. */
#pragma once

#include "render/rect.h"

#include <GL/glew.h>

/** Start from all zeros. */
typedef struct {
    GLuint name, texture;
    pixel_size size;
} frame_buffer;

/** Makes it at least as large as `piece`, losing its pixels if it has to grow. Returns false if
 *  OpenGL cannot draw so many. It may change which framebuffer is bound. */
bool framebuffer_reserve(frame_buffer *buffer, pixel_rect piece);
void framebuffer_release(frame_buffer *buffer);

/** The rectangles count rows from each framebuffer's first, and a negative height mirrors. A clip
 *  applies. Leaves `to` bound for drawing, and `from` for reading. */
void framebuffer_copy(GLuint from, pixel_rect source, GLuint to, pixel_rect place);
