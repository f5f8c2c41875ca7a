/* What the pointer reads, and the harmonic ruler. */
#include "render/parts/parts.h"
#include "render/parts/practice.h"
#include "render/ticks.h"

#include <math.h>
#include <stdio.h>

enum { MOST_HARMONICS = 32 };

/** The points of a trace are no further apart than this, or than two pixels. */
static const double TRACE_STEP_SECONDS = 0.01;

/** What the pointer reads, and where that is drawn. */
typedef struct {
    double hz, time_seconds, level_db;
    pixel_point place;
    bool snapped;
} pointer_reading;

/** The pitch of a trace at this time, or 0. */
static double trace_hz_at(const scene_painter *painter, const scene_layer *layer, double seconds) {
    double reach_seconds = fmax(TRACE_STEP_SECONDS, 2 * painter->layout->view.span_seconds /
                                                        layout_columns(painter->layout));
    double hz = 0;
    for (size_t i = 0; i < layer->trace_count; i++) {
        if (fabs(layer->trace[i].time_seconds - seconds) <= reach_seconds) {
            reach_seconds = fabs(layer->trace[i].time_seconds - seconds);
            hz = layer->trace[i].hz;
        }
    }
    return hz;
}

/** The nearest trace within reach, or else the nearest partial. A drag does not snap. */
static pointer_reading read_place(const scene_painter *painter, area_kind over) {
    const scene_pointer *pointer = &painter->scene->pointer;
    const scene_layout *layout = painter->layout;
    pointer_reading reading = {layout_hz_at(layout, pointer->x, pointer->y),
                               layout_time_at(layout, pointer->x, pointer->y), pointer->level_db,
                               .place = {pointer->x, pointer->y}};
    double *along_pitch = layout->kind == LAYOUT_ACROSS ? &reading.place.y : &reading.place.x;
    const double pointed = *along_pitch;
    double reach = pointer->pressed ? -1 : POINTER_SNAP_POINTS * layout->scale;
    const bool has_partial =
        pointer->partial_hz > 0 &&
        fabs(layout_hz_position(layout, pointer->partial_hz) - pointed) <= reach;
    double hz = has_partial ? pointer->partial_hz : 0;
    for (size_t i = 0; over == AREA_WATERFALL && i < SCENE_LAYERS; i++) {
        const double traced_hz =
            trace_hz_at(painter, &painter->scene->layers[i], reading.time_seconds);
        if (traced_hz > 0 && fabs(layout_hz_position(layout, traced_hz) - pointed) <= reach) {
            reach = fabs(layout_hz_position(layout, traced_hz) - pointed);
            hz = traced_hz;
        }
    }
    if (hz > 0) {
        reading.snapped = true;
        reading.hz = hz;
        reading.level_db = has_partial ? pointer->partial_db : pointer->level_db;
        *along_pitch = layout_hz_position(layout, hz);
    }
    return reading;
}

/** A stroke across the pitch `hz`, beside the pointer, and its number if there is room. */
static void draw_harmonic(const scene_painter *painter, pixel_rect area, int number, double hz) {
    const scene_pointer *pointer = &painter->scene->pointer;
    bool across = painter->layout->kind == LAYOUT_ACROSS;
    double position = layout_hz_position(painter->layout, hz * number);
    double room = fabs(layout_hz_position(painter->layout, hz * (number + 1)) - position);
    bool is_octave = (number & (number - 1)) == 0;
    pixel_rect lane =
        line_of(area, across, across ? pointer->x : pointer->y, px(painter, is_octave ? 36 : 22));
    pixel_rect stroke = line_of(lane, !across, position, px(painter, 1));
    if (rect_is_empty(stroke) || room < px(painter, 3)) {
        return;
    }
    canvas_box(painter->canvas, rect_intersection(rect_inset(stroke, -1, -1), area), 0,
               color_faded(painter->floor, 0.6));
    canvas_box(painter->canvas, stroke, 0, painter->plot.accent);
    if (room < px(painter, across ? 11 : 16) && !is_octave) {
        return;
    }

    /* On the side away from the readout. */
    int away = px(painter, across ? 28 : 26), width = px(painter, 16), height = px(painter, 11);
    pixel_rect box = {(int)(across ? pointer->x - away : position) - width / 2,
                      (int)(across ? position : pointer->y - away) - height / 2, width, height};
    box = keep_inside(box, area);
    canvas_box(painter->canvas, box, px(painter, 3), color_faded(painter->floor, 0.75));
    canvas_text(painter->canvas, label_number(number, 0, false, "").text, box,
                text_style_of(painter, 10, painter->plot.accent, ALIGN_CENTRE));
}

static void draw_cross_hair(const scene_painter *painter, area_kind over, pixel_point place) {
    const pixel_rect *areas = painter->layout->areas;
    bool across = painter->layout->kind == LAYOUT_ACROSS;
    rgba_color color = color_faded(painter->plot.text, 0.3);
    double pitch = floor(across ? place.y : place.x) + 0.5;
    double time = floor(across ? place.x : place.y) + 0.5;
    int thickness = px(painter, 1);
    canvas_box(painter->canvas, line_of(areas[AREA_WATERFALL], !across, pitch, thickness), 0,
               color);
    canvas_box(painter->canvas, line_of(areas[AREA_SPECTRUM], !across, pitch, thickness), 0, color);
    canvas_box(painter->canvas, line_of(layout_keys(painter->layout), !across, pitch, thickness), 0,
               painter->theme.accent);
    if (over == AREA_WATERFALL) {
        canvas_box(painter->canvas, line_of(areas[AREA_WATERFALL], across, time, thickness), 0,
                   color);
    }
}

/** Two lines, each with one thing at its left and one at its right. */
typedef struct {
    char note[64];
    number_label level, hz, time;
} readout_text;

static readout_text read_pointer(const scene_painter *painter, area_kind over) {
    const render_scene *scene = painter->scene;
    const scene_pointer *pointer = &scene->pointer;
    const pointer_reading reading = read_place(painter, over);
    const double hz = reading.hz, time_seconds = reading.time_seconds;
    cqt_note note = cqt_temperament_note(scene->temperament, hz, scene->naming.a4_hz);
    readout_text text = {.hz = label_hz(hz)};
    snprintf(text.note, sizeof text.note, "%s  %s",
             cqt_note_name(note.number, &scene->naming, CQT_UTF8).text,
             label_number(note.cents, 0, true, "¢").text);
    if (pointer->has_level) {
        text.level = reading.level_db > CQT_SILENCE_DB + 1
                         ? label_number(reading.level_db, 1, false, " dB")
                         : (number_label){"–"};
    }
    if (over == AREA_WATERFALL && time_seconds >= 0) {
        text.time =
            label_time(time_seconds, scene->view.span_seconds / layout_columns(painter->layout) * 2,
                       scene->view.start_seconds + scene->view.span_seconds > 60);
    }
    return text;
}

/** The first with room for the card: the plot under the pointer, the waterfall, the picture. */
static pixel_rect readout_room(const scene_painter *painter, area_kind over, pixel_rect card) {
    const area_kind plots[] = {over, AREA_WATERFALL};
    int margin = px(painter, 4);
    for (size_t i = 0; i < sizeof plots / sizeof *plots; i++) {
        pixel_rect room = rect_inset(painter->layout->areas[plots[i]], margin, margin);
        if (room.width >= card.width && room.height >= card.height) {
            return room;
        }
    }
    return rect_inset((pixel_rect){0, 0, painter->scene->width, painter->scene->height}, margin,
                      margin);
}

static pixel_rect place_readout(const scene_painter *painter, area_kind over, pixel_rect avoided) {
    const scene_pointer *pointer = &painter->scene->pointer;
    int away = px(painter, 22), flip = 2 * away + px(painter, pointer->harmonics ? 16 : 1);
    pixel_rect card = {(int)pointer->x + away, (int)pointer->y + away, px(painter, 176),
                       px(painter, 48)};
    pixel_rect room = readout_room(painter, over, card);
    if (rect_right(card) > rect_right(room)) {
        card.x -= card.width + flip;
    }
    if (rect_bottom(card) > rect_bottom(room) ||
        !rect_is_empty(rect_intersection(keep_inside(card, room), avoided))) {
        card.y -= card.height + flip;
    }
    if (!rect_is_empty(rect_intersection(keep_inside(card, room), avoided))) {
        card.y = avoided.y - card.height - px(painter, 4);
    }
    return keep_inside(card, room);
}

/** The waterfall or the spectrum, if the pointer reads one. */
static area_kind pointed_plot(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    area_kind over = pointer_hit(painter).area;
    bool hidden =
        scene->bare || rect_contains(painter->layout->banner, scene->pointer.x, scene->pointer.y);
    return !hidden && (over == AREA_WATERFALL || over == AREA_SPECTRUM) ? over : AREA_NONE;
}

void draw_readout(const scene_painter *painter, pixel_rect toast, pixel_rect measures) {
    const render_scene *scene = painter->scene;
    area_kind over = pointed_plot(painter);
    /* A bar has a card of its own. */
    if (over == AREA_NONE ||
        note_bar_at(painter->layout, &scene->practice, scene->pointer.x, scene->pointer.y)) {
        return;
    }
    readout_text text = read_pointer(painter, over);
    pixel_rect card = place_readout(painter, over, toast);
    if (!rect_is_empty(rect_intersection(card, measures))) {
        /* A toast lies lower than they do. */
        measures.height = max_int(measures.height, rect_bottom(toast) - measures.y);
        card = place_readout(painter, over, measures);
    }
    draw_card(painter, card, painter->theme.rule);

    pixel_rect lower = rect_inset(card, px(painter, 10), px(painter, 6));
    pixel_rect upper = rect_cut(&lower, SIDE_TOP, lower.height / 2);
    text_style style = text_style_of(painter, 13, painter->theme.text, ALIGN_RIGHT);
    canvas_text(painter->canvas, text.level.text, upper, style);
    style.alignment = ALIGN_LEFT;
    style.weight = WEIGHT_BOLD;
    canvas_text(painter->canvas, text.note, upper, style);
    style = text_style_of(painter, TEXT_NORMAL, painter->theme.dim_text, ALIGN_LEFT);
    canvas_text(painter->canvas, text.hz.text, lower, style);
    style.alignment = ALIGN_RIGHT;
    canvas_text(painter->canvas, text.time.text, lower, style);
}

void draw_pointer(const scene_painter *painter) {
    const scene_pointer *pointer = &painter->scene->pointer;
    area_kind over = pointed_plot(painter);
    if (over == AREA_NONE) {
        return;
    }
    const pointer_reading reading = read_place(painter, over);
    draw_cross_hair(painter, over, reading.place);
    if (reading.snapped) {
        canvas_line(painter->canvas, reading.place, reading.place, px(painter, 10), painter->floor);
        canvas_line(painter->canvas, reading.place, reading.place, px(painter, 6),
                    painter->plot.text);
    }
    for (int number = 1; pointer->harmonics && number <= MOST_HARMONICS; number++) {
        draw_harmonic(painter, painter->layout->areas[over], number, reading.hz);
    }
}
