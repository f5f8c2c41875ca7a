/* The selection's handles, and its length and range. */
#include "render/layout/events.h"
#include "render/parts/parts.h"
#include "render/ticks.h"

#include <math.h>
#include <stdio.h>

/** In points. */
enum { HANDLE_LENGTH = 22, HANDLE_WIDTH = 5, PADDING = 8, LINE = 16, MARGIN = 10, TOAST_ROOM = 40 };

static void draw_handles(const scene_painter *painter, pixel_rect box, pixel_rect area,
                         bool has_pitch) {
    const pixel_rect seen = rect_intersection(box, area);
    const int length = px(painter, HANDLE_LENGTH), width = px(painter, HANDLE_WIDTH);
    /* With every pitch selected, the handles for pitch lie at the edges of the waterfall. */
    if (!has_pitch) {
        const pixel_rect inside = rect_inset(area, width / 2, width / 2);
        box = painter->layout->kind == LAYOUT_ACROSS
                  ? (pixel_rect){box.x, inside.y, box.width, inside.height}
                  : (pixel_rect){inside.x, box.y, inside.width, box.height};
    }
    const int x = seen.x + (seen.width - length) / 2, y = seen.y + (seen.height - length) / 2;
    const pixel_rect handles[] = {{box.x - width / 2, y, width, length},
                                  {rect_right(box) - 1 - width / 2, y, width, length},
                                  {x, box.y - width / 2, length, width},
                                  {x, rect_bottom(box) - 1 - width / 2, length, width}};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
        if ((i < 2 ? seen.height : seen.width) > length) {
            canvas_box(painter->canvas, handles[i], width, painter->plot.accent);
        }
    }
}

/** A box's own pitches, or else those of the trace within the selection; 0 for neither. */
static scene_selection with_pitches(const render_scene *scene) {
    scene_selection chosen = scene->selection;
    const scene_layer *layer = &scene->layers[scene->layers[1].trace_count > 0];
    const bool all_in_view =
        chosen.start_seconds >= scene->view.start_seconds &&
        chosen.end_seconds <= scene->view.start_seconds + scene->view.span_seconds;
    const size_t count = chosen.high_hz == 0 && all_in_view ? layer->trace_count : 0;
    for (const scene_pitch *pitch = layer->trace; count > 0 && pitch < layer->trace + count;
         pitch++) {
        if (pitch->hz > 0 && pitch->time_seconds >= chosen.start_seconds &&
            pitch->time_seconds <= chosen.end_seconds) {
            chosen.low_hz = chosen.high_hz > 0 ? fmin(chosen.low_hz, pitch->hz) : pitch->hz;
            chosen.high_hz = fmax(chosen.high_hz, pitch->hz);
        }
    }
    return chosen;
}

static cqt_name name_of(const render_scene *scene, double hz) {
    return cqt_note_name(cqt_temperament_note(scene->temperament, hz, scene->naming.a4_hz).number,
                         &scene->naming, CQT_UTF8);
}

/** Each line has a bold start and a dim end. */
typedef struct {
    char bold[2][64], dim[2][80];
    int count;
} selection_text;

static selection_text describe(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    const scene_selection chosen = with_pitches(scene);
    const double length_seconds = chosen.end_seconds - chosen.start_seconds;
    const double step_seconds = clamp(pow(10, floor(log10(length_seconds)) - 2), 1e-5, 0.01);
    const bool clock = chosen.end_seconds >= 60;
    selection_text text = {.count = chosen.high_hz > 0 ? 2 : 1};
    snprintf(text.bold[0], sizeof text.bold[0], "%s",
             label_time(length_seconds, step_seconds, length_seconds >= 60).text);
    snprintf(text.dim[0], sizeof text.dim[0], "%s – %s",
             label_time(chosen.start_seconds, step_seconds, clock).text,
             label_time(chosen.end_seconds, step_seconds, clock).text);
    if (chosen.high_hz > 0) {
        const double low_hz = fmax(chosen.low_hz, 1);
        snprintf(text.bold[1], sizeof text.bold[1], "%s – %s", name_of(scene, low_hz).text,
                 name_of(scene, chosen.high_hz).text);
        snprintf(text.dim[1], sizeof text.dim[1], "%s – %s", label_hz(low_hz).text,
                 label_hz(chosen.high_hz).text);
    }
    return text;
}

/** Under the selection if there is room, and otherwise at the foot of the waterfall. */
static pixel_rect draw_measures(const scene_painter *painter, pixel_rect seen, pixel_rect area) {
    const selection_text text = describe(painter);
    text_style bold = text_style_of(painter, TEXT_SMALL, painter->theme.text, ALIGN_LEFT);
    bold.weight = WEIGHT_BOLD;
    const text_style dim = text_style_of(painter, TEXT_SMALL, painter->theme.dim_text, ALIGN_RIGHT);
    const int padding = px(painter, PADDING), margin = px(painter, MARGIN);
    double width = 0;
    for (int i = 0; i < text.count; i++) {
        width = fmax(width, canvas_text_width(painter->canvas, text.bold[i], bold) +
                                canvas_text_width(painter->canvas, text.dim[i], dim));
    }
    pixel_rect card = {0, rect_bottom(seen) + margin, (int)ceil(width) + 3 * padding,
                       text.count * px(painter, LINE) + padding};
    card.x = seen.x + (seen.width - card.width) / 2;
    pixel_rect room = rect_inset(area, margin, margin);
    rect_cut(&room, SIDE_BOTTOM, painter->scene->toast.text ? px(painter, TOAST_ROOM) : 0);
    if (room.width < card.width || room.height < 2 * card.height) {
        return (pixel_rect){0};
    }
    card = keep_inside(card, room);
    draw_card(painter, card, painter->theme.rule);
    pixel_rect inside = rect_inset(card, padding, padding / 2);
    for (int i = 0; i < text.count; i++) {
        const pixel_rect line = rect_cut(&inside, SIDE_TOP, px(painter, LINE));
        canvas_text(painter->canvas, text.bold[i], line, bold);
        canvas_text(painter->canvas, text.dim[i], line, dim);
    }
    return card;
}

pixel_rect draw_selection_measures(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    const scene_selection chosen = scene->selection;
    if (!scene->measures_selection || scene->bare || chosen.end_seconds <= chosen.start_seconds) {
        return (pixel_rect){0};
    }
    const pixel_rect area = painter->layout->areas[AREA_WATERFALL];
    const pixel_rect box = layout_event_rect(
        painter->layout, &(timed_event){chosen.start_seconds, chosen.end_seconds, chosen.low_hz,
                                        chosen.high_hz, .text = NULL});
    if (!rect_is_empty(rect_intersection(box, area))) {
        canvas_clip(painter->canvas, area);
        draw_handles(painter, box, area, chosen.high_hz > 0);
        canvas_unclip(painter->canvas);
        return draw_measures(painter, rect_intersection(box, area), area);
    }
    return (pixel_rect){0};
}
