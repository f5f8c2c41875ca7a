/* Keeps the loop on what is heard, so that a change is not played as silence. */
#include "app/viewer/listening/listening.h"
#include "app/viewer/playback.h"

#include <math.h>

/** A loop of notes has this much before and after them. */
static const double NOTE_MARGIN_SECONDS = 0.15;

static const scene_interval NO_TIME = {INFINITY, -INFINITY};

/** Events that have no end are left out. */
static scene_interval widened(scene_interval time, const event_list *list, double margin_seconds) {
    const event_span all = event_list_all(list);
    for (size_t i = 0; i < all.count; i++) {
        const timed_event *event = &all.events[i];
        if (event->end_seconds < EVENT_MAX_SECONDS) {
            time.start_seconds = fmin(time.start_seconds, event->start_seconds - margin_seconds);
            time.end_seconds = fmax(time.end_seconds, event->end_seconds + margin_seconds);
        }
    }
    return time;
}

static scene_interval heard_time(const view_state *state) {
    const scene_interval boxes = widened(NO_TIME, listening_events(state, HEARING_KEEP), 0);
    const scene_interval time =
        widened(boxes, listening_events(state, HEARING_SOLO), NOTE_MARGIN_SECONDS);
    return (scene_interval){fmax(time.start_seconds, state->facts.time.start_seconds),
                            fmin(time.end_seconds, state->facts.time.end_seconds)};
}

static bool is_looped(const view_state *state, scene_interval time) {
    return state->selection.start_seconds == time.start_seconds &&
           state->selection.end_seconds == time.end_seconds;
}

static scene_selection selection_of(scene_interval time) {
    return (scene_selection){.start_seconds = time.start_seconds, .end_seconds = time.end_seconds};
}

void loop_follow(viewer *v) {
    view_state *state = &v->state;
    const scene_interval before = v->listening->heard_time, now = heard_time(state);
    if (now.end_seconds <= now.start_seconds) {
        return;
    }
    v->listening->heard_time = now;
    if (view_has_selection(state) && !selection_is_box(state) && is_looped(state, before) &&
        !is_looped(state, now)) {
        playback_mark(state, selection_of(now));
        viewer_drive_player(v, EFFECT_RANGE);
    }
}

void loop_play_change(viewer *v, hearing_list list, scene_interval time) {
    view_state *state = &v->state;
    loop_follow(v);
    view_effects effects = 0;
    if (!view_has_selection(state) || state->selection.end_seconds <= time.start_seconds ||
        state->selection.start_seconds >= time.end_seconds) {
        const double margin_seconds = list == HEARING_MUTE ? NOTE_MARGIN_SECONDS : 0;
        const scene_interval around = {time.start_seconds - margin_seconds,
                                       time.end_seconds + margin_seconds};
        const scene_interval heard = heard_time(state);
        const bool has_heard = heard.end_seconds > heard.start_seconds;
        if (time.end_seconds < EVENT_MAX_SECONDS) {
            effects = playback_select(state, selection_of(has_heard ? heard : around));
        }
    }
    /* Over a singer's track, playing would record. */
    if (!state->facts.playing && !state->facts.sings) {
        effects |= playback_play(state);
    }
    viewer_drive_player(v, effects);
}
