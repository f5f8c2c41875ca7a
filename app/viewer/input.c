#include "app/viewer/input.h"

#include "app/viewer/actions.h"
#include "app/viewer/adjust.h"
#include "app/viewer/keymap.h"
#include "app/viewer/navigate.h"
#include "app/viewer/playback.h"

#include <math.h>

/** A click may wander this many points before it is a drag. */
static const double CLICK_POINTS = 4;

static const double ZOOM_PER_NOTCH = 1.25, PAN_PER_NOTCH = 0.05;

/** Fast wheels and touchpads report bursts, which should not throw the view away. */
static const double MOST_NOTCHES = 10;

/** The layout on screen, showing `view`, which may be newer than the last picture's. */
static scene_layout layout_of(const view_state *state, scene_view view) {
    scene_layout layout = state->layout;
    layout.view = view;
    return layout;
}

static layout_hit under_pointer(const view_state *state) {
    const scene_layout layout = layout_of(state, state->view);
    return layout_hit_test(&layout, state->pointer_x, state->pointer_y);
}

static double pointer_time_seconds(const view_state *state, scene_view view) {
    const scene_layout layout = layout_of(state, view);
    return layout_time_at(&layout, state->pointer_x, state->pointer_y);
}

static double pointer_hz(const view_state *state, scene_view view) {
    const scene_layout layout = layout_of(state, view);
    return layout_hz_at(&layout, state->pointer_x, state->pointer_y);
}

static double drag_origin_seconds(const view_state *state) {
    const scene_layout layout = layout_of(state, state->drag.view);
    return layout_time_at(&layout, state->drag.x, state->drag.y);
}

static bool has_wandered(const view_state *state) {
    return hypot(state->pointer_x - state->drag.x, state->pointer_y - state->drag.y) >
           CLICK_POINTS * state->layout.scale;
}

/** What was grabbed stays under the pointer. A live view freezes only for a pull back in time, not
 *  for the wobble of a pan in pitch. */
static void pan(view_state *state) {
    const view_drag *drag = &state->drag;
    const scene_layout layout = layout_of(state, drag->view);
    const double grabbed_hz = layout_hz_at(&layout, drag->x, drag->y);
    navigate_transpose_to(state, drag->view.low_hz * (grabbed_hz / pointer_hz(state, drag->view)));

    const bool sideways = fabs(state->pointer_x - drag->x) > fabs(state->pointer_y - drag->y);
    const double moved_seconds =
        drag_origin_seconds(state) - pointer_time_seconds(state, drag->view);
    const bool pulled_back = sideways == (layout.kind == LAYOUT_ACROSS) && moved_seconds < 0;
    if (drag->area == AREA_WATERFALL && (!state->following || pulled_back)) {
        navigate_scroll_to(state, drag->view.start_seconds + moved_seconds);
    }
}

static view_effects strike(view_state *state, bool again) {
    const layout_hit hit = under_pointer(state);
    if (hit.area != AREA_KEYBOARD || (hit.note == state->drag.note && !again)) {
        return 0;
    }
    state->drag.note = hit.note;
    return EFFECT_STRIKE;
}

static double overview_time_seconds(const view_state *state) {
    return layout_overview_time_at(&state->layout, state->pointer_x);
}

static view_effects on_move(view_state *state) {
    view_drag *drag = &state->drag;
    if (drag->kind == DRAG_CLICK && has_wandered(state)) {
        drag->kind = DRAG_PAN;
    }
    if (drag->kind == DRAG_PAN) {
        pan(state);
    } else if (drag->kind == DRAG_SELECT && has_wandered(state)) {
        playback_mark(state, drag_origin_seconds(state), pointer_time_seconds(state, drag->view));
    } else if (drag->kind == DRAG_OVERVIEW) {
        navigate_scroll_to(state, overview_time_seconds(state) - state->view.span_seconds / 2);
    } else if (drag->kind == DRAG_KEYBOARD) {
        return strike(state, false);
    }
    return 0;
}

static drag_kind drag_for(layout_hit hit, const input_event *event) {
    if (hit.on_control) {
        return DRAG_CONTROL;
    }
    switch (hit.area) {
    case AREA_WATERFALL:
        return event->shift || event->secondary ? DRAG_SELECT : DRAG_CLICK;
    case AREA_TIME_AXIS:
        return DRAG_SELECT;
    case AREA_SPECTRUM:
    case AREA_HZ_AXIS:
        return DRAG_PAN;
    case AREA_OVERVIEW:
        return DRAG_OVERVIEW;
    case AREA_KEYBOARD:
        return DRAG_KEYBOARD;
    default:
        return DRAG_NONE;
    }
}

static view_effects on_press(view_state *state, const input_event *event) {
    if (state->help) {
        return action_help(state, 1);
    }
    if (state->drag.kind != DRAG_NONE) { /* A second button. */
        return 0;
    }
    const layout_hit hit = under_pointer(state);
    state->drag = (view_drag){.kind = drag_for(hit, event),
                              .x = state->pointer_x,
                              .y = state->pointer_y,
                              .view = state->view,
                              .area = hit.area,
                              .control_id = hit.control_id};
    if (state->drag.kind == DRAG_SELECT) {
        playback_freeze(state);
    }
    return state->drag.kind == DRAG_KEYBOARD ? strike(state, true) : on_move(state);
}

static view_effects finish_selection(view_state *state) {
    const double from_seconds = drag_origin_seconds(state),
                 to_seconds = pointer_time_seconds(state, state->drag.view);
    if (!has_wandered(state)) {
        playback_deselect(state);
        return playback_seek(state, from_seconds);
    }
    return playback_select(state, from_seconds, to_seconds);
}

static view_effects release_control(view_state *state, bool secondary) {
    const layout_hit hit = under_pointer(state);
    if (!hit.on_control || hit.control_id != state->drag.control_id) {
        return 0;
    }
    const view_command *command = keymap_at((size_t)hit.control_id);
    return keymap_run(command, state, secondary && command->reverse_key ? -1 : 1);
}

static view_effects on_release(view_state *state, const input_event *event) {
    const drag_kind kind = state->drag.kind;
    state->drag.kind = DRAG_NONE;
    switch (kind) {
    case DRAG_CONTROL:
        return release_control(state, event->secondary);
    case DRAG_CLICK: /* The click that focuses a live window must not stop it. */
        return state->following ? 0 : playback_seek(state, drag_origin_seconds(state));
    case DRAG_SELECT:
        return finish_selection(state);
    case DRAG_OVERVIEW:
        return state->has_playhead ? playback_seek(state, overview_time_seconds(state)) : 0;
    default:
        return 0;
    }
}

static double limit_notches(double notches) {
    return clamp(notches, -MOST_NOTCHES, MOST_NOTCHES);
}

static view_effects on_wheel(view_state *state, const input_event *event) {
    const double notches = limit_notches(event->wheel);
    const area_kind area = under_pointer(state).area;
    if (state->drag.kind != DRAG_NONE) {
        return 0;
    }
    if (state->help) {
        const size_t page = state->help_page;
        state->help_page += notches < 0 && page + 1 < state->layout.help_pages;
        state->help_page -= notches > 0 && page > 0;
    } else if (event->shift || fabs(event->wheel_sideways) > fabs(event->wheel)) {
        const double back = limit_notches(event->wheel + event->wheel_sideways) * PAN_PER_NOTCH;
        navigate_scroll_to(state, state->view.start_seconds - back * state->view.span_seconds);
    } else if (area == AREA_COLOR_BAR || area == AREA_LEVEL_AXIS) {
        return (event->ctrl ? adjust_ceiling : adjust_floor)(state, notches > 0 ? 1 : -1);
    } else if (event->ctrl || area == AREA_KEYBOARD || area == AREA_HZ_AXIS) {
        navigate_zoom_pitch(state, pow(ZOOM_PER_NOTCH, notches), pointer_hz(state, state->view));
    } else {
        navigate_zoom_time(state, pow(ZOOM_PER_NOTCH, notches),
                           pointer_time_seconds(state, state->view));
    }
    return 0;
}

static view_effects on_key(view_state *state, const input_event *event) {
    int step = 0;
    const view_command *command = keymap_find_key(event->text, &step);
    return command && (command->repeats || !event->repeated) ? keymap_run(command, state, step) : 0;
}

view_effects view_apply(view_state *state, const input_event *event) {
    /* Before the first picture there is nothing to point at. */
    const bool laid_out = !rect_is_empty(state->layout.areas[AREA_WATERFALL]);
    switch (event->kind) {
    case INPUT_KEY:
        return on_key(state, event);
    case INPUT_POINTER_REST:
    case INPUT_POINTER_MOVE:
        state->has_pointer = event->kind == INPUT_POINTER_MOVE;
        state->pointer_x = event->x;
        state->pointer_y = event->y;
        return on_move(state);
    case INPUT_POINTER_LEAVE:
        state->has_pointer = false;
        return 0;
    case INPUT_PRESS:
        return laid_out ? on_press(state, event) : 0;
    case INPUT_RELEASE:
        return laid_out ? on_release(state, event) : 0;
    case INPUT_WHEEL:
        return laid_out ? on_wheel(state, event) : 0;
    case INPUT_DROP:
        return EFFECT_OPEN;
    case INPUT_CLOSE:
        return EFFECT_QUIT;
    case INPUT_EXPOSE:
        break;
    }
    return 0;
}
