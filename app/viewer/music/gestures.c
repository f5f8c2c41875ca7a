/* The pointer in the lanes of beats and chords, and the typing of a chord's name. */
#include "app/viewer/music/music.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <string.h>

enum { CLICK_POINTS = 3 };

static scene_layout layout_now(const view_state *state) {
    scene_layout layout = state->layout;
    layout.view = state->view;
    return layout;
}

static area_kind area_at_pointer(const view_state *state) {
    return layout_hit_test(&state->layout, state->pointer_x, state->pointer_y).area;
}

static double pointer_seconds(const view_state *state) {
    const scene_layout layout = layout_now(state);
    return layout_time_at(&layout, state->pointer_x, state->pointer_y);
}

double music_focus_seconds(const viewer *v) {
    const area_kind area = v->state.has_pointer ? area_at_pointer(&v->state) : AREA_NONE;
    return area == AREA_BEATS || area == AREA_CHORDS ? pointer_seconds(&v->state)
                                                     : view_focus_seconds(&v->state);
}

static void queue_at(viewer *v, const char *command, double seconds, command_args args) {
    const timed_event moment = {.start_seconds = seconds, .end_seconds = seconds};
    args.event = &moment;
    view_queue(&v->state, command, args);
}

static void press_beats(viewer *v, const input_event *event) {
    struct music_view *music = v->music;
    const cqt_beats beats = beats_of(music->track.beats);
    const scene_layout layout = layout_now(&v->state);
    const double seconds = pointer_seconds(&v->state);
    music->held_seconds =
        beats.count ? beats.beats[beats_nearest(beats, seconds)].seconds : INFINITY;
    const bool on_beat =
        fabs(layout_time_position(&layout, music->held_seconds) -
             layout_time_position(&layout, seconds)) <= BEAT_GRIP_POINTS * layout.scale;
    if (event->secondary && on_beat) {
        queue_at(v, "remove-beat", seconds, (command_args){0});
    } else if (!event->secondary && event->clicks > 1) {
        queue_at(v, on_beat ? "beat-one" : "tap", seconds, (command_args){0});
    } else if (!event->secondary && on_beat) {
        music->holds_beat = true;
        playback_freeze(&v->state);
    }
}

static void press_chords(viewer *v, const input_event *event) {
    const double seconds = pointer_seconds(&v->state);
    const cqt_chord_span span = music_chord_at(v, seconds);
    if (event->secondary || event->clicks > 1) {
        queue_at(v, "rename-chord", seconds, (command_args){0});
    } else if (span.end_seconds > seconds) {
        const scene_selection chord = {.start_seconds = span.start_seconds,
                                       .end_seconds = span.end_seconds};
        playback_freeze(&v->state);
        viewer_drive_player(v, playback_select(&v->state, chord));
    }
}

static bool on_press(viewer *v, const input_event *event) {
    struct music_view *music = v->music;
    const area_kind area = area_at_pointer(&v->state);
    music->typing = false;
    if (music->pressed || v->state.drag.kind != DRAG_NONE ||
        (area != AREA_BEATS && area != AREA_CHORDS)) {
        return music->pressed;
    }
    music->pressed = true;
    music->press_x = v->state.pointer_x;
    music->press_y = v->state.pointer_y;
    (area == AREA_BEATS ? press_beats : press_chords)(v, event);
    return true;
}

static void drag_beat(viewer *v) {
    struct music_view *music = v->music;
    const view_state *state = &v->state;
    if (music->moved_beat ||
        hypot(state->pointer_x - music->press_x, state->pointer_y - music->press_y) >
            CLICK_POINTS * state->layout.scale) {
        /* At once, as the next move must know where this one left the beat. */
        const timed_event held = {.start_seconds = music->held_seconds};
        const double seconds = fmin(pointer_seconds(state), state->facts.time.end_seconds);
        command_apply(
            &v->state, v, "move-beat",
            (command_args){.event = &held, .number = seconds, .continues = music->moved_beat});
        music->moved_beat = true;
    }
}

static void type_key(viewer *v, const input_event *event) {
    struct music_view *music = v->music;
    size_t length = strlen(music->typed);
    if (strcmp(event->text, "Esc") == 0 || (strcmp(event->text, "Enter") == 0 && !length)) {
        music->typing = false;
    } else if (strcmp(event->text, "Enter") == 0) {
        const timed_event span = {.start_seconds = music->renamed.start_seconds,
                                  .end_seconds = music->renamed.end_seconds};
        command_apply(&v->state, v, "rename-chord",
                      (command_args){.event = &span, .text = music->typed});
    } else if (strcmp(event->text, "Backspace") == 0) {
        while (length > 0 && (music->typed[--length] & 0xc0) == 0x80) {
        }
        music->typed[length] = 0;
    } else if (event->typed && length + strlen(event->typed) < sizeof music->typed) {
        memcpy(music->typed + length, event->typed, strlen(event->typed) + 1);
    }
}

bool music_handle(viewer *v, const input_event *event) {
    struct music_view *music = v->music;
    const bool pressed = music->pressed;
    switch (event->kind) {
    case INPUT_KEY:
        music->typing &= !event->ctrl;
        if (music->typing) {
            type_key(v, event);
            return true;
        }
        return false;
    case INPUT_PRESS:
        return on_press(v, event);
    case INPUT_POINTER_MOVE:
        if (music->holds_beat) {
            drag_beat(v);
        }
        return pressed;
    case INPUT_RELEASE:
        music->pressed = music->holds_beat = music->moved_beat = false;
        return pressed;
    default:
        return false;
    }
}
