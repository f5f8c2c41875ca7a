#include "app/viewer/playback.h"

#include "app/viewer/navigate.h"

#include <math.h>

/** Anything shorter is a slip of the hand, and would loop as a buzz. */
static const double SHORTEST_SELECTION_SECONDS = 0.005;

static double within_take(const view_state *state, double time_seconds) {
    return clamp(time_seconds, state->facts.time.start_seconds, state->facts.time.end_seconds);
}

/** A live take stops at what is now, or the microphone would hear it and it would never end. */
static double natural_stop_seconds(const view_state *state) {
    return state->facts.kind == SOURCE_LIVE ? state->facts.time.end_seconds : INFINITY;
}

static view_effects place_playhead(view_state *state, double time_seconds) {
    state->following = false;
    state->has_playhead = true;
    state->facts.playhead_seconds = within_take(state, time_seconds);
    state->stop_seconds = natural_stop_seconds(state);
    return EFFECT_RANGE | EFFECT_SEEK;
}

view_effects playback_play(view_state *state) {
    if (!view_has_audio(state)) {
        return 0;
    }
    const double end_seconds = view_has_selection(state)
                                   ? INFINITY
                                   : fmin(state->stop_seconds, state->facts.time.end_seconds);
    const bool played_out =
        state->facts.playhead_seconds >= end_seconds - SHORTEST_SELECTION_SECONDS;
    view_effects effects = EFFECT_PLAY;
    if (state->facts.kind == SOURCE_LIVE && (!state->has_playhead || played_out)) {
        effects |= place_playhead(state, state->view.start_seconds);
    } else if (played_out) {
        effects |= place_playhead(
            state, isfinite(state->stop_seconds) ? state->facts.playhead_seconds : 0);
    }
    state->facts.playing = true;
    navigate_reveal(state, state->facts.playhead_seconds);
    return effects;
}

view_effects playback_pause(view_state *state) {
    state->facts.playing = false;
    return EFFECT_PAUSE;
}

view_effects playback_review(view_state *state, bool reviewing) {
    const bool changes = state->reviewing != reviewing;
    state->reviewing = reviewing;
    return changes ? EFFECT_REVIEW | EFFECT_RANGE | EFFECT_SEEK : 0;
}

void playback_freeze(view_state *state) {
    state->following = state->following && !view_has_audio(state);
}

view_effects playback_go_live(view_state *state) {
    state->following = true;
    state->has_playhead = false;
    navigate_constrain(state);
    return playback_pause(state) | playback_deselect(state);
}

view_effects playback_seek(view_state *state, double time_seconds) {
    if (!view_has_audio(state)) {
        return 0;
    }
    if (time_seconds < state->selection.start_seconds ||
        time_seconds > state->selection.end_seconds) {
        state->selection = (scene_selection){0};
    }
    return place_playhead(state, time_seconds);
}

void playback_mark(view_state *state, scene_selection chosen) {
    chosen.start_seconds = within_take(state, chosen.start_seconds);
    chosen.end_seconds = within_take(state, chosen.end_seconds);
    const bool enough = chosen.end_seconds - chosen.start_seconds >= SHORTEST_SELECTION_SECONDS;
    state->selection = enough ? chosen : (scene_selection){0};
    playback_freeze(state);
}

view_effects playback_select(view_state *state, scene_selection chosen) {
    playback_mark(state, chosen);
    return view_has_selection(state) ? place_playhead(state, state->selection.start_seconds)
                                     : playback_deselect(state);
}

view_effects playback_deselect(view_state *state) {
    state->selection = (scene_selection){0};
    state->stop_seconds = natural_stop_seconds(state);
    return EFFECT_RANGE;
}
