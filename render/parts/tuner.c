/* The tuner: a note's name over a scale of cents, on which sharp is up. */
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

void draw_tuner(const scene_painter *painter) {
    pixel_rect area = painter->layout->areas[AREA_TUNER];
    if (rect_is_empty(area)) {
        return;
    }
    const color_theme *theme = &painter->theme;
    draw_outline(painter, area);
    tuner_reading reading = read_tuner(painter->scene);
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
