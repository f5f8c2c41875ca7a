#include "render/painter.h"

#include <math.h>

int px(const scene_painter *painter, double points) {
    return layout_pixels(painter->layout, points);
}

text_style text_style_of(const scene_painter *painter, double points, rgba_color color,
                         text_alignment alignment) {
    return (text_style){points * painter->layout->scale, color, WEIGHT_REGULAR, alignment, false};
}

text_style shrunk_to_fit(const scene_painter *painter, text_style style, const char *text,
                         double width) {
    double needed = canvas_text_width(painter->canvas, text, style);
    if (needed > width) {
        style.size *= fmax(width - 1, 1) / needed;
    }
    return style;
}

pixel_rect band_of(pixel_rect within, bool along_x, double from, double to) {
    /* Clamped first, as a position far outside the view would overflow an int. */
    double low = along_x ? within.x : within.y;
    double high = along_x ? rect_right(within) : rect_bottom(within);
    int begin = (int)floor(clamp(fmin(from, to), low - 2, high) + 0.5);
    int length = max_int((int)floor(clamp(fmax(from, to), low - 2, high) + 0.5) - begin, 1);
    return rect_intersection(within, along_x ? (pixel_rect){begin, within.y, length, within.height}
                                             : (pixel_rect){within.x, begin, within.width, length});
}

pixel_rect line_of(pixel_rect within, bool along_x, double position, int thickness) {
    return band_of(within, along_x, position - thickness / 2.0, position + thickness / 2.0);
}

void draw_card(const scene_painter *painter, pixel_rect rect, rgba_color edge) {
    int line = px(painter, 1), radius = px(painter, 7);
    canvas_box(painter->canvas, rect, radius, edge);
    canvas_box(painter->canvas, rect_inset(rect, line, line), radius - line, painter->theme.raised);
}

void draw_outline(const scene_painter *painter, pixel_rect rect) {
    if (!rect_is_empty(rect)) {
        canvas_frame(painter->canvas, rect_inset(rect, -px(painter, 1), -px(painter, 1)),
                     px(painter, 1), painter->theme.rule);
    }
}

pixel_rect keep_inside(pixel_rect rect, pixel_rect within) {
    rect.x = max_int(min_int(rect.x, rect_right(within) - rect.width), within.x);
    rect.y = max_int(min_int(rect.y, rect_bottom(within) - rect.height), within.y);
    return rect_intersection(rect, within);
}

layout_hit pointer_hit(const scene_painter *painter) {
    const scene_pointer *pointer = &painter->scene->pointer;
    if (!pointer->shown) {
        return (layout_hit){0};
    }
    return layout_hit_test(painter->layout, pointer->x, pointer->y);
}

double level_share(const render_scene *scene, double db) {
    return (db - scene->floor_db) / (scene->ceiling_db - scene->floor_db);
}

note_range visible_notes(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    return (note_range){cqt_nearest_note(scene->view.low_hz, scene->naming.a4_hz).number - 1,
                        cqt_nearest_note(scene->view.high_hz, scene->naming.a4_hz).number + 1};
}

double note_position(const scene_painter *painter, double note) {
    return layout_hz_position(painter->layout, cqt_note_to_hz(note, painter->scene->naming.a4_hz));
}

double lane_strength(const scene_painter *painter) {
    enum { FIRST_POINTS = 6, FULL_POINTS = 12, FIRST_SEMITONES = 90, FULL_SEMITONES = 72 };
    const scene_layout *layout = painter->layout;
    const double semitones = 12 * log2(layout->view.high_hz / layout->view.low_hz);
    const double points = layout_rows(layout) / semitones / layout->scale;
    const double by_room = (points - FIRST_POINTS) / (FULL_POINTS - FIRST_POINTS);
    const double by_zoom = (FIRST_SEMITONES - semitones) / (FIRST_SEMITONES - FULL_SEMITONES);
    return painter->scene->lanes ? clamp(fmin(by_room, by_zoom), 0, 1) : 0;
}

int written_class(const scene_painter *painter, int note) {
    return cqt_pitch_class(note + painter->scene->naming.transpose_semitones);
}

size_t layer_count(const render_scene *scene) {
    size_t count = 1;
    while (count < SCENE_LAYERS && scene->layers[count].sample_rate > 0) {
        count++;
    }
    return count;
}
