#include "app/viewer/input.h"

#include "app/viewer/command.h"
#include "app/viewer/marks.h"
#include "app/viewer/navigate.h"
#include "app/viewer/playback.h"
#include "app/viewer/tracks.h"

#include <math.h>

/** A click may wander this many points before it is a drag. */
static const double CLICK_POINTS = 4;

/** A pan in time may stray so far in pitch, and leave the range to the workspace. */
static const double WOBBLE_POINTS = 30;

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
    const double pitch_pixels =
        layout.kind == LAYOUT_ACROSS ? state->pointer_y - drag->y : state->pointer_x - drag->x;
    if (!state->follows_range || state->settings.workspace == WORKSPACE_EXPLORE ||
        fabs(pitch_pixels) > WOBBLE_POINTS * layout.scale) {
        navigate_transpose_to(state,
                              drag->view.low_hz * (grabbed_hz / pointer_hz(state, drag->view)));
    }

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

/** The selection or the mark as it would be, were the drag to end now. */
static timed_event dragged(const view_state *state) {
    const view_drag *drag = &state->drag;
    const scene_layout layout = layout_of(state, drag->view);
    double seconds = pointer_time_seconds(state, drag->view) - drag_origin_seconds(state);
    const double edge_seconds =
        drag->edges & EDGE_START ? drag->grabbed.start_seconds : drag->grabbed.end_seconds;
    seconds = view_snap(state, edge_seconds + seconds) - edge_seconds;
    return event_dragged(drag->grabbed, drag->edges, seconds,
                         pointer_hz(state, drag->view) / layout_hz_at(&layout, drag->x, drag->y));
}

static scene_selection dragged_selection(const view_state *state) {
    const timed_event box = dragged(state);
    return (scene_selection){box.start_seconds, box.end_seconds, box.low_hz, box.high_hz};
}

timed_event view_dragged_mark(const view_state *state, const timed_event *mark) {
    timed_event place = state->drag.kind == DRAG_MARK && state->drag.moved ? dragged(state) : *mark;
    place.text = mark->text;
    return place;
}

static view_effects on_move(view_state *state) {
    view_drag *drag = &state->drag;
    const bool was_moved = drag->moved;
    drag->moved |= has_wandered(state);
    if (drag->kind == DRAG_CLICK && drag->moved) {
        drag->kind = DRAG_PAN;
    }
    if (drag->kind == DRAG_PAN) {
        pan(state);
    } else if (drag->kind == DRAG_SELECT && drag->moved) {
        playback_mark(state, dragged_selection(state));
    } else if (drag->kind == DRAG_TRACK && drag->moved) {
        const double seconds = pointer_time_seconds(state, drag->view) - drag_origin_seconds(state);
        view_queue(state, "move-track",
                   (command_args){.number = drag->grabbed.start_seconds + seconds,
                                  .continues = was_moved});
    } else if (drag->kind == DRAG_OVERVIEW) {
        navigate_scroll_to(state, overview_time_seconds(state) - state->view.span_seconds / 2);
    } else if (drag->kind == DRAG_KEYBOARD) {
        return strike(state, false);
    }
    return 0;
}

static drag_kind drag_for(const view_state *state, layout_hit hit, const input_event *event) {
    switch (hit.area) {
    case AREA_WATERFALL:
        return event->shift && event->ctrl                       ? DRAG_TRACK
               : event->shift || event->ctrl || event->secondary ? DRAG_SELECT
               : state->drags_track                              ? DRAG_TRACK
                                                                 : DRAG_CLICK;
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

/** The chosen mark comes first, then labels, then the edges of the others. */
static const timed_event *mark_at_pointer(const view_state *state, unsigned *edges) {
    const scene_layout layout = layout_of(state, state->view);
    const timed_event *found = marks_chosen(state);
    *edges = found ? layout_mark_hit(&layout, found, state->pointer_x, state->pointer_y) : 0;
    if (*edges) {
        return found;
    }
    const event_span near = event_list_near(project_events(state->work, ROLE_MARKS),
                                            state->view.start_seconds, navigate_end_seconds(state));
    const size_t count = layout_shows_each_mark(&layout, near) ? near.count : 0;
    for (size_t i = 0; i < count && *edges != EDGE_ALL; i++) {
        const unsigned hit =
            layout_mark_hit(&layout, &near.events[i], state->pointer_x, state->pointer_y);
        found = hit ? &near.events[i] : found;
        *edges = hit ? hit : *edges;
    }
    return *edges ? found : NULL;
}

static timed_event selection_as_event(const view_state *state) {
    const scene_selection *chosen = &state->selection;
    return (timed_event){chosen->start_seconds, chosen->end_seconds, chosen->low_hz,
                         chosen->high_hz, .text = NULL};
}

/** Sets `box` to the selection. One of every pitch can be made a box from the waterfall's edges.
 *  The chosen mark's edges come first where it is what is selected. */
static unsigned selection_edges_at_pointer(const view_state *state, timed_event *box) {
    const scene_layout layout = layout_of(state, state->view);
    const double x = state->pointer_x, y = state->pointer_y;
    const timed_event *mark = marks_chosen(state);
    *box = selection_as_event(state);
    if (!view_has_selection(state) ||
        (mark && marks_is_selected(state, mark) && layout_mark_hit(&layout, mark, x, y))) {
        return 0;
    }
    const unsigned edges = layout_event_edges(&layout, box, x, y);
    if (edges || box->high_hz > 0) {
        return edges;
    }
    box->low_hz = state->view.low_hz;
    box->high_hz = state->view.high_hz;
    return layout_event_edges(&layout, box, x, y);
}

pointer_shape view_pointer_shape(const view_state *state) {
    if (state->next_drag != NEXT_DRAG_USUAL && under_pointer(state).area == AREA_WATERFALL) {
        return POINTER_CROSSHAIR;
    }
    if (state->offered_shape != POINTER_ARROW) {
        return state->offered_shape;
    }
    if (state->drags_track && under_pointer(state).area == AREA_WATERFALL) {
        return POINTER_HAND;
    }
    timed_event box;
    unsigned edges =
        state->drag.kind == DRAG_NONE ? selection_edges_at_pointer(state, &box) : state->drag.edges;
    if (state->drag.kind == DRAG_NONE && (under_pointer(state).area != AREA_WATERFALL ||
                                          (!edges && !mark_at_pointer(state, &edges)))) {
        return POINTER_ARROW;
    }
    return view_shape_for_edges(state, edges);
}

pointer_shape view_shape_for_edges(const view_state *state, unsigned edges) {
    const bool in_time = edges & (EDGE_START | EDGE_END), in_pitch = edges & (EDGE_LOW | EDGE_HIGH);
    return edges == EDGE_ALL                                  ? POINTER_HAND
           : in_time && in_pitch                              ? POINTER_CROSSHAIR
           : !edges                                           ? POINTER_ARROW
           : in_time == (state->layout.kind == LAYOUT_ACROSS) ? POINTER_LEFT_RIGHT
                                                              : POINTER_UP_DOWN;
}

/** A plain press takes hold of an edge of the selection, or of a mark. */
static void grab(view_state *state, const input_event *event) {
    view_drag *drag = &state->drag;
    const timed_event *mark;
    if (drag->kind == DRAG_SELECT) {
        const double seconds = fmax(drag_origin_seconds(state), 0),
                     hz = event->ctrl ? pointer_hz(state, state->view) : 0;
        drag->grabbed = (timed_event){view_snap(state, seconds), seconds, hz, hz, .text = NULL};
        drag->edges = EDGE_END | (event->ctrl ? EDGE_HIGH : 0);
    } else if (drag->kind == DRAG_TRACK) {
        drag->grabbed.start_seconds =
            tracks_chosen(state) ? tracks_chosen(state)->offset_seconds : 0;
    } else if (drag->kind == DRAG_CLICK &&
               (drag->edges = selection_edges_at_pointer(state, &drag->grabbed))) {
        drag->kind = DRAG_SELECT;
    } else if (drag->kind == DRAG_CLICK && (mark = mark_at_pointer(state, &drag->edges))) {
        drag->kind = DRAG_MARK;
        drag->grabbed = *mark;
        drag->grabbed.text = NULL;
        marks_set_chosen(state, mark);
    }
}

static view_effects on_press(view_state *state, const input_event *event) {
    if (state->drag.kind != DRAG_NONE) { /* A second button. */
        return 0;
    }
    const layout_hit hit = under_pointer(state);
    state->drag = (view_drag){.kind = drag_for(state, hit, event),
                              .x = state->pointer_x,
                              .y = state->pointer_y,
                              .view = state->view,
                              .area = hit.area};
    grab(state, event);
    if (hit.area == AREA_STATUS && state->facts.kind == SOURCE_LIVE) {
        view_queue(state, "show-setting", (command_args){.setting = SETTING_INPUT});
    }
    if (state->drag.kind == DRAG_SELECT || state->drag.kind == DRAG_MARK) {
        playback_freeze(state);
    }
    return state->drag.kind == DRAG_KEYBOARD ? strike(state, true) : on_move(state);
}

static view_effects finish_selection(view_state *state) {
    if (!state->drag.moved) {
        playback_deselect(state);
        return playback_seek(state, drag_origin_seconds(state));
    }
    return playback_select(state, dragged_selection(state));
}

static void finish_mark(view_state *state, const input_event *event) {
    const timed_event place = dragged(state);
    if (state->drag.moved) {
        view_queue(state, "move-mark", (command_args){.event = &place});
    } else {
        view_queue(state, event->clicks > 1 ? "rename-mark" : "choose-mark", (command_args){0});
    }
}

static view_effects on_release(view_state *state, const input_event *event) {
    const drag_kind kind = state->drag.kind;
    state->drag.kind = DRAG_NONE;
    switch (kind) {
    case DRAG_MARK:
        finish_mark(state, event);
        return 0;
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
    if (event->shift || fabs(event->wheel_sideways) > fabs(event->wheel)) {
        const double back = limit_notches(event->wheel + event->wheel_sideways) * PAN_PER_NOTCH;
        navigate_scroll_to(state, state->view.start_seconds - back * state->view.span_seconds);
    } else if (area == AREA_COLOR_BAR || area == AREA_LEVEL_AXIS) {
        view_queue(state, event->ctrl ? "ceiling" : "floor",
                   (command_args){.step = notches > 0 ? 1 : -1});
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
    const view_command *command = command_for_key(event->text, &step);
    if (command && (command->repeats || !event->repeated)) {
        view_queue(state, command->name, (command_args){.step = step});
    }
    return 0;
}

void view_track_pointer(view_state *state, const input_event *event) {
    if (event->kind == INPUT_POINTER_REST || event->kind == INPUT_POINTER_MOVE) {
        state->has_pointer = event->kind == INPUT_POINTER_MOVE;
        state->pointer_x = event->x;
        state->pointer_y = event->y;
    }
    state->has_pointer &= event->kind != INPUT_POINTER_LEAVE;
}

void view_use_next_drag(view_state *state, input_event *event) {
    if (event->kind == INPUT_PRESS && state->next_drag != NEXT_DRAG_USUAL &&
        under_pointer(state).area == AREA_WATERFALL) {
        event->secondary |= state->next_drag == NEXT_DRAG_SELECTS;
        event->ctrl |= state->next_drag == NEXT_DRAG_BOXES;
        state->next_drag = NEXT_DRAG_USUAL;
        state->message.text[0] = '\0';
    }
}

view_effects view_apply(view_state *state, const input_event *event) {
    /* Before the first picture there is nothing to point at. */
    const bool laid_out = !rect_is_empty(state->layout.areas[AREA_WATERFALL]);
    switch (event->kind) {
    case INPUT_KEY:
        return on_key(state, event);
    case INPUT_POINTER_REST:
    case INPUT_POINTER_MOVE:
        return on_move(state);
    case INPUT_PRESS:
        return laid_out ? on_press(state, event) : 0;
    case INPUT_RELEASE:
        return laid_out ? on_release(state, event) : 0;
    case INPUT_WHEEL:
        return laid_out ? on_wheel(state, event) : 0;
    case INPUT_DROP:
        view_queue(state, "drop", (command_args){.text = event->text});
        break;
    case INPUT_CLOSE:
        view_queue(state, "quit", (command_args){0});
        break;
    case INPUT_POINTER_LEAVE:
    case INPUT_EXPOSE:
        break;
    }
    return 0;
}
