/* The scales of time, frequency and level, and the colour bar. */
#include "render/parts/bars_and_chords.h"
#include "render/parts/parts.h"
#include "render/ticks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/** In points. */
enum { MAJOR_TICK = 5, MINOR_TICK = 3, LABEL_GAP = 3, COLOR_BAR_WIDTH = 10 };

/** A strip of ticks and labels. Ticks must come in order of position, either way. */
typedef struct {
    const scene_painter *painter;
    pixel_rect area;
    rect_side side; /**< The side of the area that ticks stand on. */
    int overhang;   /**< How far labels may pass the area's ends. */
    pixel_rect last_label;
} scale_strip;

static bool runs_along_x(const scale_strip *strip) {
    return strip->side == SIDE_TOP;
}

static scale_strip strip_of(const scene_painter *painter, area_kind area, bool along_x) {
    return (scale_strip){.painter = painter,
                         .area = painter->layout->areas[area],
                         .side = along_x ? SIDE_TOP : SIDE_RIGHT};
}

/** Takes the outer side of the strip for a title, if the scene has titles. */
static void draw_title(scale_strip *strip, const char *title) {
    const scene_painter *painter = strip->painter;
    if (!painter->scene->axis_titles) {
        return;
    }
    bool along_x = runs_along_x(strip);
    rect_side outer = along_x ? SIDE_BOTTOM : strip->side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    pixel_rect box = rect_cut(&strip->area, outer, px(painter, AXIS_TITLE_POINTS));
    pixel_point centre = {box.x + box.width / 2.0, box.y + box.height / 2.0};
    text_style style = shrunk_to_fit(
        painter, text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_CENTRE), title,
        along_x ? box.width : box.height);
    (along_x ? canvas_label : canvas_label_upward)(painter->canvas, title, centre, style);
}

/** The label is moved in at the ends, and left out if it would touch the one before. */
static void draw_label(scale_strip *strip, double position, const char *text) {
    const scene_painter *painter = strip->painter;
    text_style style = text_style_of(painter, TEXT_SMALL, painter->theme.dim_text, ALIGN_CENTRE);
    pixel_rect room = strip->area;
    rect_cut(&room, strip->side, px(painter, MAJOR_TICK + LABEL_GAP));
    bool along_x = runs_along_x(strip);
    int width = (int)ceil(canvas_text_width(painter->canvas, text, style));
    /* A long time loses its hours, and then its minutes, which the overview still tells. */
    while (width > room.width && strchr(text + 1, ':')) {
        text = strchr(text + 1, ':');
        width = (int)ceil(canvas_text_width(painter->canvas, text, style));
    }
    if (width > room.width && !along_x) {
        style = shrunk_to_fit(painter, style, text, room.width);
        width = room.width;
    }
    int height = px(painter, TEXT_SMALL);
    pixel_rect box = {(int)lround(position - width / 2.0), room.y, width, height};
    if (!along_x) {
        box = (pixel_rect){strip->side == SIDE_LEFT ? room.x : rect_right(room) - width,
                           (int)lround(position - height / 2.0), width, height};
    }
    box = keep_inside(box, rect_inset(room, 0, along_x ? 0 : -strip->overhang));
    pixel_rect spaced = rect_inset(box, -px(painter, 6), -px(painter, 2));
    if (box.width < width || !rect_is_empty(rect_intersection(spaced, strip->last_label))) {
        return;
    }
    canvas_text(painter->canvas, text, box, style);
    strip->last_label = box;
}

/** A tick with no label is a minor one. */
static void draw_tick(scale_strip *strip, double position, const char *label) {
    const scene_painter *painter = strip->painter;
    bool along_x = runs_along_x(strip);
    pixel_rect rest = strip->area;
    double low = along_x ? rest.x : rest.y, high = along_x ? rect_right(rest) : rect_bottom(rest);
    if (!(position > low - 0.5 && position < high + 0.5)) {
        return;
    }
    pixel_rect ticks = rect_cut(&rest, strip->side, px(painter, label ? MAJOR_TICK : MINOR_TICK));
    canvas_box(painter->canvas,
               line_of(ticks, along_x, clamp(position, low + 0.5, high - 0.5), px(painter, 1)), 0,
               color_faded(painter->theme.dim_text, label ? 0.9 : 0.45));
    if (label) {
        draw_label(strip, position, label);
    }
}

/** Bars by their numbers, and where there is room their later beats, as 12.2. */
static void draw_bar_axis(scale_strip *strip) {
    draw_title(strip, "Bar");
    beat_ticks ticks = beat_ticks_begin(strip->painter);
    for (beat_tick tick; beat_ticks_next(&ticks, &tick);) {
        number_label label;
        snprintf(label.text, sizeof label.text, tick.number == 1 ? "%u" : "%u.%u", tick.bar,
                 tick.number);
        draw_tick(strip, tick.position, tick.labelled ? label.text : NULL);
    }
}

static void draw_time_axis(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    bool across = layout->kind == LAYOUT_ACROSS;
    scale_strip strip = strip_of(painter, AREA_TIME_AXIS, across);
    if (rect_is_empty(strip.area)) {
        return;
    }
    if (painter->scene->music.bar_axis && painter->scene->music.beats.count > 1) {
        draw_bar_axis(&strip);
        return;
    }
    scene_view view = layout->view;
    double end_seconds = view.start_seconds + view.span_seconds;
    double least_pixels = clamp(layout_columns(layout) / 12.0, px(painter, across ? 52 : 28),
                                px(painter, across ? 90 : 56));
    bool titled = painter->scene->axis_titles;
    draw_title(&strip, "Time (s)");
    tick_step step = (titled ? ticks_decimal_step : ticks_time_step)(
        view.span_seconds * least_pixels / layout_columns(layout));
    double minor_seconds = step.major / step.divisions;
    /* There is no time before the audio, though a live view starts there. */
    for (int64_t i = llround(fmax(view.start_seconds, 0) / minor_seconds);
         (double)(i - 1) * minor_seconds < end_seconds; i++) {
        double time_seconds = (double)i * minor_seconds;
        number_label label = titled
                                 ? label_number(time_seconds, ticks_decimals(step.major), false, "")
                                 : label_time(time_seconds, step.major, end_seconds > 60);
        draw_tick(&strip, layout_time_position(layout, time_seconds),
                  i % step.divisions == 0 ? label.text : NULL);
    }
}

/** Each whole multiple of a power of ten, as on logarithmic paper, where they have room. */
static void draw_minor_hz_ticks(scale_strip *strip) {
    const scene_layout *layout = strip->painter->layout;
    double closest = fabs(layout_hz_position(layout, 10) - layout_hz_position(layout, 9));
    for (int power = (int)floor(log10(layout->view.low_hz));
         closest >= px(strip->painter, 2) && pow(10, power) <= layout->view.high_hz; power++) {
        for (int multiple = 1; multiple < 10; multiple++) {
            draw_tick(strip, layout_hz_position(layout, multiple * pow(10, power)), NULL);
        }
    }
}

static number_label label_bare_hz(double hz) {
    number_label label;
    snprintf(label.text, sizeof label.text, "%g", hz);
    return label;
}

static void draw_hz_axis(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    bool along_x = layout->kind == LAYOUT_DOWN;
    scale_strip strip = strip_of(painter, AREA_HZ_AXIS, along_x);
    if (rect_is_empty(strip.area)) {
        return;
    }
    const render_scene *scene = painter->scene;
    strip.side = along_x ? SIDE_TOP : scene->hz_axis ? SIDE_RIGHT : SIDE_LEFT;
    strip.overhang = px(painter, 4);
    draw_title(&strip, "Frequency (Hz)");
    if (scene->hz_axis) {
        draw_minor_hz_ticks(&strip);
    }
    scene_view view = layout->view;
    double least_pixels = along_x ? px(painter, 62) : px(painter, 40);
    if (scene->hz_axis && !along_x) {
        least_pixels = clamp(layout_rows(layout) / 18.0, px(painter, 20), least_pixels);
    }
    double least_ratio = pow(view.high_hz / view.low_hz, least_pixels / layout_rows(layout));
    double hz = ticks_next_hz(view.low_hz / least_ratio, least_ratio);
    while (least_ratio > 1 + 1e-7 && hz <= view.high_hz) {
        draw_tick(&strip, layout_hz_position(layout, hz),
                  (scene->axis_titles ? label_bare_hz : label_round_hz)(hz).text);
        hz = ticks_next_hz(hz, least_ratio);
    }
}

/** Where a level lies in an area whose floor is at its left, or at its bottom. */
static double level_position(const render_scene *scene, pixel_rect area, bool along_x, double db) {
    double share = level_share(scene, db);
    return along_x ? area.x + share * area.width : rect_bottom(area) - share * area.height;
}

/** Always under half of the range, so that a scale has two marks. */
static double level_step(const scene_painter *painter, pixel_rect area, bool along_x) {
    double range_db = painter->scene->ceiling_db - painter->scene->floor_db;
    double pixels = along_x ? area.width : area.height;
    return ticks_decimal_step(range_db * clamp(px(painter, along_x ? 36 : 24) / pixels, 0.09, 0.19))
        .major;
}

/** From the ceiling down. The first label carries the unit, unless a title does. */
static void draw_levels(scale_strip *strip, bool with_floor) {
    const render_scene *scene = strip->painter->scene;
    if (rect_is_empty(strip->area)) {
        return;
    }
    draw_title(strip, "Level (dB)");
    bool along_x = runs_along_x(strip);
    double step = level_step(strip->painter, strip->area, along_x);
    int top = (int)floor(scene->ceiling_db / step + 1e-6);
    for (int i = top; level_share(scene, i * step) > (with_floor ? -1e-6 : 0.04); i--) {
        draw_tick(strip, level_position(scene, strip->area, along_x, i * step),
                  label_number(i * step, ticks_decimals(step), false,
                               i == top && !scene->axis_titles ? " dB" : "")
                      .text);
    }
}

static void draw_color_bar(const scene_painter *painter) {
    scale_strip strip = strip_of(painter, AREA_COLOR_BAR, false);
    if (rect_is_empty(strip.area)) {
        return;
    }
    strip.side = SIDE_LEFT;
    strip.overhang = px(painter, 4);
    pixel_rect bar = rect_cut(&strip.area, SIDE_LEFT, px(painter, COLOR_BAR_WIDTH)), rest = bar;
    int steps = min_int(bar.height, 256);
    for (size_t layer = layer_count(painter->scene); layer-- > 0;) {
        pixel_rect column = rect_cut(&rest, SIDE_RIGHT, rest.width / (int)(layer + 1));
        for (int i = 0; i < steps; i++) {
            canvas_box(painter->canvas, rect_cut(&column, SIDE_BOTTOM, column.height / (steps - i)),
                       0,
                       color_of_level(painter->scheme, layer, ANY_PITCH_CLASS, (i + 0.5) / steps));
        }
    }
    draw_outline(painter, bar);
    draw_levels(&strip, true);
}

static void draw_spectrum_grid(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    pixel_rect area = painter->layout->areas[AREA_SPECTRUM];
    if (rect_is_empty(area)) {
        return;
    }

    bool across = painter->layout->kind == LAYOUT_ACROSS;
    rgba_color color = color_faded(painter->plot.text, 0.09);
    double step = level_step(painter, area, across);
    for (int i = (int)ceil(scene->ceiling_db / step) - 1; i * step > scene->floor_db; i--) {
        canvas_box(
            painter->canvas,
            line_of(area, across, level_position(scene, area, across, i * step), px(painter, 1)), 0,
            color);
    }
    note_range notes = visible_notes(painter);
    for (int note = notes.low; note <= notes.high; note++) {
        if (written_class(painter, note) == 0) {
            canvas_box(painter->canvas,
                       line_of(area, !across, note_position(painter, note), px(painter, 1)), 0,
                       color);
        }
    }
}

void draw_axes(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    if (painter->scene->bare) {
        return;
    }
    draw_outline(painter, layout->areas[AREA_WATERFALL]);
    draw_outline(painter, layout->areas[AREA_SPECTRUM]);
    draw_outline(painter, layout->areas[AREA_OVERVIEW]);
    draw_outline(painter, layout_keys(layout));
    draw_spectrum_grid(painter);
    draw_time_axis(painter);
    draw_hz_axis(painter);
    scale_strip levels = strip_of(painter, AREA_LEVEL_AXIS, layout->kind == LAYOUT_ACROSS);
    draw_levels(&levels, false);
    draw_color_bar(painter);
}
