/* The half of layout.h that turns pixels into times and pitches, and back. */
#include "render/layout.h"

#include <math.h>

int layout_columns(const scene_layout *layout) {
    pixel_rect area = layout->areas[AREA_WATERFALL];
    return layout->kind == LAYOUT_ACROSS ? area.width : area.height;
}

int layout_rows(const scene_layout *layout) {
    pixel_rect area = layout->areas[AREA_WATERFALL];
    return layout->kind == LAYOUT_ACROSS ? area.height : area.width;
}

double layout_time_at(const scene_layout *layout, double x, double y) {
    pixel_rect area = layout->areas[AREA_WATERFALL];
    double column = layout->kind == LAYOUT_ACROSS ? x - area.x : rect_bottom(area) - y;
    return layout->view.start_seconds + layout->view.span_seconds * column / layout_columns(layout);
}

double layout_time_position(const scene_layout *layout, double time_seconds) {
    pixel_rect area = layout->areas[AREA_WATERFALL];
    double column = (time_seconds - layout->view.start_seconds) / layout->view.span_seconds *
                    layout_columns(layout);
    return layout->kind == LAYOUT_ACROSS ? area.x + column : rect_bottom(area) - column;
}

double layout_hz_at(const scene_layout *layout, double x, double y) {
    pixel_rect area = layout->areas[AREA_WATERFALL];
    double row = layout->kind == LAYOUT_ACROSS ? rect_bottom(area) - y : x - area.x;
    return layout->view.low_hz *
           pow(layout->view.high_hz / layout->view.low_hz, row / layout_rows(layout));
}

double layout_hz_position(const scene_layout *layout, double hz) {
    pixel_rect area = layout->areas[AREA_WATERFALL];
    double row = log(hz / layout->view.low_hz) / log(layout->view.high_hz / layout->view.low_hz) *
                 layout_rows(layout);
    return layout->kind == LAYOUT_ACROSS ? rect_bottom(area) - row : area.x + row;
}

double layout_overview_time_at(const scene_layout *layout, double x) {
    pixel_rect area = layout->areas[AREA_OVERVIEW];
    scene_interval time = layout->overview_time;
    return time.start_seconds +
           (time.end_seconds - time.start_seconds) * (x - area.x) / max_int(area.width, 1);
}

double layout_overview_position(const scene_layout *layout, double time_seconds) {
    pixel_rect area = layout->areas[AREA_OVERVIEW];
    scene_interval time = layout->overview_time;
    return area.x + (time_seconds - time.start_seconds) / (time.end_seconds - time.start_seconds) *
                        area.width;
}

pixel_rect layout_keys(const scene_layout *layout) {
    pixel_rect area = layout->areas[AREA_KEYBOARD];
    if (layout->kind == LAYOUT_DOWN) {
        return area;
    }
    int names = layout_pixels(layout, layout->naming.names == CQT_NAMES_LETTER ? 32 : 42);
    return rect_cut(&area, SIDE_RIGHT, max_int(area.width - names, 0));
}

int layout_black_key_end(const scene_layout *layout) {
    pixel_rect keys = layout_keys(layout);
    return layout->kind == LAYOUT_ACROSS
               ? keys.x + keys.width * 3 / 5
               : keys.y + (keys.height - layout_pixels(layout, 10)) * 2 / 3;
}

bool layout_is_black_key(const scene_layout *layout, int note) {
    int written = cqt_pitch_class(note + layout->naming.transpose_semitones);
    return written == 1 || written == 3 || written == 6 || written == 8 || written == 10;
}

static int key_at(const scene_layout *layout, double x, double y) {
    double pitch = cqt_hz_to_note(layout_hz_at(layout, x, y), layout->naming.a4_hz);
    int note = (int)lround(pitch);
    bool past_black = (layout->kind == LAYOUT_ACROSS ? x : y) >= layout_black_key_end(layout);
    if (past_black && layout_is_black_key(layout, note)) {
        return pitch < note ? note - 1 : note + 1;
    }
    return note;
}

layout_hit layout_hit_test(const scene_layout *layout, double x, double y) {
    layout_hit hit = {0};
    if (rect_contains(layout->banner, x, y)) {
        return hit;
    }
    for (area_kind area = AREA_WATERFALL; area < AREA_COUNT; area++) {
        if (rect_contains(layout->areas[area], x, y)) {
            hit.area = area;
        }
    }
    if (hit.area == AREA_KEYBOARD) {
        hit.note = key_at(layout, x, y);
    }
    return hit;
}
