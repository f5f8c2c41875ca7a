#include "render/gl/target.h"

#include <cglm/cam.h>

void target_begin(const draw_target *target) {
    glViewport(0, 0, target->piece.width, target->piece.height);
    glEnable(GL_SCISSOR_TEST);
    target_clip(target, target->piece);
}

void target_clip(const draw_target *target, pixel_rect rect) {
    pixel_rect piece = target->piece;
    rect = rect_intersection(rect, piece);
    int y = target->top_first ? rect.y - piece.y : rect_bottom(piece) - rect_bottom(rect);
    glScissor(rect.x - piece.x, y, rect.width, rect.height);
}

void target_fill(const draw_target *target, pixel_rect rect, rgba_color color) {
    if (rect_is_empty(rect_intersection(rect, target->piece))) {
        return;
    }
    target_clip(target, rect);
    glClearColor((float)color.red / 255, (float)color.green / 255, (float)color.blue / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    target_clip(target, target->piece);
}

void target_use(const draw_target *target, GLuint program, blend_mode blend) {
    static const GLenum FACTORS[][2] = {[BLEND_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                        [BLEND_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR},
                                        [BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ZERO}};
    if (blend == BLEND_NONE) {
        glDisable(GL_BLEND);
    } else {
        glEnable(GL_BLEND);
        glBlendFunc(FACTORS[blend][0], FACTORS[blend][1]);
    }
    float width = (float)target->piece.width, height = (float)target->piece.height;
    mat4 projection;
    glm_ortho(0, width, target->top_first ? 0 : height, target->top_first ? height : 0, -1, 1,
              projection);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, projection[0]);
}

void target_quad(const draw_target *target, GLuint program, pixel_rect rect,
                 quad_coordinates coordinates) {
    /* Cut to the piece here, in double precision, as a picture can outgrow a float's. */
    pixel_rect shown = rect_intersection(rect, target->piece);
    if (rect_is_empty(shown)) {
        return;
    }
    GLfloat corners[4][4];
    for (int i = 0; i < 4; i++) {
        int x = i & 1 ? rect_right(shown) : shown.x, y = i & 2 ? rect_bottom(shown) : shown.y;
        double along[2] = {(double)(x - rect.x) / rect.width,
                           (double)(rect_bottom(rect) - y) / rect.height};
        corners[i][0] = (float)(x - target->piece.x);
        corners[i][1] = (float)(y - target->piece.y);
        for (int axis = 0; axis < 2; axis++) {
            corners[i][2 + axis] = (float)(coordinates.from[axis] +
                                           (coordinates.to[axis] - coordinates.from[axis]) *
                                               along[coordinates.transposed ? 1 - axis : axis]);
        }
    }
    glUniform4fv(glGetUniformLocation(program, "corners"), 4, corners[0]);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void uniform_float(GLuint program, const char *name, double value) {
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}

void uniform_int(GLuint program, const char *name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}

void uniform_color(GLuint program, const char *name, rgba_color color) {
    float alpha = (float)color.alpha / 255, unit = alpha / 255;
    glUniform4f(glGetUniformLocation(program, name), (float)color.red * unit,
                (float)color.green * unit, (float)color.blue * unit, alpha);
}
