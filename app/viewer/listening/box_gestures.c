/* Drawing, moving and resizing boxes. */
#include "app/viewer/input.h"
#include "app/viewer/listening/listening.h"
#include "app/viewer/marks.h"
#include "app/viewer/notes/notes.h"
#include "app/viewer/playback.h"
#include "render/parts/piano_roll.h"

#include <string.h>

enum { CAPTION_WIDTH_POINTS = 80, CAPTION_HEIGHT_POINTS = 22 };

/** The edges that are not open. */
static unsigned closed_edges(const timed_event *box) {
    const bool ends = box->end_seconds < EVENT_MAX_SECONDS;
    return (ends ? EDGE_END : 0U) | (ends || box->start_seconds > 0 ? EDGE_START : 0U) |
           (box->low_hz > 0 ? EDGE_LOW : 0U) |
           (box->high_hz > 0 && box->high_hz < EVENT_MAX_HZ ? EDGE_HIGH : 0U);
}

/** Whether the pointer is on a note, a mark or an edge of the loop. */
static bool is_on_object(const viewer *v, const scene_layout *layout) {
    const view_state *state = &v->state;
    const double x = state->pointer_x, y = state->pointer_y;
    const event_span marks =
        event_list_near(project_events(state->work, ROLE_MARKS), layout->view.start_seconds,
                        layout->view.start_seconds + layout->view.span_seconds);
    const size_t count = layout_shows_each_mark(layout, marks) ? marks.count : 0;
    for (size_t i = 0; i < count; i++) {
        if (layout_mark_hit(layout, &marks.events[i], x, y)) {
            return true;
        }
    }
    const timed_event loop = selection_box(state);
    const cqt_note_list shown = notes_view_shown(v);
    const scene_notes roll = {.shown = true, .notes = shown.notes, .count = shown.count};
    return (view_has_selection(state) && layout_event_edges(layout, &loop, x, y)) ||
           roll_hit_test(layout, &roll, x, y).note != NULL;
}

/** Whether the pointer may move the whole box. Its inside is left to other gestures where it fills
 *  the view, or where something else lies; its caption always serves. */
static bool holds_whole(const viewer *v, const scene_layout *layout, const timed_event *box) {
    const double x = v->state.pointer_x, y = v->state.pointer_y;
    const pixel_rect area = layout->areas[AREA_WATERFALL];
    const pixel_rect seen = rect_intersection(layout_event_rect(layout, box), area);
    const pixel_rect caption = {seen.x, seen.y, layout_pixels(layout, CAPTION_WIDTH_POINTS),
                                layout_pixels(layout, CAPTION_HEIGHT_POINTS)};
    const bool fills =
        box->high_hz == 0 ||
        (layout->kind == LAYOUT_ACROSS ? seen.width == area.width : seen.height == area.height);
    return rect_contains(seen, x, y) &&
           (rect_contains(caption, x, y) || (!fills && !is_on_object(v, layout)));
}

/** An edge comes before any inside. */
static listening_box box_at_pointer(const viewer *v, unsigned *edges) {
    const view_state *state = &v->state;
    const scene_layout layout = pointer_layout(state);
    listening_box found = {0};
    *edges = 0;
    for (hearing_list list = HEARING_KEEP; pointer_is_on_sound(state) && list <= HEARING_REMOVE;
         list++) {
        const event_span boxes = event_list_all(listening_events(state, list));
        for (size_t i = 0; i < boxes.count; i++) {
            const timed_event *box = &boxes.events[i];
            const unsigned near =
                layout_event_edges(&layout, box, state->pointer_x, state->pointer_y) &
                closed_edges(box);
            if (near || holds_whole(v, &layout, box)) {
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

static bool is_pointing(const viewer *v) {
    return v->state.has_pointer && !v->listening->drag.edges && v->state.drag.kind == DRAG_NONE;
}

listening_box box_gestures_active(const viewer *v) {
    unsigned edges;
    const listening_box under = is_pointing(v) ? box_at_pointer(v, &edges) : (listening_box){0};
    return under.found ? under : v->listening->chosen;
}

/** The edges of a selected box that a press would take hold of. A looped mark keeps its own. */
static unsigned selection_edges(const viewer *v) {
    const view_state *state = &v->state;
    const timed_event selected = selection_box(state), *mark = marks_chosen(state);
    if (!selection_is_box(state) || !pointer_is_on_sound(state) ||
        (mark && marks_is_selected(state, mark))) {
        return 0;
    }
    const scene_layout layout = pointer_layout(state);
    const unsigned edges =
        layout_event_edges(&layout, &selected, state->pointer_x, state->pointer_y);
    return edges ? edges : holds_whole(v, &layout, &selected) ? EDGE_ALL : 0;
}

pointer_shape box_gestures_shape(const viewer *v) {
    const listening_view *own = v->listening;
    unsigned edges = own->drag.edges;
    if (is_pointing(v) && !(edges = selection_edges(v)) && !box_at_pointer(v, &edges).found &&
        own->draws && pointer_is_on_sound(&v->state)) {
        return POINTER_CROSSHAIR;
    }
    return view_shape_for_edges(&v->state, edges);
}

/** What a press takes hold of: a selected box, a box that is there, or a new one. */
static box_drag grab(viewer *v, const input_event *event) {
    listening_view *own = v->listening;
    const view_state *state = &v->state;
    const scene_layout layout = pointer_layout(state);
    const double x = state->pointer_x, y = state->pointer_y;
    if (!event->alt) {
        unsigned edges = selection_edges(v);
        if (edges) {
            return (box_drag){
                .edges = edges, .is_selection = true, .grabbed = selection_box(state)};
        }
        own->chosen = box_at_pointer(v, &edges);
        if (own->chosen.found || !own->draws) {
            return (box_drag){.edges = edges, .grabbed = own->chosen.event};
        }
    }
    const double seconds = pointer_seconds(state), hz = layout_hz_at(&layout, x, y);
    own->chosen.list = !event->alt ? own->drawn_list : event->shift ? HEARING_REMOVE : HEARING_KEEP;
    return (box_drag){.edges = EDGE_END | EDGE_HIGH,
                      .is_new = true,
                      .grabbed = {view_snap(state, seconds), seconds, hz, hz, .text = ""}};
}

static bool on_press(viewer *v, const input_event *event) {
    listening_view *own = v->listening;
    if (event->secondary && own->drag.edges) {
        return true;
    }
    own->chosen.found = false;
    const bool plain = pointer_is_on_sound(&v->state) && v->state.drag.kind == DRAG_NONE &&
                       !event->ctrl && !event->secondary && (!event->shift || event->alt);
    own->drag = plain ? grab(v, event) : (box_drag){0};
    if (own->drag.edges) {
        v->state.drag = (view_drag){.kind = DRAG_FEATURE};
    }
    return own->drag.edges != 0;
}

static void drag_box(viewer *v) {
    listening_view *own = v->listening;
    view_state *state = &v->state;
    const bool continues = own->drag.moved;
    own->drag.moved |= pointer_has_wandered(v);
    if (!own->drag.moved) {
        return;
    }
    playback_freeze(state);
    const scene_layout layout = pointer_layout(state);
    /* A box that left the picture could not be taken hold of again. */
    const pixel_rect area = layout.areas[AREA_WATERFALL];
    const double x = clamp(state->pointer_x, area.x, rect_right(area)),
                 y = clamp(state->pointer_y, area.y, rect_bottom(area));
    const double edge_seconds = own->drag.edges & EDGE_START ? own->drag.grabbed.start_seconds
                                                             : own->drag.grabbed.end_seconds;
    const double seconds =
        layout_time_at(&layout, x, y) - layout_time_at(&layout, own->press_x, own->press_y);
    const timed_event box = event_dragged(
        own->drag.grabbed, own->drag.edges, view_snap(state, edge_seconds + seconds) - edge_seconds,
        layout_hz_at(&layout, x, y) / layout_hz_at(&layout, own->press_x, own->press_y));
    if (own->drag.is_selection) {
        playback_mark(
            state, (scene_selection){box.start_seconds, box.end_seconds, box.low_hz, box.high_hz});
        viewer_drive_player(v, EFFECT_RANGE);
    } else if (box.end_seconds > box.start_seconds &&
               (box.high_hz > box.low_hz || box.high_hz == 0)) {
        view_queue(state, "place-box",
                   (command_args){.event = &box, .continues = continues && own->chosen.found});
    }
}

static bool on_release(viewer *v) {
    listening_view *own = v->listening;
    const box_drag drag = own->drag;
    own->drag.edges = 0;
    if (!drag.edges) {
        return false;
    }
    v->state.drag.kind = DRAG_NONE;
    if (drag.is_new && own->chosen.found) {
        const timed_event *box = &own->chosen.event;
        loop_play_change(v, own->chosen.list,
                         (scene_interval){box->start_seconds, box->end_seconds});
    } else if (!drag.moved && !v->state.following && (drag.is_new || drag.edges == EDGE_ALL)) {
        viewer_drive_player(v, playback_seek(&v->state, pointer_seconds(&v->state)));
    }
    return true;
}

static bool on_key(viewer *v, const char *key) {
    listening_view *own = v->listening;
    if (own->drag.edges) { /* An undo or a scroll would take the box from under the pointer. */
        return true;
    }
    if (boxes_chosen(v) && (strcmp(key, "Delete") == 0 || strcmp(key, "Backspace") == 0)) {
        view_queue(&v->state, "delete-box", (command_args){0});
        return true;
    }
    if (own->draws && strcmp(key, "Esc") == 0) {
        own->draws = false;
        return true;
    }
    return false;
}

bool box_gestures_handle(viewer *v, const input_event *event) {
    const bool held = v->listening->drag.edges != 0;
    switch (event->kind) {
    case INPUT_PRESS:
        return on_press(v, event);
    case INPUT_RELEASE:
        return on_release(v);
    case INPUT_KEY:
        return on_key(v, event->text);
    case INPUT_POINTER_MOVE:
        if (held) {
            drag_box(v);
        }
        return held;
    case INPUT_WHEEL:
        return held;
    default:
        return false;
    }
}
