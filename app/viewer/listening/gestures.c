/* Dragging boxes, and holding a moment. */
#include "app/platform/clock.h"
#include "app/viewer/listening/listening.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <string.h>

enum { CLICK_POINTS = 4, CAPTION_WIDTH_POINTS = 80, CAPTION_HEIGHT_POINTS = 22 };

static const double HOLD_SECONDS = 0.5;

/** The layout on screen, with the view as it is now. */
static scene_layout layout_now(const view_state *state) {
    scene_layout layout = state->layout;
    layout.view = state->view;
    return layout;
}

static bool over_waterfall(const view_state *state) {
    return view_has_audio(state) &&
           rect_contains(state->layout.areas[AREA_WATERFALL], state->pointer_x, state->pointer_y);
}

static double pointer_seconds(const view_state *state) {
    const scene_layout layout = layout_now(state);
    return clamp(layout_time_at(&layout, state->pointer_x, state->pointer_y),
                 state->facts.time.start_seconds, state->facts.time.end_seconds);
}

/** The edges that are not open. */
static unsigned closed_edges(const timed_event *box) {
    const bool ends = box->end_seconds < EVENT_MAX_SECONDS;
    return (ends ? EDGE_END : 0U) | (ends || box->start_seconds > 0 ? EDGE_START : 0U) |
           (box->low_hz > 0 ? EDGE_LOW : 0U) |
           (box->high_hz > 0 && box->high_hz < EVENT_MAX_HZ ? EDGE_HIGH : 0U);
}

/** Whether the pointer may move the whole box. Its inside is left to other gestures where it fills
 *  the view, or where notes may be picked; its caption always serves. */
static bool holds_whole(const view_state *state, const scene_layout *layout,
                        const timed_event *box) {
    const pixel_rect seen =
        rect_intersection(layout_event_rect(layout, box), layout->areas[AREA_WATERFALL]);
    const pixel_rect caption = {seen.x, seen.y, layout_pixels(layout, CAPTION_WIDTH_POINTS),
                                layout_pixels(layout, CAPTION_HEIGHT_POINTS)};
    const bool roomy = box->end_seconds - box->start_seconds >= layout->view.span_seconds ||
                       box->high_hz == 0 || state->settings.notes;
    return rect_contains(roomy ? rect_intersection(caption, seen) : seen, state->pointer_x,
                         state->pointer_y);
}

/** An edge comes before any inside. */
static listening_box box_at_pointer(const view_state *state, unsigned *edges) {
    const scene_layout layout = layout_now(state);
    listening_box found = {0};
    *edges = 0;
    for (hearing_list list = HEARING_KEEP; over_waterfall(state) && list <= HEARING_REMOVE; list++) {
        const event_span boxes = event_list_all(listening_events(state, list));
        for (size_t i = 0; i < boxes.count; i++) {
            const timed_event *box = &boxes.events[i];
            const unsigned near =
                layout_event_edges(&layout, box, state->pointer_x, state->pointer_y) &
                closed_edges(box);
            if (near || holds_whole(state, &layout, box)) {
                found = (listening_box){true, list, *box};
                found.event.text = "";
                *edges = near ? near : closed_edges(box);
            }
            if (near) {
                return found;
            }
        }
    }
    return found;
}

listening_box gestures_active_box(const viewer *v) {
    const listening_view *own = v->listening;
    unsigned edges;
    const bool points = v->state.has_pointer && !own->drag.edges && v->state.drag.kind == DRAG_NONE;
    const listening_box under = points ? box_at_pointer(&v->state, &edges) : (listening_box){0};
    return under.found ? under : own->chosen;
}

static void start_sustain(viewer *v, double seconds) {
    listening_view *own = v->listening;
    own->resumes = v->state.facts.playing;
    own->sustained_seconds = seconds;
    playback_freeze(&v->state);
    viewer_drive_player(v, playback_pause(&v->state));
}

void gestures_end_sustain(viewer *v) {
    listening_view *own = v->listening;
    if (own->sustain != SUSTAIN_NONE && own->resumes && !v->state.facts.playing) {
        v->state.facts.playing = true;
        player_play(v->sources.speaker);
    }
    own->sustain = SUSTAIN_NONE;
}

void gestures_toggle_sustain(viewer *v, const command_args *args) {
    (void)args;
    view_state *state = &v->state;
    if (v->listening->sustain != SUSTAIN_NONE) {
        gestures_end_sustain(v);
        return;
    }
    const bool points = state->has_pointer && over_waterfall(state);
    start_sustain(v, points ? pointer_seconds(state) : view_focus_seconds(state));
    v->listening->sustain = SUSTAIN_LATCHED;
    view_say(state, "Sustaining this moment. Shift+H lets go");
}

bool gestures_update(viewer *v) {
    listening_view *own = v->listening;
    if (own->sustain == SUSTAIN_LATCHED && v->state.facts.playing) {
        gestures_end_sustain(v);
    }
    if (own->pressed_seconds == 0 || clock_seconds() < own->pressed_seconds + HOLD_SECONDS) {
        return false;
    }
    own->pressed_seconds = 0;
    if (own->drag.edges ? own->drag.moved : v->state.drag.kind != DRAG_CLICK) {
        return false;
    }
    own->drag.edges = 0;
    v->state.drag.kind = DRAG_NONE;
    gestures_end_sustain(v);
    start_sustain(v, pointer_seconds(&v->state));
    own->sustain = SUSTAIN_HELD;
    return true;
}

/** Takes hold of a new box, of one that is there, or of the inside of a selected box. */
static bool grab(viewer *v, const input_event *event) {
    listening_view *own = v->listening;
    view_state *state = &v->state;
    const scene_layout layout = layout_now(state);
    const double x = state->pointer_x, y = state->pointer_y;
    const timed_event selected = selection_box(state);
    const scene_selection kept_time = boxes_kept_time(state);
    memset(&own->drag, 0, sizeof own->drag);
    own->drag.x = x;
    own->drag.y = y;
    if (event->alt) {
        const double seconds = pointer_seconds(state), hz = layout_hz_at(&layout, x, y);
        own->chosen.list = event->shift ? HEARING_REMOVE : HEARING_KEEP;
        own->drag.grabbed = (timed_event){seconds, seconds, hz, hz, .text = ""};
        own->drag.edges = EDGE_END | EDGE_HIGH;
        own->drag.is_new = true;
    } else if (selection_is_box(state) && layout_event_edges(&layout, &selected, x, y)) {
        return false;
    } else if (selection_is_box(state) && holds_whole(state, &layout, &selected)) {
        own->drag.grabbed = selected;
        own->drag.edges = EDGE_ALL;
        own->drag.is_selection = true;
    } else {
        own->chosen = box_at_pointer(state, &own->drag.edges);
        own->drag.grabbed = own->chosen.event;
    }
    own->drag.moves_loop = view_has_selection(state) && own->chosen.list == HEARING_KEEP &&
                           kept_time.start_seconds == selected.start_seconds &&
                           kept_time.end_seconds == selected.end_seconds;
    return own->drag.edges != 0;
}

static bool on_press(viewer *v, const input_event *event) {
    listening_view *own = v->listening;
    if (own->drag.edges || own->sustain == SUSTAIN_HELD) { /* A second button. */
        return true;
    }
    own->chosen.found = false;
    if (!over_waterfall(&v->state) || v->state.drag.kind != DRAG_NONE || event->ctrl ||
        event->secondary || (event->shift && !event->alt)) {
        return false;
    }
    const bool grabbed = grab(v, event);
    const bool on_edge = grabbed && own->drag.edges != EDGE_ALL;
    own->pressed_seconds = on_edge ? 0 : clock_seconds();
    return grabbed;
}

static void drag_box(viewer *v) {
    listening_view *own = v->listening;
    view_state *state = &v->state;
    const double x = state->pointer_x, y = state->pointer_y;
    const bool continues = own->drag.moved;
    own->drag.moved |= hypot(x - own->drag.x, y - own->drag.y) > CLICK_POINTS * state->layout.scale;
    if (!own->drag.moved) {
        return;
    }
    playback_freeze(state);
    const scene_layout layout = layout_now(state);
    const timed_event box = event_dragged(
        own->drag.grabbed, own->drag.edges,
        layout_time_at(&layout, x, y) - layout_time_at(&layout, own->drag.x, own->drag.y),
        layout_hz_at(&layout, x, y) / layout_hz_at(&layout, own->drag.x, own->drag.y));
    if (own->drag.is_selection) {
        playback_mark(state,
                      (scene_selection){box.start_seconds, box.end_seconds, box.low_hz, box.high_hz});
        viewer_drive_player(v, EFFECT_RANGE);
    } else {
        view_queue(state, "place-box", (command_args){.event = &box, .continues = continues});
    }
}

static bool on_release(viewer *v) {
    listening_view *own = v->listening;
    const bool held = own->drag.edges || own->sustain == SUSTAIN_HELD;
    if (own->sustain == SUSTAIN_HELD) {
        gestures_end_sustain(v);
    } else if (held && !own->drag.moved && !own->drag.is_new && !v->state.following) {
        viewer_drive_player(v, playback_seek(&v->state, pointer_seconds(&v->state)));
    }
    own->drag.edges = 0;
    own->pressed_seconds = 0;
    return held;
}

static bool on_key(viewer *v, const char *key) {
    listening_view *own = v->listening;
    if (own->chosen.found && !own->drag.edges &&
        (strcmp(key, "Delete") == 0 || strcmp(key, "Backspace") == 0)) {
        view_queue(&v->state, "delete-box", (command_args){0});
        return true;
    }
    if (own->sustain == SUSTAIN_LATCHED && strcmp(key, "Esc") == 0) {
        gestures_end_sustain(v);
        return true;
    }
    return false;
}

bool gestures_handle(viewer *v, const input_event *event) {
    listening_view *own = v->listening;
    switch (event->kind) {
    case INPUT_PRESS:
        return on_press(v, event);
    case INPUT_RELEASE:
        return on_release(v);
    case INPUT_KEY:
        return on_key(v, event->text);
    case INPUT_POINTER_MOVE:
        if (own->sustain == SUSTAIN_HELD) {
            own->sustained_seconds = pointer_seconds(&v->state);
        } else if (own->drag.edges) {
            drag_box(v);
        }
        return own->sustain == SUSTAIN_HELD || own->drag.edges;
    case INPUT_WHEEL:
        return own->drag.edges != 0;
    default:
        return false;
    }
}
