#include "app/viewer/actions.h"

#include "app/viewer/marks.h"
#include "app/viewer/navigate.h"
#include "app/viewer/playback.h"

#include <math.h>

/** As parts of the view. A page keeps a little of the last one. */
static const double PAN_FRACTION = 0.125, PAGE_FRACTION = 0.9;
static const double ZOOM_FACTOR = 1.5;

/** A playhead this near the end of the singing is where the singer stopped. */
static const double LAST_SUNG_SECONDS = 0.5;

static bool is_live(const view_state *state) {
    return state->facts.kind == SOURCE_LIVE;
}

view_effects action_pause(view_state *state, const command_args *args) {
    (void)args;
    if (state->facts.playing) {
        return playback_pause(state);
    }
    if (state->following) {
        playback_freeze(state);
        return 0;
    }
    /* Whoever has placed the playhead in a live take is listening back, and means to go on. */
    return state->has_playhead ? playback_review(state, false) | playback_play(state)
                               : playback_go_live(state);
}

view_effects action_listen(view_state *state, const command_args *args) {
    (void)args;
    const bool in_view =
        state->has_playhead && navigate_shows(state, state->facts.playhead_seconds);
    const view_facts *facts = &state->facts;
    const bool sung_out =
        facts->sings && facts->playhead_seconds > facts->sung_seconds - LAST_SUNG_SECONDS;
    const bool resumes = in_view && !facts->playing && !sung_out;
    const double from_seconds =
        view_has_selection(state) ? state->selection.start_seconds : state->view.start_seconds;
    if (facts->sings && !resumes && from_seconds >= facts->sung_seconds) {
        view_say(state, "Nothing has been sung here");
        return 0;
    }
    const view_effects effects = resumes ? 0 : playback_seek(state, from_seconds);
    return effects | playback_review(state, facts->sings) | playback_play(state);
}

view_effects action_now(view_state *state, const command_args *args) {
    (void)args;
    if (is_live(state)) {
        return playback_go_live(state);
    }
    navigate_reveal(state, state->facts.playhead_seconds);
    return 0;
}

view_effects action_loop(view_state *state, const command_args *args) {
    if (view_has_selection(state)) {
        /* With `text`, as from the toolbar, a selection that is not playing is played. */
        if (args->text && !state->facts.playing) {
            return playback_play(state);
        }
        view_say(state, "Loop: off");
        return playback_deselect(state);
    }
    const view_effects effects = playback_select(
        state, (scene_selection){.start_seconds = view_snap(state, state->view.start_seconds),
                                 .end_seconds = view_snap(state, navigate_end_seconds(state))});
    return effects | playback_play(state);
}

view_effects action_select(view_state *state, const command_args *args) {
    const bool box = args->text != NULL;
    const bool was_on = state->next_drag == (box ? NEXT_DRAG_BOXES : NEXT_DRAG_SELECTS);
    state->next_drag = was_on ? NEXT_DRAG_USUAL : box ? NEXT_DRAG_BOXES : NEXT_DRAG_SELECTS;
    if (!was_on) {
        view_say(state, "%s", box ? "Drag a box on the picture" : "Drag over a passage");
    }
    return 0;
}

view_effects action_deselect(view_state *state, const command_args *args) {
    (void)args;
    return playback_deselect(state);
}

static view_effects pan(view_state *state, bool along_time, double fraction) {
    const scene_view *view = &state->view;
    if (along_time) {
        navigate_scroll_to(state, view->start_seconds + fraction * view->span_seconds);
    } else {
        navigate_transpose_to(state, view->low_hz * pow(view->high_hz / view->low_hz, fraction));
    }
    return 0;
}

view_effects action_pan_sideways(view_state *state, const command_args *args) {
    return pan(state, state->settings.layout == LAYOUT_ACROSS, args->step * PAN_FRACTION);
}

view_effects action_pan_upward(view_state *state, const command_args *args) {
    return pan(state, state->settings.layout == LAYOUT_DOWN, args->step * PAN_FRACTION);
}

view_effects action_page(view_state *state, const command_args *args) {
    return pan(state, true, args->step * PAGE_FRACTION);
}

view_effects action_end(view_state *state, const command_args *args) {
    if (args->step > 0 && is_live(state)) {
        return playback_go_live(state);
    }
    const double time_seconds =
        args->step > 0 ? state->facts.time.end_seconds : state->facts.time.start_seconds;
    navigate_scroll_to(state, time_seconds);
    if (is_live(state) && !state->has_playhead) {
        playback_freeze(state);
        return 0;
    }
    return playback_seek(state, time_seconds);
}

/** Keys zoom about the playhead if it is in view, else about the middle. */
static view_effects zoom_time(view_state *state, double factor) {
    const double playhead_seconds = state->facts.playhead_seconds;
    const bool in_view = state->has_playhead && navigate_shows(state, playhead_seconds);
    navigate_zoom_time(state, factor,
                       in_view ? playhead_seconds
                               : state->view.start_seconds + state->view.span_seconds / 2);
    return 0;
}

view_effects action_zoom_in(view_state *state, const command_args *args) {
    return zoom_time(state, pow(ZOOM_FACTOR, args->step));
}

view_effects action_zoom_out(view_state *state, const command_args *args) {
    return zoom_time(state, pow(ZOOM_FACTOR, -args->step));
}

view_effects action_zoom_pitch(view_state *state, const command_args *args) {
    navigate_zoom_pitch(state, pow(ZOOM_FACTOR, args->step),
                        sqrt(state->view.low_hz * state->view.high_hz));
    return 0;
}

view_effects action_fit(view_state *state, const command_args *args) {
    (void)args;
    navigate_fit(state);
    return 0;
}

view_effects action_harmonics(view_state *state, const command_args *args) {
    (void)args;
    state->harmonics = !state->harmonics;
    view_say(state, "Harmonic ruler at the pointer: %s", state->harmonics ? "on" : "off");
    return 0;
}

static view_effects step_history(view_state *state, const char *label, const char *verb,
                                 bool (*step)(project *work, cqt_error *error)) {
    cqt_error error;
    if (!label) {
        return 0;
    }
    state->work->settings = state->settings;
    if (step(state->work, &error)) {
        view_say(state, "%s: %s", verb, label);
    } else {
        view_complain(state, &error);
    }
    state->settings = state->work->settings;
    return 0;
}

view_effects action_undo(view_state *state, const command_args *args) {
    (void)args;
    return step_history(state, project_undo_label(state->work), "Undone", project_undo);
}

view_effects action_redo(view_state *state, const command_args *args) {
    (void)args;
    return step_history(state, project_redo_label(state->work), "Redone", project_redo);
}

view_effects action_dismiss(view_state *state, const command_args *args) {
    (void)args;
    state->message.text[0] = '\0';
    if (state->drags_track || state->next_drag != NEXT_DRAG_USUAL) {
        state->drags_track = false;
        state->next_drag = NEXT_DRAG_USUAL;
        return 0;
    }
    if (view_has_selection(state)) {
        return playback_deselect(state);
    }
    if (marks_chosen(state)) {
        marks_set_chosen(state, NULL);
    } else {
        state->settings.fullscreen = false;
    }
    return 0;
}
