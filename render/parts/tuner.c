/* The tuner: a note's name over a scale of cents, on which sharp is up, or in the large one to the
 * right. */
#include "render/parts/parts.h"
#include "render/ticks.h"

#include <math.h>
#include <stdlib.h>

enum { SCALE_CENTS = 50, IN_TUNE_CENTS = 5, NEAR_CENTS = 20 };

static rgba_color verdict_color(const color_theme *theme, double cents) {
    if (fabs(cents) <= IN_TUNE_CENTS) {
        return theme->good;
    }
    return fabs(cents) <= NEAR_CENTS ? theme->warning : theme->danger;
}

static double cents_position(pixel_rect scale, double cents) {
    return scale.y + scale.height * (0.5 - clamp(cents / SCALE_CENTS, -1, 1) / 2);
}

static void draw_scale(const scene_painter *painter, pixel_rect scale) {
    const color_theme *theme = &painter->theme;
    int length = min_int(px(painter, 64), scale.width * 2 / 5);
    pixel_rect ladder = rect_centred(scale, length, scale.height);
    canvas_box(painter->canvas,
               band_of(ladder, false, cents_position(scale, IN_TUNE_CENTS),
                       cents_position(scale, -IN_TUNE_CENTS)),
               px(painter, 3), color_faded(theme->good, 0.14));
    int step = scale.height >= px(painter, 140) ? 5 : scale.height >= px(painter, 50) ? 10 : 25;
    int label_step = scale.height >= px(painter, 260) ? 10 : step == 5 ? 25 : 50;
    for (int cents = -SCALE_CENTS; cents <= SCALE_CENTS; cents += step) {
        double y = cents_position(scale, cents);
        bool major = cents % label_step == 0;
        int inset = cents == 0 ? 0 : major ? length / 6 : length / 3;
        canvas_box(painter->canvas,
                   line_of(rect_inset(ladder, inset, -1), false, y, px(painter, 1)), 0,
                   color_faded(theme->dim_text, major ? 0.8 : 0.4));
        if (major) {
            canvas_label(painter->canvas, label_number(cents, 0, true, "").text,
                         (pixel_point){ladder.x - px(painter, 10), y},
                         text_style_of(painter, 10, theme->dim_text, ALIGN_RIGHT));
        }
    }
}

static void draw_needle(const scene_painter *painter, pixel_rect scale, double cents) {
    double middle = scale.x + scale.width / 2.0, y = cents_position(scale, cents);
    double reach = min_int(px(painter, 34), scale.width / 5);
    pixel_point left = {middle - reach, y}, right = {middle + reach + px(painter, 6), y};
    rgba_color color = verdict_color(&painter->theme, cents);
    canvas_line(painter->canvas, left, right, px(painter, 9), color_faded(color, 0.18));
    canvas_line(painter->canvas, left, right, px(painter, 3), color);
    canvas_line(painter->canvas, right, right, px(painter, 9), color);
}

typedef struct {
    cqt_name name;
    double cents;
    number_label distance, hz;
} tuner_reading;

static tuner_reading read_tuner(const render_scene *scene) {
    const scene_tuner *tuner = &scene->tuner;
    if (!(tuner->hz > 0)) {
        return (tuner_reading){.name = {"–"}, .hz = {"no pitch"}};
    }
    cqt_note note = cqt_nearest_note(tuner->hz, scene->naming.a4_hz);
    tuner_reading reading = {.name = cqt_note_name(note.number, &scene->naming, CQT_UTF8),
                             .cents = note.cents,
                             .hz = label_hz(tuner->hz)};
    const char *unit = labs(lround(note.cents)) == 1 ? " cent" : " cents";
    if (tuner->reference_hz > 0) {
        reading.cents = cqt_folded_cents(tuner->hz, tuner->reference_hz);
        unit = "¢ vs reference";
    }
    reading.distance = label_number(reading.cents, 0, true, unit);
    return reading;
}

/** One line of bold text that fills the box's height, or its width if that is less. */
static void draw_filling(const scene_painter *painter, const char *text, const char *widest,
                         pixel_rect box, rgba_color color) {
    enum { LARGEST_PIXELS = 640 }; /* The atlas must hold a name's glyphs at once. */
    text_style style = {fmin(box.height, LARGEST_PIXELS), color, WEIGHT_BOLD, ALIGN_CENTRE, true};
    style =
        shrunk_to_fit(painter, shrunk_to_fit(painter, style, widest, box.width), text, box.width);
    canvas_text(painter->canvas, text, box, style);
}

static double needle_position(pixel_rect scale, double cents) {
    return scale.x + scale.width * (0.5 + clamp(cents / SCALE_CENTS, -1, 1) / 2);
}

/** Flat is to the left. A bar grows from the middle, as a thin needle is lost at a distance. */
static void draw_wide_scale(const scene_painter *painter, pixel_rect area,
                            const tuner_reading *reading) {
    const color_theme *theme = &painter->theme;
    const pixel_rect numbers = rect_cut(&area, SIDE_BOTTOM, px(painter, 22));
    const int line = max_int(px(painter, 2), area.height / 40), radius = px(painter, 4);
    canvas_box(painter->canvas,
               band_of(area, true, needle_position(area, -IN_TUNE_CENTS),
                       needle_position(area, IN_TUNE_CENTS)),
               radius, color_faded(theme->good, 0.18));
    for (int cents = -SCALE_CENTS; cents <= SCALE_CENTS; cents += 5) {
        const double x = needle_position(area, cents);
        const bool major = cents % 10 == 0;
        const int inset = cents == 0 ? 0 : area.height * (major ? 2 : 3) / 8;
        canvas_box(painter->canvas, line_of(rect_inset(area, -line, inset), true, x, line), 0,
                   color_faded(theme->dim_text, major ? 0.8 : 0.4));
        if (cents % (area.width >= px(painter, 480) ? 10 : 25) == 0) {
            canvas_label(painter->canvas, label_number(cents, 0, true, "").text,
                         (pixel_point){x, numbers.y + 0.65 * numbers.height},
                         text_style_of(painter, 13, theme->dim_text, ALIGN_CENTRE));
        }
    }
    if (painter->scene->tuner.hz > 0) {
        const rgba_color color = verdict_color(theme, reading->cents);
        const double x = needle_position(area, reading->cents);
        const int width = max_int(area.height / 6, px(painter, 6));
        canvas_box(painter->canvas,
                   band_of(rect_inset(area, 0, area.height / 5), true, needle_position(area, 0), x),
                   0, color_faded(color, 0.55));
        canvas_box(painter->canvas, line_of(rect_inset(area, -width, 0), true, x, width), radius,
                   color);
    }
}

/** The distance from the nearest note, over the time that is in view. */
static void draw_history(const scene_painter *painter, pixel_rect area) {
    const render_scene *scene = painter->scene;
    const color_theme *theme = &painter->theme;
    const scene_layer *layer = &scene->layers[scene->layers[1].trace_count > 0];
    const pixel_rect numbers = rect_cut(&area, SIDE_LEFT, px(painter, 34));
    canvas_box(painter->canvas,
               band_of(area, false, cents_position(area, IN_TUNE_CENTS),
                       cents_position(area, -IN_TUNE_CENTS)),
               0, color_faded(theme->good, 0.14));
    for (int cents = -SCALE_CENTS; cents <= SCALE_CENTS; cents += 25) {
        const double y = cents_position(area, cents);
        canvas_box(painter->canvas, line_of(rect_inset(area, 0, -1), false, y, px(painter, 1)), 0,
                   theme->rule);
        canvas_label(painter->canvas, label_number(cents, 0, true, "").text,
                     (pixel_point){rect_right(numbers) - px(painter, 8), y},
                     text_style_of(painter, TEXT_SMALL, theme->dim_text, ALIGN_RIGHT));
    }
    pixel_point pen = {-INFINITY, 0};
    int pen_note = -1;
    for (const scene_pitch *pitch = layer->trace;
         pitch && pitch < layer->trace + layer->trace_count; pitch++) {
        const double share =
            (pitch->time_seconds - scene->view.start_seconds) / scene->view.span_seconds;
        if (!(pitch->hz > 0) || share < 0 || share > 1) {
            pen_note = -1;
            continue;
        }
        const cqt_note note = cqt_nearest_note(pitch->hz, scene->naming.a4_hz);
        const pixel_point point = {area.x + share * area.width, cents_position(area, note.cents)};
        if (note.number == pen_note && hypot(point.x - pen.x, point.y - pen.y) < 2) {
            continue;
        }
        canvas_line(painter->canvas, note.number == pen_note ? pen : point, point,
                    2.5 * painter->layout->scale, verdict_color(theme, note.cents));
        pen = point;
        pen_note = note.number;
    }
}

/** The name beside its history, over a scale as wide as the area. */
static void draw_large_tuner(const scene_painter *painter, pixel_rect area,
                             const tuner_reading *reading) {
    const color_theme *theme = &painter->theme;
    const int margin = min_int(area.height, area.width) / 18;
    const bool pitched = painter->scene->tuner.hz > 0;
    const rgba_color verdict = verdict_color(theme, reading->cents);
    area = rect_inset(area, margin + px(painter, 12), margin);
    draw_wide_scale(painter, rect_cut(&area, SIDE_BOTTOM, area.height * 3 / 10), reading);
    rect_cut(&area, SIDE_BOTTOM, margin);
    if (area.width > 1.5 * area.height) {
        draw_history(painter,
                     rect_inset(rect_cut(&area, SIDE_RIGHT, area.width * 9 / 20), 0, margin / 2));
        rect_cut(&area, SIDE_RIGHT, margin);
    }
    pixel_rect figures = rect_cut(&area, SIDE_BOTTOM, area.height / 5);
    figures = rect_centred(figures, 10 * figures.height, figures.height * 4 / 5);
    if (pitched) {
        draw_filling(painter, reading->distance.text, "+00 cents ",
                     rect_cut(&figures, SIDE_LEFT, figures.width * 3 / 5), verdict);
    }
    draw_filling(painter, reading->hz.text, "0000.0 Hz ",
                 rect_inset(figures, 0, figures.height / 7), theme->dim_text);
    const bool in_tune = fabs(reading->cents) <= IN_TUNE_CENTS;
    const rgba_color name = in_tune ? theme->good : theme->text;
    draw_filling(painter, reading->name.text, "G♯4", area, pitched ? name : theme->rule);
}

void draw_tuner(const scene_painter *painter) {
    pixel_rect area = painter->layout->areas[AREA_TUNER];
    if (rect_is_empty(area)) {
        return;
    }
    const color_theme *theme = &painter->theme;
    draw_outline(painter, area);
    tuner_reading reading = read_tuner(painter->scene);
    if (painter->scene->tuner.large && area.width > px(painter, 200)) {
        draw_large_tuner(painter, area, &reading);
        return;
    }
    bool pitched = painter->scene->tuner.hz > 0;
    bool roomy = area.width >= px(painter, 130) && area.height >= px(painter, 240);
    area = rect_inset(area, px(painter, 4), px(painter, roomy ? 16 : 6));

    text_style style =
        text_style_of(painter, roomy ? 44 : 26, pitched ? theme->text : theme->rule, ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    style = shrunk_to_fit(painter, style, reading.name.text, area.width);
    canvas_text(painter->canvas, reading.name.text,
                rect_cut(&area, SIDE_TOP, px(painter, roomy ? 56 : 30)), style);
    int line = px(painter, roomy ? 21 : 15);
    style = text_style_of(painter, roomy ? TEXT_LARGE : TEXT_NORMAL,
                          verdict_color(theme, reading.cents), ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    style.tabular = true;
    style = shrunk_to_fit(painter, style, reading.distance.text, area.width);
    canvas_text(painter->canvas, reading.distance.text, rect_cut(&area, SIDE_TOP, line), style);
    style = text_style_of(painter, roomy ? 13 : TEXT_SMALL, theme->dim_text, ALIGN_CENTRE);
    style.tabular = true;
    canvas_text(painter->canvas, reading.hz.text, rect_cut(&area, SIDE_TOP, line), style);

    rect_cut(&area, SIDE_TOP, px(painter, roomy ? 12 : 2));
    /* The numbers hang to the left of the scale, so it stands right of the middle. */
    rect_cut(&area, SIDE_LEFT, px(painter, 16));
    pixel_rect scale = rect_inset(area, 0, px(painter, 7));
    draw_scale(painter, scale);
    if (pitched) {
        draw_needle(painter, scale, reading.cents);
    }
}
