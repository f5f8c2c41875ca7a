#include "render/gl/framebuffer.h"

#include "render/gl/texture.h"

bool framebuffer_reserve(frame_buffer *buffer, pixel_rect piece) {
    if (piece.width <= buffer->size.width && piece.height <= buffer->size.height) {
        return true;
    }
    framebuffer_release(buffer);
    glGenFramebuffers(1, &buffer->name);
    buffer->texture = texture_create(GL_RGBA, piece.width, piece.height);
    glBindFramebuffer(GL_FRAMEBUFFER, buffer->name);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, buffer->texture, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return false;
    }
    buffer->size = (pixel_size){piece.width, piece.height};
    return true;
}

void framebuffer_release(frame_buffer *buffer) {
    glDeleteFramebuffers(1, &buffer->name);
    glDeleteTextures(1, &buffer->texture);
    *buffer = (frame_buffer){0};
}

void framebuffer_copy(GLuint from, pixel_rect source, GLuint to, pixel_rect place) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(source.x, source.y, rect_right(source), rect_bottom(source), place.x, place.y,
                      rect_right(place), rect_bottom(place), GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
