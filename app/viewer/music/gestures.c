/* The pointer in the lanes of beats and chords, and the typing of a chord's name. */
#include "app/viewer/music/music.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <string.h>

enum { CLICK_POINTS = 3, GRIP_POINTS = 6 };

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

/** The time that the beat at the pointer takes on the screen, in points. */
static double beat_points(const viewer *v) {
    const cqt_beats beats = beats_of(v->music->track.beats);
    const double at = cqt_beats_position(beats, pointer_seconds(&v->state));
    return (cqt_beats_seconds(beats, at + 0.5) - cqt_beats_seconds(beats, at - 0.5)) *
           layout_columns(&v->state.layout) / v->state.view.span_seconds / v->state.layout.scale;
}

const cqt_beat *music_pointed_beat(const viewer *v) {
    const struct music_view *music = v->music;
    const cqt_beats beats = beats_of(music->track.beats);
    if (beats.count && music->drag.holds_beat) {
        return &beats.beats[beats_nearest(beats, music->drag.seconds)];
    }
    if (!beats.count || music->drag.lane != AREA_NONE || !v->state.has_pointer ||
        area_at_pointer(&v->state) != AREA_BEATS || beat_points(v) < LEAST_BEAT_GAP_POINTS) {
        return NULL;
    }
    const scene_layout layout = layout_now(&v->state);
    const double seconds = pointer_seconds(&v->state);
    const cqt_beat *beat = &beats.beats[beats_nearest(beats, seconds)];
    const double pixels =
        layout_time_position(&layout, beat->seconds) - layout_time_position(&layout, seconds);
    return fabs(pixels) <= fmin(GRIP_POINTS, beat_points(v) / 4) * layout.scale ? beat : NULL;
}

static void apply_over(viewer *v, const char *command, double start_seconds, double end_seconds,
                       command_args args) {
    args.event = &(timed_event){.start_seconds = start_seconds, .end_seconds = end_seconds};
    command_apply(&v->state, v, command, args);
}

static void apply_typed(viewer *v) {
    const cqt_chord_span span = v->music->renamed;
    apply_over(v, "rename-chord", span.start_seconds, span.end_seconds,
               (command_args){.text = v->music->typed});
}

/** The right button and double clicks act at once. */
static void act_in_lane(viewer *v, const input_event *event, area_kind lane, const cqt_beat *beat) {
    const double at = pointer_seconds(&v->state);
    if (lane == AREA_CHORDS) {
        apply_over(v, "rename-chord", at, at, (command_args){0});
    } else if (beat) {
        apply_over(v, event->secondary ? "remove-beat" : "beat-one", at, at, (command_args){0});
    } else if (!event->secondary && beat_points(v) >= LEAST_BEAT_GAP_POINTS &&
               at <= v->state.facts.time.end_seconds) {
        apply_over(v, "tap", at, at, (command_args){0});
    }
}

static bool on_press(viewer *v, const input_event *event) {
    struct music_view *music = v->music;
    if (music->typing && *music->typed) {
        apply_typed(v);
    }
    music->typing = false;
    const area_kind area = area_at_pointer(&v->state);
    if (music->drag.lane != AREA_NONE || v->state.drag.kind != DRAG_NONE ||
        (area != AREA_BEATS && area != AREA_CHORDS) || !view_has_audio(&v->state)) {
        return music->drag.lane != AREA_NONE;
    }
    const cqt_beat *beat = music_pointed_beat(v);
    playback_freeze(&v->state);
    if (event->secondary || event->clicks > 1) {
        act_in_lane(v, event, area, beat);
        return true;
    }
    const double at = pointer_seconds(&v->state), seconds = beat ? beat->seconds : at;
    music->drag = (lane_drag){area,    v->state.pointer_x, v->state.pointer_y,
                              seconds, seconds - at,       .holds_beat = beat != NULL};
    return true;
}

/** Whole bars in the lane of beats; among the chords, the edges snap. */
static scene_selection dragged_time(const viewer *v) {
    const double from = v->music->drag.seconds, to = pointer_seconds(&v->state);
    const double start = fmin(from, to), end = fmax(from, to);
    if (v->music->drag.lane == AREA_BEATS && v->music->track.beats.count) {
        return music_whole_bars(v, (scene_selection){.start_seconds = start, .end_seconds = end});
    }
    return (scene_selection){.start_seconds = view_snap(&v->state, start),
                             .end_seconds = view_snap(&v->state, end)};
}

static void on_drag(viewer *v) {
    lane_drag *drag = &v->music->drag;
    view_state *state = &v->state;
    const bool was_moved = drag->moved;
    drag->moved |= hypot(state->pointer_x - drag->x, state->pointer_y - drag->y) >
                   CLICK_POINTS * state->layout.scale;
    if (drag->moved && drag->holds_beat) {
        const double seconds =
            fmin(pointer_seconds(state) + drag->grip_seconds, state->facts.time.end_seconds);
        apply_over(v, "move-beat", drag->seconds, drag->seconds,
                   (command_args){.number = seconds, .continues = was_moved});
    } else if (drag->moved) {
        playback_mark(state, dragged_time(v));
    }
}

/** A click selects a chord, or moves the playhead. On a beat it pauses, so that the panel acts on
 * that one. */
static view_effects on_release(viewer *v) {
    const lane_drag *drag = &v->music->drag;
    if (drag->moved) {
        return drag->holds_beat ? 0 : playback_select(&v->state, dragged_time(v));
    }
    if (drag->lane == AREA_BEATS) {
        const view_effects effects =
            playback_deselect(&v->state) | (drag->holds_beat ? playback_pause(&v->state) : 0);
        return effects | playback_seek(&v->state, drag->seconds);
    }
    const cqt_chord_span span = music_chord_at(v, drag->seconds);
    return playback_select(&v->state, (scene_selection){.start_seconds = span.start_seconds,
                                                        .end_seconds = span.end_seconds});
}

static void type_key(viewer *v, const input_event *event) {
    struct music_view *music = v->music;
    size_t length = strlen(music->typed);
    if (strcmp(event->text, "Esc") == 0 || (strcmp(event->text, "Enter") == 0 && !length)) {
        music->typing = false;
    } else if (strcmp(event->text, "Enter") == 0) {
        apply_typed(v);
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
    const bool pressed = music->drag.lane != AREA_NONE;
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
        if (pressed) {
            on_drag(v);
        }
        return pressed;
    case INPUT_RELEASE:
        if (pressed) {
            viewer_drive_player(v, on_release(v));
        }
        music->drag = (lane_drag){0};
        return pressed;
    default:
        return false;
    }
}
