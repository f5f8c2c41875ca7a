/* The tuner: a note's name over a scale of cents, on which sharp is up. With a target it names
 * that. In a wide area it is drawn large, with sharp to the right. */
#include "render/parts/parts.h"
#include "render/parts/practice.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SCALE_CENTS = 50, IN_TUNE_CENTS = 5, NEAR_CENTS = 20 };

static rgba_color nearness_color(const color_theme *theme, double cents) {
    if (fabs(cents) <= IN_TUNE_CENTS) {
        return theme->good;
    }
    return fabs(cents) <= NEAR_CENTS ? theme->warning : theme->danger;
}

/** Beside bars or a target, the tuner has their tolerance and their colours. */
static bool gives_verdicts(const render_scene *scene) {
    return scene->tuner.reference_hz > 0 || scene->practice.target_count ||
           (scene->practice.shown && !scene->tuner.large);
}

static double good_cents(const render_scene *scene) {
    const double tolerance = scene->practice.tolerance_cents;
    return !gives_verdicts(scene) ? IN_TUNE_CENTS
           : tolerance > 0        ? tolerance
                                  : CQT_DEFAULT_TOLERANCE_CENTS;
}

static rgba_color cents_color(const scene_painter *painter, double cents) {
    const render_scene *scene = painter->scene;
    return gives_verdicts(scene) ? verdict_color(cqt_verdict_of(cents, good_cents(scene)), cents,
                                                 scene->theme == THEME_LIGHT)
                                 : nearness_color(&painter->theme, cents);
}

static double cents_position(pixel_rect scale, double cents) {
    return scale.y + scale.height * (0.5 - clamp(cents / SCALE_CENTS, -1, 1) / 2);
}

static void draw_scale(const scene_painter *painter, pixel_rect scale) {
    const color_theme *theme = &painter->theme;
    int length = min_int(px(painter, 64), scale.width * 2 / 5);
    pixel_rect ladder = rect_centred(scale, length, scale.height);
    canvas_box(painter->canvas,
               band_of(ladder, false, cents_position(scale, good_cents(painter->scene)),
                       cents_position(scale, -good_cents(painter->scene))),
               px(painter, 3), color_faded(cents_color(painter, 0), 0.14));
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

static void draw_needle(const scene_painter *painter, pixel_rect scale, double cents,
                        rgba_color color) {
    double middle = scale.x + scale.width / 2.0, y = cents_position(scale, cents);
    double reach = min_int(px(painter, 34), scale.width / 5);
    pixel_point left = {middle - reach, y}, right = {middle + reach + px(painter, 6), y};
    canvas_line(painter->canvas, left, right, px(painter, 9), color_faded(color, 0.18));
    canvas_line(painter->canvas, left, right, px(painter, 3), color);
    canvas_line(painter->canvas, right, right, px(painter, 9), color);
}

typedef struct {
    cqt_name name;
    bool pitched;
    double cents;
    rgba_color color, name_color;
    number_label distance;
    char detail[96];
} tuner_reading;

static void read_target(const scene_painter *painter, tuner_reading *reading) {
    const render_scene *scene = painter->scene;
    const scene_tuner *tuner = &scene->tuner;
    const double a4_hz = scene->naming.a4_hz;
    const int note =
        tuner->reference_note
            ? tuner->reference_note
            : cqt_temperament_note(scene->temperament, tuner->reference_hz, a4_hz).number;
    const cqt_name heard = reading->name;
    reading->name = cqt_note_name(note, &scene->naming, CQT_UTF8);
    if (!reading->pitched) {
        reading->name_color = painter->theme.dim_text;
        snprintf(reading->detail, sizeof reading->detail, "target");
        return;
    }
    reading->cents = cqt_folded_cents(tuner->hz, tuner->reference_hz);
    const cqt_verdict verdict = cqt_verdict_of(reading->cents, good_cents(scene));
    reading->color = cents_color(painter, reading->cents);
    if (verdict == CQT_WRONG) {
        reading->name_color = reading->color;
        snprintf(reading->detail, sizeof reading->detail, "wrong: sung %s", heard.text);
    } else {
        snprintf(reading->detail, sizeof reading->detail, "%s",
                 verdict == CQT_GOOD ? "on target" : cqt_verdict_name(verdict));
    }
}

static tuner_reading read_tuner(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    const scene_tuner *tuner = &scene->tuner;
    tuner_reading reading = {
        .name = {"–"}, .name_color = painter->theme.rule, .detail = "no pitch"};
    if (tuner->hz > 0) {
        const cqt_note note =
            cqt_temperament_note(scene->temperament, tuner->hz, scene->naming.a4_hz);
        reading = (tuner_reading){.name = cqt_note_name(note.number, &scene->naming, CQT_UTF8),
                                  .pitched = true,
                                  .cents = note.cents,
                                  .color = cents_color(painter, note.cents),
                                  .name_color = painter->theme.text};
        snprintf(reading.detail, sizeof reading.detail, "%s", label_hz(tuner->hz).text);
    }
    if (tuner->reference_hz > 0) {
        read_target(painter, &reading);
    }
    const bool fine = scene->strobe.shown && scene->strobe.pitched;
    if (reading.pitched) {
        const char *unit = !fine && labs(lround(reading.cents)) == 1 ? " cent" : " cents";
        reading.distance =
            label_number(fine ? scene->strobe.cents : reading.cents, fine, true, unit);
    }
    return reading;
}

static void draw_line(const scene_painter *painter, const char *text, pixel_rect box, double points,
                      rgba_color color, font_weight weight) {
    text_style style = text_style_of(painter, points, color, ALIGN_CENTRE);
    style.weight = weight;
    style.tabular = true;
    canvas_text(painter->canvas, text, box, shrunk_to_fit(painter, style, text, box.width));
}

static void draw_upright(const scene_painter *painter, pixel_rect area,
                         const tuner_reading *reading) {
    const bool roomy = area.width >= px(painter, 130) && area.height >= px(painter, 240);
    const int line = px(painter, roomy ? 21 : 15);
    area = rect_inset(area, px(painter, 4), px(painter, roomy ? 16 : 6));
    draw_line(painter, reading->name.text, rect_cut(&area, SIDE_TOP, px(painter, roomy ? 56 : 30)),
              roomy ? 44 : 26, reading->name_color, WEIGHT_BOLD);
    draw_line(painter, reading->distance.text, rect_cut(&area, SIDE_TOP, line),
              roomy ? TEXT_LARGE : TEXT_NORMAL, reading->color, WEIGHT_BOLD);
    draw_line(painter, reading->detail, rect_cut(&area, SIDE_TOP, line), roomy ? 13 : TEXT_SMALL,
              painter->theme.dim_text, WEIGHT_REGULAR);
    rect_cut(&area, SIDE_TOP, px(painter, roomy ? 12 : 2));
    if (painter->scene->strobe.shown && roomy) {
        draw_strobe(painter,
                    rect_inset(rect_cut(&area, SIDE_BOTTOM, area.height / 4), px(painter, 6), 0));
        rect_cut(&area, SIDE_BOTTOM, px(painter, 8));
    }
    /* The numbers hang to the left of the scale, so it stands right of the middle. */
    rect_cut(&area, SIDE_LEFT, px(painter, 16));
    const pixel_rect scale = rect_inset(area, 0, px(painter, 7));
    draw_scale(painter, scale);
    if (reading->pitched) {
        draw_needle(painter, scale, reading->cents, reading->color);
    }
}

static double cents_across(pixel_rect scale, double cents) {
    return scale.x + scale.width * (0.5 + clamp(cents / SCALE_CENTS, -1, 1) / 2);
}

static void draw_wide_scale(const scene_painter *painter, pixel_rect scale,
                            const tuner_reading *reading) {
    const color_theme *theme = &painter->theme;
    const pixel_rect labels = rect_cut(&scale, SIDE_BOTTOM, px(painter, 24));
    canvas_box(painter->canvas,
               band_of(scale, true, cents_across(scale, -good_cents(painter->scene)),
                       cents_across(scale, good_cents(painter->scene))),
               px(painter, 4), color_faded(cents_color(painter, 0), 0.16));
    for (int cents = -SCALE_CENTS; cents <= SCALE_CENTS; cents += 5) {
        const double x = cents_across(scale, cents);
        const bool major = cents % 10 == 0;
        const int inset = cents == 0 ? 0 : scale.height / (major ? 5 : 3);
        canvas_box(painter->canvas, line_of(rect_inset(scale, -2, inset), true, x, px(painter, 2)),
                   0, color_faded(theme->dim_text, major ? 0.8 : 0.4));
        if (major) {
            canvas_label(painter->canvas, label_number(cents, 0, true, "").text,
                         (pixel_point){x, labels.y + labels.height * 0.65},
                         text_style_of(painter, TEXT_NORMAL, theme->dim_text, ALIGN_CENTRE));
        }
    }
    if (reading->pitched) {
        const pixel_point top = {cents_across(scale, reading->cents), scale.y};
        const pixel_point bottom = {top.x, rect_bottom(scale)};
        canvas_line(painter->canvas, top, bottom, px(painter, 18),
                    color_faded(reading->color, 0.2));
        canvas_line(painter->canvas, top, bottom, px(painter, 8), reading->color);
    }
}

/** How far off the pitch has been, over the time that the waterfall shows. */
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
    pixel_point pen = {0};
    double pen_hz = 0;
    for (size_t i = 0; i < layer->trace_count; i++) {
        const scene_pitch pitch = layer->trace[i];
        const double share =
            (pitch.time_seconds - scene->view.start_seconds) / scene->view.span_seconds;
        const double step_hz =
            cqt_temperament_nearest(scene->temperament, pitch.hz, scene->naming.a4_hz).hz;
        if (step_hz == 0 || share < 0 || share > 1) {
            pen_hz = 0;
            continue;
        }
        const double cents = cqt_folded_cents(pitch.hz, step_hz);
        const pixel_point point = {area.x + share * area.width, cents_position(area, cents)};
        if (step_hz != pen_hz || hypot(point.x - pen.x, point.y - pen.y) >= 2) {
            canvas_line(painter->canvas, step_hz == pen_hz ? pen : point, point,
                        2.5 * painter->layout->scale, nearness_color(theme, cents));
            pen = point;
            pen_hz = step_hz;
        }
    }
}

static void draw_wide(const scene_painter *painter, pixel_rect area, const tuner_reading *reading) {
    area = rect_inset(area, area.width / 20, area.height / 20);
    const int gap = area.height / 20;
    if (painter->scene->strobe.shown) {
        draw_strobe(painter, rect_cut(&area, SIDE_BOTTOM, area.height / 5));
        rect_cut(&area, SIDE_BOTTOM, gap);
    }
    draw_wide_scale(painter, rect_cut(&area, SIDE_BOTTOM, area.height * 3 / 10), reading);
    rect_cut(&area, SIDE_BOTTOM, gap);
    if (area.width >= px(painter, 640) && area.height >= px(painter, 70)) {
        draw_history(painter,
                     rect_inset(rect_cut(&area, SIDE_RIGHT, area.width * 3 / 10), 0, gap / 2));
    }
    const double points = fmin(area.height, area.width / 4.0) / painter->layout->scale;
    draw_line(painter, reading->name.text, rect_cut(&area, SIDE_LEFT, area.width / 2), points,
              reading->name_color, WEIGHT_BOLD);
    area = rect_centred(area, area.width, px(painter, 0.75 * points));
    draw_line(painter, reading->distance.text, rect_cut(&area, SIDE_TOP, area.height * 3 / 5),
              0.32 * points, reading->color, WEIGHT_BOLD);
    draw_line(painter, reading->detail, area, 0.2 * points, painter->theme.dim_text,
              WEIGHT_REGULAR);
}

void draw_tuner(const scene_painter *painter) {
    const pixel_rect area = painter->layout->areas[AREA_TUNER];
    if (rect_is_empty(area)) {
        return;
    }
    draw_outline(painter, area);
    const tuner_reading reading = read_tuner(painter);
    const bool wide = area.width >= px(painter, 360) && area.height >= px(painter, 160);
    (wide ? draw_wide : draw_upright)(painter, area, &reading);
}
