#include "render/gl/canvas.h"

#include "render/gl/texture.h"
#include "render/text/atlas.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_QUADS = 4096, QUAD_CORNERS = 4, QUAD_INDICES = 6 };

/** An opaque area this large is cleared to its colour, which is worth a draw call in software. */
enum { LEAST_CLEARED_PIXELS = 2048 };

/** Of the font's size; close enough for any sans-serif. */
static const double CAPITAL_HEIGHT = 0.727;

/** How far along a line its anchor lies. */
static const double ANCHOR_SHARES[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTRE] = 0.5, [ALIGN_RIGHT] = 1};

/** As canvas.vert and canvas.frag read it. */
typedef struct {
    float position[2], place[2];
    float half_width, half_height, radius, thickness;
    rgba_color color;
} canvas_vertex;

struct shape_canvas {
    draw_target target;
    pixel_rect clip;
    GLuint program, vertex_array, buffers[2];
    glyph_atlas *atlas;
    text_shaper *shaper; /**< Made for the first text, so that a bare picture needs no font. */
    cqt_error font_error;
    canvas_vertex vertices[MAX_QUADS][QUAD_CORNERS];
    size_t quads;
};

static void describe_attribute(GLuint index, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    /* OpenGL takes an offset into the buffer as a pointer. */
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(canvas_vertex),
                          (const void *)offset); // NOLINT(performance-no-int-to-ptr)
}

static void create_buffers(shape_canvas *canvas) {
    glGenVertexArrays(1, &canvas->vertex_array);
    glBindVertexArray(canvas->vertex_array);
    glGenBuffers(2, canvas->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffers[0]);
    describe_attribute(0, 2, GL_FLOAT, offsetof(canvas_vertex, position));
    describe_attribute(1, 2, GL_FLOAT, offsetof(canvas_vertex, place));
    describe_attribute(2, 4, GL_FLOAT, offsetof(canvas_vertex, half_width));
    describe_attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(canvas_vertex, color));

    static const GLushort TRIANGLES[QUAD_INDICES] = {0, 1, 2, 2, 1, 3};
    GLushort indices[MAX_QUADS * QUAD_INDICES];
    for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
        indices[i] = (GLushort)(i / QUAD_INDICES * QUAD_CORNERS + TRIANGLES[i % QUAD_INDICES]);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, canvas->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

shape_canvas *canvas_create(cqt_error *error) {
    shape_canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas) {
        cqt_out_of_memory(error);
        return NULL;
    }
    create_buffers(canvas);
    canvas->atlas = atlas_create(error);
    if (canvas->atlas) {
        return canvas;
    }
    canvas_destroy(canvas);
    return NULL;
}

void canvas_destroy(shape_canvas *canvas) {
    if (!canvas) {
        return;
    }
    atlas_destroy(canvas->atlas);
    shaper_destroy(canvas->shaper);
    glDeleteBuffers(2, canvas->buffers);
    glDeleteVertexArrays(1, &canvas->vertex_array);
    free(canvas);
}

void canvas_begin(shape_canvas *canvas, const draw_target *target, GLuint program) {
    canvas->target = *target;
    canvas->clip = target->piece;
    canvas->program = program;
    glBindVertexArray(canvas->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffers[0]);
}

void canvas_flush(shape_canvas *canvas) {
    if (canvas->quads == 0) {
        return;
    }
    target_use(&canvas->target, canvas->program, BLEND_OVER);
    texture_bind(canvas->program, "atlas", 0, atlas_texture(canvas->atlas));
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(canvas->quads * sizeof *canvas->vertices),
                 canvas->vertices, GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)canvas->quads * QUAD_INDICES, GL_UNSIGNED_SHORT, NULL);
    canvas->quads = 0;
}

bool canvas_end(shape_canvas *canvas, cqt_error *error) {
    canvas_flush(canvas);
    const cqt_error *failure = &canvas->font_error;
    return failure->code == CQT_OK || cqt_fail(error, failure->code, "%s", failure->message);
}

void canvas_clip(shape_canvas *canvas, pixel_rect rect) {
    canvas_flush(canvas);
    canvas->clip = rect;
    target_clip(&canvas->target, rect);
}

void canvas_unclip(shape_canvas *canvas) {
    canvas_clip(canvas, canvas->target.piece);
}

void canvas_fill(shape_canvas *canvas, pixel_rect rect, rgba_color color) {
    canvas_flush(canvas);
    target_fill(&canvas->target, rect_intersection(rect, canvas->clip), color);
    target_clip(&canvas->target, canvas->clip);
}

/** Adds a quad that reaches `half` to each side of `centre`, its x turned to the unit vector
 *  `axis`. The model's place is that of the centre. */
static void add_area(shape_canvas *canvas, canvas_vertex model, pixel_point centre,
                     pixel_point axis, pixel_point half) {
    pixel_rect piece = canvas->target.piece;
    double half_x = half.x, half_y = half.y;
    double reach_x = fabs(axis.x) * half_x + fabs(axis.y) * half_y;
    double reach_y = fabs(axis.y) * half_x + fabs(axis.x) * half_y;
    if (!(centre.x + reach_x > piece.x && centre.x - reach_x < rect_right(piece) &&
          centre.y + reach_y > piece.y && centre.y - reach_y < rect_bottom(piece))) {
        return;
    }
    if (canvas->quads == MAX_QUADS) {
        canvas_flush(canvas);
    }
    canvas_vertex *corners = canvas->vertices[canvas->quads++];
    for (int i = 0; i < QUAD_CORNERS; i++) {
        double x = i & 1 ? half_x : -half_x, y = i & 2 ? half_y : -half_y;
        corners[i] = model;
        corners[i].position[0] = (float)(centre.x - piece.x + x * axis.x - y * axis.y);
        corners[i].position[1] = (float)(centre.y - piece.y + x * axis.y + y * axis.x);
        corners[i].place[0] += (float)x;
        corners[i].place[1] += (float)y;
    }
}

/** Adds all that `model` describes, and a margin. */
static void add_quad(shape_canvas *canvas, canvas_vertex model, pixel_point centre,
                     pixel_point axis, double margin) {
    add_area(canvas, model, centre, axis,
             (pixel_point){model.half_width + margin, model.half_height + margin});
}

static canvas_vertex solid(double width, double height, double radius, rgba_color color) {
    return (canvas_vertex){.half_width = (float)(width / 2),
                           .half_height = (float)(height / 2),
                           .radius = (float)fmin(radius, fmin(width, height) / 2),
                           .thickness = (float)(width + height),
                           .color = color};
}

/** Adds `part` of the shape that fills `rect`. */
static void add_part(shape_canvas *canvas, canvas_vertex model, pixel_rect rect, pixel_rect part) {
    if (!rect_is_empty(part)) {
        const pixel_point half = {part.width / 2.0, part.height / 2.0};
        const pixel_point centre = {part.x + half.x, part.y + half.y};
        model.place[0] += (float)(centre.x - (rect.x + rect.width / 2.0));
        model.place[1] += (float)(centre.y - (rect.y + rect.height / 2.0));
        add_area(canvas, model, centre, (pixel_point){1, 0}, half);
    }
}

static void add_upright(shape_canvas *canvas, canvas_vertex model, pixel_rect rect) {
    add_part(canvas, model, rect, rect);
}

static bool is_large(pixel_rect rect) {
    return !rect_is_empty(rect) && (double)rect.width * rect.height >= LEAST_CLEARED_PIXELS;
}

void canvas_box(shape_canvas *canvas, pixel_rect rect, double radius, rgba_color color) {
    const canvas_vertex model = solid(rect.width, rect.height, radius, color);
    const int corner = (int)ceil(fmax(model.radius, 0));
    pixel_rect middle = rect;
    const pixel_rect top = rect_cut(&middle, SIDE_TOP, corner);
    const pixel_rect bottom = rect_cut(&middle, SIDE_BOTTOM, corner);
    if (color.alpha == 255 && is_large(middle)) {
        canvas_fill(canvas, middle, color);
        add_part(canvas, model, rect, top);
        add_part(canvas, model, rect, bottom);
    } else {
        add_upright(canvas, model, rect);
    }
}

void canvas_outline(shape_canvas *canvas, pixel_rect rect, double radius, int thickness,
                    rgba_color color) {
    canvas_vertex model = solid(rect.width, rect.height, radius, color);
    model.thickness = (float)thickness;
    /* Only the border is drawn, as the inside would be shaded for nothing. */
    const int border = (int)ceil(fmax(model.radius, thickness));
    pixel_rect inside = rect;
    add_part(canvas, model, rect, rect_cut(&inside, SIDE_TOP, border));
    add_part(canvas, model, rect, rect_cut(&inside, SIDE_BOTTOM, border));
    add_part(canvas, model, rect, rect_cut(&inside, SIDE_LEFT, thickness));
    add_part(canvas, model, rect, rect_cut(&inside, SIDE_RIGHT, thickness));
}

void canvas_frame(shape_canvas *canvas, pixel_rect rect, int thickness, rgba_color color) {
    for (rect_side side = SIDE_LEFT; side < SIDE_COUNT; side++) {
        canvas_box(canvas, rect_cut(&rect, side, thickness), 0, color);
    }
}

void canvas_line(shape_canvas *canvas, pixel_point from, pixel_point to, double width,
                 rgba_color color) {
    double length = hypot(to.x - from.x, to.y - from.y);
    pixel_point axis = {1, 0};
    if (length > 0) {
        axis = (pixel_point){(to.x - from.x) / length, (to.y - from.y) / length};
    }
    add_quad(canvas, solid(length + width, width, width, color),
             (pixel_point){(from.x + to.x) / 2, (from.y + to.y) / 2}, axis, 0.5);
}

void canvas_ring(shape_canvas *canvas, pixel_point centre, double radius, double width,
                 rgba_color color) {
    double across = 2 * radius + width;
    canvas_vertex model = solid(across, across, across, color);
    model.thickness = (float)width;
    add_quad(canvas, model, centre, (pixel_point){1, 0}, 0.5);
}

static int size_64ths(text_style style) {
    return (int)lround(style.size * 64);
}

/** NULL if there is no text, or no font. */
static const shaped_line *shape(shape_canvas *canvas, const char *text, text_style style,
                                int max_width) {
    if (!text || !*text || max_width <= 0 || canvas->font_error.code != CQT_OK) {
        return NULL;
    }
    if (!canvas->shaper) {
        canvas->shaper = shaper_create(&canvas->font_error);
    }
    line_format format = {size_64ths(style), style.weight, style.tabular, max_width};
    return canvas->shaper ? shaper_shape(canvas->shaper, text, format) : NULL;
}

double canvas_text_width(shape_canvas *canvas, const char *text, text_style style) {
    const shaped_line *line = shape(canvas, text, style, INT_MAX);
    return line ? line->width : 0;
}

const char *canvas_wrap(shape_canvas *canvas, const char *text, text_style style, int width,
                        char line[SHAPER_LINE_BYTES]) {
    if (!shape(canvas, " ", style, width)) {
        line[0] = '\0';
        return "";
    }
    return shaper_wrap(canvas->shaper, text,
                       (line_format){size_64ths(style), style.weight, style.tabular, width}, line);
}

bool canvas_lacks_glyphs(shape_canvas *canvas, const char *text) {
    const shaped_line *line = shape(canvas, text, (text_style){.size = 12}, INT_MAX);
    for (size_t i = 0; line && i < line->count; i++) {
        if (line->glyphs[i].index == 0) {
            return true;
        }
    }
    return false;
}

static void add_glyph(shape_canvas *canvas, const placed_glyph *placed, pixel_point pen,
                      text_style style, bool upward) {
    double x = round((pen.x + placed->x) * GLYPH_PHASES) / GLYPH_PHASES;
    glyph_key key = {placed->face, placed->index, size_64ths(style),
                     (int)((x - floor(x)) * GLYPH_PHASES)};
    const atlas_glyph *glyph = atlas_find(canvas->atlas, key);
    if (!glyph) {
        canvas_flush(canvas);
        atlas_clear(canvas->atlas);
        glyph = atlas_find(canvas->atlas, key);
    }
    pixel_rect rect = glyph->rect;
    canvas_vertex model = solid(rect.width, rect.height, -1, style.color);
    model.place[0] = (float)rect.x + model.half_width;
    model.place[1] = (float)rect.y + model.half_height;
    rect.x = (int)floor(x) + glyph->left;
    rect.y = (int)lround(pen.y + placed->y) + glyph->top;
    if (upward) {
        pixel_point centre = {rect.y + rect.height / 2.0, -(rect.x + rect.width / 2.0)};
        add_quad(canvas, model, centre, (pixel_point){0, -1}, 0);
    } else {
        add_upright(canvas, model, rect);
    }
}

/** An `upward` line's anchor is in its own axes: x runs up the picture, and y to the right. */
static double add_line(shape_canvas *canvas, const shaped_line *line, pixel_point anchor,
                       text_style style, bool upward) {
    if (!line) {
        return 0;
    }
    pixel_point pen = {round(anchor.x - line->width * ANCHOR_SHARES[style.alignment]),
                       round(anchor.y + round(CAPITAL_HEIGHT * style.size) / 2 - 0.01)};
    for (size_t i = 0; i < line->count; i++) {
        add_glyph(canvas, &line->glyphs[i], pen, style, upward);
    }
    return line->width;
}

double canvas_text(shape_canvas *canvas, const char *text, pixel_rect box, text_style style) {
    if (rect_is_empty(box)) {
        return 0;
    }
    pixel_point anchor = {box.x + box.width * ANCHOR_SHARES[style.alignment],
                          box.y + box.height / 2.0};
    return add_line(canvas, shape(canvas, text, style, box.width), anchor, style, false);
}

void canvas_label(shape_canvas *canvas, const char *text, pixel_point anchor, text_style style) {
    add_line(canvas, shape(canvas, text, style, INT_MAX), anchor, style, false);
}

void canvas_label_upward(shape_canvas *canvas, const char *text, pixel_point anchor,
                         text_style style) {
    add_line(canvas, shape(canvas, text, style, INT_MAX), (pixel_point){-anchor.y, anchor.x}, style,
             true);
}
