/* A fine line at each pitch of the temperament, so that a flat note lies below it. */
#include "render/parts/parts.h"

void draw_lanes(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    const double strength = lane_strength(painter);
    if (strength == 0) {
        return;
    }
    const cqt_temperament *scale = scene->temperament;
    const double a4_hz = scene->naming.a4_hz;
    const int64_t first = cqt_temperament_nearest(scale, scene->view.low_hz, a4_hz).index;
    const int64_t last = cqt_temperament_nearest(scale, scene->view.high_hz, a4_hz).index;
    const bool crowded = (last - first) * px(painter, 3) > layout_rows(painter->layout);
    for (int64_t index = first; !crowded && index <= last; index++) {
        const cqt_step step = cqt_temperament_step(scale, index, a4_hz);
        const bool shaded =
            !cqt_temperament_has_twelve(scale) ||
            (scene->key.degrees ? cqt_key_contains(scene->key, step.note, &scene->naming)
                                : !layout_is_black_key(painter->layout, step.note));
        canvas_box(painter->canvas,
                   line_of(painter->layout->areas[AREA_WATERFALL], scene->layout == LAYOUT_DOWN,
                           layout_hz_position(painter->layout, step.hz), px(painter, 1)),
                   0, color_faded(painter->plot.text, strength * (shaded ? 0.2 : 0.09)));
    }
}
