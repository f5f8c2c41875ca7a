/* Sustains a moment while the button is held still on it, or the playhead's until told to stop. */
#include "app/platform/clock.h"
#include "app/viewer/listening/listening.h"
#include "app/viewer/playback.h"

#include <string.h>

static const double HOLD_SECONDS = 0.5;

static void let_go(viewer *v) {
    listening_view *own = v->listening;
    if (own->sustain != SUSTAIN_NONE && own->resumes && !v->state.facts.playing) {
        v->state.facts.playing = true;
        player_play(v->sources.speaker);
    }
    own->sustain = SUSTAIN_NONE;
}

static void take_hold(viewer *v, sustain_kind kind, double seconds) {
    listening_view *own = v->listening;
    own->resumes = v->state.facts.playing || (own->sustain != SUSTAIN_NONE && own->resumes);
    own->sustain = kind;
    own->sustained_seconds = seconds;
    playback_freeze(&v->state);
    viewer_drive_player(v, playback_pause(&v->state));
}

void hold_toggle(viewer *v, const command_args *args) {
    (void)args;
    view_state *state = &v->state;
    if (v->listening->sustain != SUSTAIN_NONE) {
        let_go(v);
        return;
    }
    take_hold(v, SUSTAIN_LATCHED, view_focus_seconds(state));
    view_say(state, "Sustaining at the playhead. Esc lets go");
}

bool hold_update(viewer *v) {
    listening_view *own = v->listening;
    view_drag *drag = &v->state.drag;
    if (own->sustain == SUSTAIN_LATCHED && v->state.facts.playing) {
        let_go(v);
    } else if (own->sustain == SUSTAIN_LATCHED) {
        own->sustained_seconds = view_focus_seconds(&v->state);
    }
    if (own->pressed_seconds == 0 || clock_seconds() < own->pressed_seconds + HOLD_SECONDS) {
        return false;
    }
    own->pressed_seconds = 0;
    if (drag->kind == DRAG_CLICK) {
        drag->kind = DRAG_FEATURE;
        take_hold(v, SUSTAIN_SLIDING, pointer_seconds(&v->state));
    } else if (drag->kind == DRAG_FEATURE || drag->kind == DRAG_NONE) { /* On a box or a note. */
        take_hold(v, SUSTAIN_RESTING, pointer_seconds(&v->state));
    }
    return true;
}

static bool is_held(const listening_view *own) {
    return own->sustain == SUSTAIN_SLIDING || own->sustain == SUSTAIN_RESTING;
}

static bool on_press(viewer *v, const input_event *event) {
    listening_view *own = v->listening;
    if (event->secondary) {
        return is_held(own);
    }
    if (is_held(own)) { /* Its release went to a dialog. */
        let_go(v);
    }
    const bool plain = !event->ctrl && !event->shift && !event->alt && event->clicks <= 1;
    own->press_x = v->state.pointer_x;
    own->press_y = v->state.pointer_y;
    own->pressed_seconds = plain && pointer_is_on_sound(&v->state) ? clock_seconds() : 0;
    return false;
}

static bool on_move(viewer *v) {
    listening_view *own = v->listening;
    if (own->sustain == SUSTAIN_SLIDING) {
        own->sustained_seconds = pointer_seconds(&v->state);
        return true;
    }
    if (pointer_has_wandered(v)) {
        own->pressed_seconds = 0;
        if (own->sustain == SUSTAIN_RESTING) {
            let_go(v);
        }
    }
    return false;
}

static bool on_release(viewer *v) {
    listening_view *own = v->listening;
    own->pressed_seconds = 0;
    if (is_held(own)) {
        own->drag.edges = 0; /* So that it is not also a click on a box. */
        let_go(v);
    }
    return false;
}

bool hold_handle(viewer *v, const input_event *event) {
    switch (event->kind) {
    case INPUT_PRESS:
        return on_press(v, event);
    case INPUT_POINTER_MOVE:
        return on_move(v);
    case INPUT_RELEASE:
        return on_release(v);
    case INPUT_KEY:
        if (v->listening->sustain != SUSTAIN_LATCHED || strcmp(event->text, "Esc") != 0) {
            return false;
        }
        let_go(v);
        return true;
    default:
        return false;
    }
}
