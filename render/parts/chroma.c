/* The chroma ring: twelve notes round a clock face. Those that sound light up and are joined, so
 * that each kind of chord has its own shape. */
#include "render/parts/parts.h"

#include <math.h>

/** No more than these are joined, and the next strongest sets the level that they must pass. */
enum { CHORD_NOTES = 4 };
static const float LEAST_CHORD_LEVEL = 0.35F;

typedef struct {
    pixel_point centre;
    double radius, disc;
} ring_geometry;

static pixel_point ring_point(const scene_painter *painter, ring_geometry ring, int note) {
    double angle = 2 * M_PI * written_class(painter, note) / CQT_PITCH_CLASSES;
    return (pixel_point){ring.centre.x + ring.radius * sin(angle),
                         ring.centre.y - ring.radius * cos(angle)};
}

static float chord_threshold(const float *levels) {
    float threshold = LEAST_CHORD_LEVEL;
    for (int note = 0; note < CQT_PITCH_CLASSES; note++) {
        int as_strong = 0;
        for (int other = 0; other < CQT_PITCH_CLASSES; other++) {
            as_strong += levels[other] >= levels[note];
        }
        if (as_strong > CHORD_NOTES) {
            threshold = fmaxf(threshold, levels[note]);
        }
    }
    return threshold;
}

static void draw_chord(const scene_painter *painter, ring_geometry ring) {
    const float *levels = painter->scene->chroma.levels;
    float threshold = chord_threshold(levels);
    for (int a = 0; a < CQT_PITCH_CLASSES; a++) {
        for (int b = 0; b < a; b++) {
            double strength = fminf(levels[a], levels[b]) - threshold;
            if (strength > 0) {
                canvas_line(
                    painter->canvas, ring_point(painter, ring, a), ring_point(painter, ring, b),
                    1.5 * painter->layout->scale,
                    color_faded(color_of_note(painter->scheme, ANY_PITCH_CLASS), 4 * strength));
            }
        }
    }
}

static void draw_note(const scene_painter *painter, ring_geometry ring, int note) {
    const render_scene *scene = painter->scene;
    const color_theme *theme = &painter->theme;
    double level = pow(scene->chroma.levels[note], 2);
    pixel_point centre = ring_point(painter, ring, note);
    canvas_line(painter->canvas, centre, centre, 2 * ring.disc,
                color_mix(theme->raised,
                          color_of_note(painter->scheme, written_class(painter, note)), level));
    /* Smaller, so that the first layer shows round it when both have the note. */
    bool is_second = scene->second_note > 0 && cqt_pitch_class(scene->second_note) == note;
    if (is_second) {
        canvas_line(painter->canvas, centre, centre, 1.55 * ring.disc, theme->layers[1]);
    }
    if (cqt_key_contains(scene->key, note, &scene->naming)) {
        canvas_ring(painter->canvas, centre, ring.disc, painter->layout->scale, theme->dim_text);
    }

    cqt_name name = cqt_class_name(note, &scene->naming, CQT_UTF8);
    text_style style = {0.8 * ring.disc,
                        is_second || level > 0.6
                            ? theme->black_key
                            : color_mix(theme->dim_text, theme->text, 3 * level),
                        WEIGHT_BOLD, ALIGN_CENTRE, false};
    style = shrunk_to_fit(painter, style, name.text, 1.8 * ring.disc);
    canvas_label(painter->canvas, name.text, centre, style);
}

void draw_chroma(const scene_painter *painter) {
    pixel_rect area = painter->layout->areas[AREA_CHROMA];
    if (rect_is_empty(area)) {
        return;
    }
    draw_outline(painter, area);
    double side = min_int(area.width, area.height);
    ring_geometry ring = {
        {area.x + area.width / 2.0, area.y + area.height / 2.0}, 0.36 * side, 0.082 * side};
    draw_chord(painter, ring);
    for (int note = 0; note < CQT_PITCH_CLASSES; note++) {
        draw_note(painter, ring, note);
    }
}
