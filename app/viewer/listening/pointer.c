/* Where the pointer is in the sound. */
#include "app/viewer/listening/listening.h"

#include <math.h>

/** A click may wander this far before it is a drag. */
enum { CLICK_POINTS = 4 };

scene_layout pointer_layout(const view_state *state) {
    scene_layout layout = state->layout;
    layout.view = state->view;
    return layout;
}

bool pointer_is_on_sound(const view_state *state) {
    return view_has_audio(state) &&
           rect_contains(state->layout.areas[AREA_WATERFALL], state->pointer_x, state->pointer_y);
}

double pointer_seconds(const view_state *state) {
    const scene_layout layout = pointer_layout(state);
    return clamp(layout_time_at(&layout, state->pointer_x, state->pointer_y),
                 state->facts.time.start_seconds, state->facts.time.end_seconds);
}

bool pointer_has_wandered(const viewer *v) {
    const view_state *state = &v->state;
    return hypot(state->pointer_x - v->listening->press_x,
                 state->pointer_y - v->listening->press_y) > CLICK_POINTS * state->layout.scale;
}
