/** The pointer on the piano roll, and the keys that act on selected notes instead of the view. */
#include "app/viewer/notes/notes_internal.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <string.h>

/** A click may wander this many points before it is a drag. */
static const double CLICK_POINTS = 4;

static scene_layout layout_now(const view_state *state) {
    scene_layout layout = state->layout;
    layout.view = state->view;
    return layout;
}

static bool on_key(viewer *v, const input_event *event) {
    static const struct {
        const char *key, *command;
        int step;
    } KEYS[] = {{"Delete", "delete-notes", 1},
                {"Backspace", "delete-notes", 1},
                {"Up", "raise-notes", 1},
                {"Down", "lower-notes", 1},
                {"Shift+Up", "raise-notes", 12},
                {"Shift+Down", "lower-notes", 12},
                {"Right", "delay-notes", 1},
                {"Left", "advance-notes", 1},
                {"Shift+Right", "lengthen-notes", 1},
                {"Shift+Left", "shorten-notes", 1}};
    struct notes_view *own = v->notes;
    if (own->drag.held || !own->editor.chosen.count) {
        return own->drag.held;
    }
    for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
        if (strcmp(event->text, KEYS[i].key) == 0) {
            view_queue(&v->state, KEYS[i].command,
                       (command_args){.step = KEYS[i].step, .continues = event->repeated});
            return true;
        }
    }
    if (strcmp(event->text, "Esc") != 0) {
        return false;
    }
    own->editor.chosen.count = 0;
    return true;
}

static bool on_press(viewer *v, const input_event *event) {
    struct notes_view *own = v->notes;
    view_state *state = &v->state;
    const scene_layout layout = layout_now(state);
    const double x = state->pointer_x, y = state->pointer_y;
    if (own->drag.held || state->drag.kind != DRAG_NONE || event->ctrl || event->alt ||
        layout_hit_test(&layout, x, y).area != AREA_WATERFALL) {
        return own->drag.held;
    }
    const scene_notes roll = {true, own->track.notes.notes, .count = own->track.notes.count};
    const roll_hit hit = roll_hit_test(&layout, &roll, x, y);
    const double seconds = layout_time_at(&layout, x, y), hz = layout_hz_at(&layout, x, y);
    const double snapped = view_snap(state, seconds);
    const timed_event place = {snapped, snapped, hz, hz, .text = ""};
    if (event->secondary && !hit.note) {
        return false;
    }
    const bool doubled = event->clicks == 2 && !event->shift && !event->secondary;
    if (!event->shift && !(hit.note && !doubled && note_editor_has(&own->editor, hit.note))) {
        own->editor.chosen.count = 0;
    }
    if (hit.note && (event->shift || !own->editor.chosen.count)) {
        note_editor_toggle(&own->editor, hit.note, NULL);
    }
    if (doubled) {
        view_queue(state, hit.note ? "split-notes" : "add-note", (command_args){.event = &place});
    } else if (event->secondary) {
        view_queue(state, "notes-page", (command_args){0});
    } else if (!hit.note) {
        return false;
    }
    const bool moves =
        !doubled && !event->shift && !event->secondary && note_editor_grab(&own->editor, NULL);
    if (!moves) {
        own->editor.grabbed.count = 0;
    }
    own->drag = (note_drag){true,
                            false,
                            x,
                            y,
                            seconds,
                            hz,
                            hit.note ? *hit.note : (cqt_heard_note){0},
                            .grip = hit.grip};
    playback_freeze(state);
    return true;
}

/** A note dragged mostly in pitch keeps its time. */
static note_shift dragged_shift(const view_state *state, const note_drag *drag) {
    const scene_layout layout = layout_now(state);
    const double x = state->pointer_x, y = state->pointer_y;
    const double along = layout.kind == LAYOUT_ACROSS ? x - drag->x : y - drag->y;
    const double edge = drag->grip == GRIP_END ? drag->note.end_seconds : drag->note.start_seconds;
    const double seconds =
        fabs(along) <= CLICK_POINTS * layout.scale
            ? 0
            : view_snap(state, edge + layout_time_at(&layout, x, y) - drag->seconds) - edge;
    const double semitones = 12 * log2(layout_hz_at(&layout, x, y) / drag->hz);
    return (note_shift){
        drag->grip == GRIP_END ? 0 : seconds, drag->grip == GRIP_START ? 0 : seconds,
        drag->grip == GRIP_BODY ? (int)lround(clamp(semitones, -CQT_HEARD_NOTES, CQT_HEARD_NOTES))
                                : 0};
}

static void on_move(viewer *v) {
    struct notes_view *own = v->notes;
    note_drag *drag = &own->drag;
    view_state *state = &v->state;
    const double points =
        hypot(state->pointer_x - drag->x, state->pointer_y - drag->y) / state->layout.scale;
    const note_shift shift = dragged_shift(state, drag), before = drag->shift;
    const bool same = shift.start_seconds == before.start_seconds &&
                      shift.end_seconds == before.end_seconds &&
                      shift.semitones == before.semitones;
    if (same || !own->editor.grabbed.count || (!drag->moved && points <= CLICK_POINTS)) {
        return;
    }
    project_begin_step(state->work, drag->grip == GRIP_BODY ? "Move notes" : "Resize notes",
                       drag->moved);
    drag->moved = true;
    drag->shift = shift;
    cqt_error error;
    if (!note_editor_shift(&own->editor, state->work, shift, &error)) {
        view_complain(state, &error);
    }
    notes_refresh(v);
    if (shift.semitones != before.semitones) {
        notes_announce(v);
    }
}

/** A click on a note selects it alone, and sounds it. */
static void on_release(viewer *v) {
    struct notes_view *own = v->notes;
    own->drag.held = false;
    if (!own->drag.moved && own->editor.grabbed.count) {
        own->editor.chosen.count = 0;
        note_editor_toggle(&own->editor, &own->drag.note, NULL);
        notes_announce(v);
    }
}

bool notes_handle(viewer *v, const input_event *event) {
    const bool held = v->notes->drag.held;
    if (!held &&
        (!v->state.settings.notes || rect_is_empty(v->state.layout.areas[AREA_WATERFALL]))) {
        return false;
    }
    v->stale = true;
    if (event->kind == INPUT_KEY || event->kind == INPUT_PRESS) {
        notes_refresh(v); /* An earlier event of this round may have been a box or an undo. */
    }
    switch (event->kind) {
    case INPUT_KEY:
        return on_key(v, event);
    case INPUT_PRESS:
        return on_press(v, event);
    case INPUT_POINTER_MOVE:
        if (held) {
            on_move(v);
        }
        return held;
    case INPUT_RELEASE:
        if (held) {
            on_release(v);
        }
        return held;
    default:
        return false;
    }
}
