#include "render/parts/piano_roll.h"

#include "render/parts/parts.h"

#include <math.h>
#include <stdio.h>

static const double THINNEST_POINTS = 5, THICKEST_POINTS = 22, GRIP_POINTS = 6, NAMED_POINTS = 11;

static bool is_across(const scene_layout *layout) {
    return layout->kind == LAYOUT_ACROSS;
}

static int thickness(const scene_layout *layout) {
    const double semitone =
        layout_rows(layout) / (12 * log2(layout->view.high_hz / layout->view.low_hz));
    return (int)clamp(0.95 * semitone, THINNEST_POINTS * layout->scale,
                      THICKEST_POINTS * layout->scale);
}

static double pitch_position(const scene_layout *layout, const cqt_heard_note *note) {
    return layout_hz_position(layout, cqt_note_to_hz(note->note, layout->naming.a4_hz));
}

/** Empty if it is out of view. It may reach a little outside the waterfall, to be clipped. */
static pixel_rect note_rect(const scene_layout *layout, const cqt_heard_note *note) {
    if (note->end_seconds < layout->view.start_seconds) {
        return (pixel_rect){0};
    }
    const int size = thickness(layout);
    const pixel_rect time =
        band_of(rect_inset(layout->areas[AREA_WATERFALL], -size, -size), is_across(layout),
                layout_time_position(layout, note->start_seconds),
                layout_time_position(layout, note->end_seconds));
    return line_of(time, !is_across(layout), pitch_position(layout, note), size);
}

/** How many of these notes start before the view ends. */
static size_t count_begun(const scene_layout *layout, const cqt_heard_note *notes, size_t count) {
    const double end = layout->view.start_seconds + layout->view.span_seconds;
    while (count && notes[count - 1].start_seconds > end) {
        count--;
    }
    return count;
}

roll_hit roll_hit_test(const scene_layout *layout, const scene_notes *roll, double x, double y) {
    const double along = is_across(layout) ? x : y, aside = is_across(layout) ? y : x;
    roll_hit hit = {0};
    double nearest = INFINITY;
    for (size_t i = roll->shown ? count_begun(layout, roll->notes, roll->count) : 0; i-- > 0;) {
        const cqt_heard_note *note = &roll->notes[i];
        const int slack = layout_pixels(layout, 2);
        const pixel_rect rect = note_rect(layout, note);
        if (rect_is_empty(rect) || !rect_contains(rect_inset(rect, -slack, -slack), x, y)) {
            continue;
        }
        const double start = layout_time_position(layout, note->start_seconds);
        const double end = layout_time_position(layout, note->end_seconds);
        const double grip = fmin(GRIP_POINTS * layout->scale, fabs(end - start) / 4);
        const double distance =
            fabs(aside - pitch_position(layout, note)) + !rect_contains(rect, x, y);
        if (distance < nearest) {
            nearest = distance;
            hit = (roll_hit){note, fabs(along - end) < grip     ? GRIP_END
                                   : fabs(along - start) < grip ? GRIP_START
                                                                : GRIP_BODY};
        }
    }
    return hit;
}

static void draw_name(const scene_painter *painter, pixel_rect rect, int note) {
    const cqt_name name = cqt_note_name(note, &painter->scene->naming, CQT_UTF8);
    const bool across = is_across(painter->layout);
    text_style style =
        text_style_of(painter, 9.5, painter->floor, across ? ALIGN_LEFT : ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    const pixel_rect box =
        rect_inset(rect_intersection(rect, painter->layout->areas[AREA_WATERFALL]),
                   across ? px(painter, 3) : 0, 0);
    if (box.height >= px(painter, NAMED_POINTS) && box.width >= px(painter, NAMED_POINTS) &&
        canvas_text_width(painter->canvas, name.text, style) <= box.width) {
        canvas_text(painter->canvas, name.text, box, style);
    }
}

static void draw_note(const scene_painter *painter, const cqt_heard_note *note, rgba_color color) {
    const pixel_rect rect = note_rect(painter->layout, note);
    if (rect_is_empty(rect)) {
        return;
    }
    const int edge = px(painter, 1);
    if (rect.width > 2 * edge && rect.height > 2 * edge) {
        canvas_box(painter->canvas, rect_inset(rect, -edge, -edge), px(painter, 3), painter->floor);
    }
    canvas_box(painter->canvas, rect, px(painter, 2), color);
    if (!painter->scene->bare) {
        draw_name(painter, rect, note->note);
    }
}

static void draw_progress(const scene_painter *painter, float progress) {
    char text[32];
    snprintf(text, sizeof text, "Finding notes: %.0f%%", floorf(100 * progress));
    const text_style style = text_style_of(painter, TEXT_SMALL, painter->theme.text, ALIGN_CENTRE);
    pixel_rect area =
        rect_inset(painter->layout->areas[AREA_WATERFALL], px(painter, 8), px(painter, 8));
    pixel_rect row = rect_cut(&area, SIDE_TOP, px(painter, 22));
    const pixel_rect box = rect_cut(&row, SIDE_RIGHT, px(painter, 124));
    canvas_box(painter->canvas, box, px(painter, 5), painter->theme.raised);
    canvas_text(painter->canvas, text, box, style);
}

void draw_piano_roll(const scene_painter *painter) {
    const scene_notes *roll = &painter->scene->notes;
    const scene_layout *layout = painter->layout;
    if (!roll->shown) {
        return;
    }
    /* No colour map has this green, and the waterfall is dimmed so that notes stand out in any. */
    const rgba_color color = color_floor_is_light(painter->scheme)
                                 ? (rgba_color){0x0b, 0x7a, 0x5a, 255}
                                 : (rgba_color){0x6e, 0xf0, 0xc0, 255};
    canvas_clip(painter->canvas, layout->areas[AREA_WATERFALL]);
    canvas_box(painter->canvas, layout->areas[AREA_WATERFALL], 0,
               color_faded(painter->floor, 0.35));
    for (size_t i = 0, count = count_begun(layout, roll->notes, roll->count); i < count; i++) {
        const cqt_heard_note *note = &roll->notes[i];
        draw_note(painter, note, color_mix(painter->floor, color, 0.45 + 0.55 * note->confidence));
    }
    for (size_t i = 0, count = count_begun(layout, roll->chosen, roll->chosen_count); i < count;
         i++) {
        draw_note(painter, &roll->chosen[i], painter->plot.text);
    }
    if (roll->progress > 0 && roll->progress < 1 && !painter->scene->bare) {
        draw_progress(painter, roll->progress);
    }
    canvas_unclip(painter->canvas);
}
