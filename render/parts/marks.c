/* The user's marks: a line for a moment, two for a stretch, a frame for a box, each with its text.
 */
#include "render/layout/events.h"
#include "render/parts/parts.h"

#include <math.h>
#include <string.h>

enum { TICK_POINTS = 8 };

static rgba_color mark_color(const scene_painter *painter) {
    return color_floor_is_light(painter->scheme) ? (rgba_color){0x0b, 0x7a, 0x66, 255}
                                                 : (rgba_color){0x5c, 0xe6, 0xc0, 255};
}

static bool is_across(const scene_painter *painter) {
    return painter->layout->kind == LAYOUT_ACROSS;
}

/** The strip of `rect` at the top of the waterfall, or in `down` at its left. */
static pixel_rect tick_of(const scene_painter *painter, pixel_rect rect, pixel_rect area,
                          double points) {
    rect = rect_intersection(rect, area);
    return rect_cut(&rect, is_across(painter) ? SIDE_TOP : SIDE_LEFT, px(painter, points));
}

static void draw_shape(const scene_painter *painter, const timed_event *mark, bool chosen) {
    const pixel_rect rect = layout_event_rect(painter->layout, mark);
    if (rect_is_empty(rect)) {
        return;
    }
    const rgba_color color = chosen ? painter->plot.text : mark_color(painter);
    const int thickness = px(painter, chosen ? 2 : 1);
    if (chosen) {
        canvas_box(painter->canvas, rect, 0, color_faded(mark_color(painter), 0.12));
    }
    if (min_int(rect.width, rect.height) <= 2 * thickness) {
        const int grow = thickness / 2;
        canvas_box(painter->canvas, rect_inset(rect, -grow, -grow), 0, color_faded(color, 0.85));
    } else {
        canvas_frame(painter->canvas, rect, thickness,
                     color_faded(color, mark->high_hz > 0 || chosen ? 0.95 : 0.55));
    }
    if (mark->high_hz == 0) {
        canvas_box(painter->canvas,
                   tick_of(painter, rect, painter->layout->areas[AREA_WATERFALL], 4), 0, color);
    }
}

static pixel_rect draw_label(const scene_painter *painter, const timed_event *mark, bool chosen,
                             const pixel_rect *taken, size_t taken_count) {
    char line[256];
    const size_t length = strcspn(mark->text, "\r\n");
    size_t kept = length < sizeof line ? length : sizeof line - 1;
    while (kept > 0 && (mark->text[kept] & 0xc0) == 0x80) {
        kept--;
    }
    memcpy(line, mark->text, kept);
    line[kept] = '\0';

    const int padding = px(painter, 6);
    pixel_rect box = layout_event_label(painter->layout, mark, 2 * padding);
    for (size_t i = 0; i < taken_count; i++) {
        if (!rect_is_empty(rect_intersection(box, taken[i]))) {
            return (pixel_rect){0};
        }
    }
    const text_style style = text_style_of(painter, TEXT_SMALL, painter->floor, ALIGN_LEFT);
    box = layout_event_label(painter->layout, mark,
                             (int)ceil(canvas_text_width(painter->canvas, line, style)) +
                                 2 * padding);
    if (!rect_is_empty(box)) {
        canvas_box(painter->canvas, box, px(painter, 3),
                   chosen ? painter->plot.text : color_faded(mark_color(painter), 0.92));
        canvas_text(painter->canvas, line, rect_inset(box, padding, 0), style);
    }
    return box;
}

/** One tick for each run of pixels that marks begin in, so the work follows the picture's size. */
static void draw_ticks(const scene_painter *painter, event_span marks, double from_seconds,
                       pixel_rect area, bool along_x,
                       double (*position)(const scene_layout *layout, double seconds)) {
    const double origin = position(painter->layout, 0),
                 pixels_per_second = position(painter->layout, 1) - origin;
    const pixel_rect strip =
        rect_cut(&area, along_x ? SIDE_TOP : SIDE_LEFT, px(painter, TICK_POINTS));
    for (size_t i = 0; i < marks.count;) {
        const double seconds = marks.events[i].start_seconds;
        canvas_box(painter->canvas,
                   line_of(strip, along_x, origin + seconds * pixels_per_second, px(painter, 1)), 0,
                   mark_color(painter));
        const double next_seconds = fmax(seconds + 1 / fabs(pixels_per_second), from_seconds);
        for (size_t step = marks.count; step > 0; step /= 2) {
            while (i + step < marks.count && marks.events[i + step].start_seconds < next_seconds) {
                i += step;
            }
        }
        i++;
    }
}

static void draw_each(const scene_painter *painter, const scene_marks *marks) {
    enum { RECENT = 16 };
    const double start_seconds = painter->layout->view.start_seconds;
    const timed_event *const end = marks->near.events + marks->near.count;
    for (const timed_event *mark = marks->near.events; mark < end; mark++) {
        if (mark != marks->chosen && mark->end_seconds >= start_seconds) {
            draw_shape(painter, mark, false);
        }
    }
    pixel_rect taken[RECENT] = {{0}};
    size_t count = 0;
    for (const timed_event *mark = marks->near.events; mark < end; mark++) {
        if (mark != marks->chosen && mark->end_seconds >= start_seconds && mark->text[0]) {
            const pixel_rect box = draw_label(painter, mark, false, taken, RECENT);
            taken[count % RECENT] = rect_is_empty(box) ? taken[count % RECENT] : box;
            count += !rect_is_empty(box);
        }
    }
}

void draw_marks(const scene_painter *painter) {
    const scene_marks *marks = &painter->scene->marks;
    const scene_layout *layout = painter->layout;
    if (marks->all.count == 0) {
        return;
    }
    canvas_clip(painter->canvas, layout->areas[AREA_WATERFALL]);
    if (!layout_shows_each_mark(layout, marks->near)) {
        draw_ticks(painter, marks->near, layout->view.start_seconds, layout->areas[AREA_WATERFALL],
                   is_across(painter), layout_time_position);
    } else {
        draw_each(painter, marks);
    }
    if (marks->chosen) {
        draw_shape(painter, &marks->chosen_place, true);
        draw_label(painter, &marks->chosen_place, true, NULL, 0);
    }
    canvas_unclip(painter->canvas);
    if (!rect_is_empty(layout->areas[AREA_OVERVIEW]) &&
        layout->overview_time.end_seconds > layout->overview_time.start_seconds) {
        draw_ticks(painter, marks->all, layout->overview_time.start_seconds,
                   layout->areas[AREA_OVERVIEW], true, layout_overview_position);
    }
}
