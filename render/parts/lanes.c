/* A fine line along each semitone's lane at its exact pitch, so that a flat note lies below it. */
#include "render/parts/parts.h"

void draw_lanes(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    const double strength = lane_strength(painter);
    if (strength == 0) {
        return;
    }
    const note_range notes = visible_notes(painter);
    for (int note = notes.low; note <= notes.high; note++) {
        const bool shaded = scene->key.degrees ? cqt_key_contains(scene->key, note, &scene->naming)
                                               : !layout_is_black_key(painter->layout, note);
        canvas_box(painter->canvas,
                   line_of(painter->layout->areas[AREA_WATERFALL], scene->layout == LAYOUT_DOWN,
                           note_position(painter, note), px(painter, 1)),
                   0, color_faded(painter->plot.text, strength * (shaded ? 0.2 : 0.09)));
    }
}
