#pragma once

#include <GL/glew.h>

/** A 2D texture with undefined contents and no filtering. It is left bound. GL_RGBA gives 8 bits a
 *  channel, blue first, as in a window: Mesa fills that four times as fast as GL_RGBA8. */
GLuint texture_create(GLenum format, int width, int height);

/** Binds a texture to a unit, and the program's sampler of that name to it. */
void texture_bind(GLuint program, const char *sampler, int unit, GLuint texture);
