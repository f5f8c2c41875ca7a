#include "app/viewer/state.h"

#include "app/project/defaults.h"
#include "app/viewer/navigate.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double MESSAGE_SECONDS = 2.5, ERROR_SECONDS = 7, LETTERS_PER_SECOND = 10;

static const double SNAP_POINTS = 10;

/** The playhead moves less than this between two pictures, unless it jumped. */
static const double LONGEST_STEP_SECONDS = 1;

/** A live take that has not grown for this long, as on an idle pipe, is at rest. */
static const double STALL_SECONDS = 0.5;

void view_queue(view_state *state, const char *name, command_args args) {
    command_queue_add(&state->queue, name, args);
}

bool view_set(view_state *state, setting_id id, const char *text) {
    const value_spec *spec = &setting_table[id];
    user_settings changed = state->settings;
    cqt_error error;
    if (!settings_set(&changed, id, text, text ? ORIGIN_WINDOW : ORIGIN_DEFAULT, &error)) {
        cqt_fail(&error, error.code, "%s %s", spec->label ? spec->label : spec->name,
                 error.message);
        view_complain(state, &error);
        return false;
    }
    if (id == SETTING_PRESET) {
        defaults_switch_preset(&changed, changed.preset);
    } else if (id == SETTING_WORKSPACE) {
        defaults_switch_workspace(&changed, changed.workspace);
    } else if (id == SETTING_FMAX) {
        defaults_restore(&changed, SETTING_BINS);
    } else if (id == SETTING_AUTO_LEVEL) {
        changed.origin[id] = ORIGIN_WINDOW;
    } else if (id == SETTING_FLOOR || id == SETTING_CEILING) {
        settings_set(&changed, SETTING_AUTO_LEVEL, "no", ORIGIN_WINDOW, NULL);
    }
    if (!settings_reconcile(&changed, &error)) {
        view_complain(state, &error);
        return false;
    }
    defaults_adapt_to_source(&changed, state->facts.kind == SOURCE_LIVE,
                             state->facts.sings && id != SETTING_PITCH);
    state->settings = changed;
    if (id == SETTING_PRESET || id == SETTING_WORKSPACE || id == SETTING_FMIN ||
        id == SETTING_FMAX) {
        state->pitch_zoomed = false;
        state->follows_range = id == SETTING_WORKSPACE;
    }
    return true;
}

void view_restore(view_state *state, const project_view *kept, bool playhead) {
    if (kept->view.span_seconds == 0) {
        return;
    }
    state->view = kept->view;
    state->pitch_zoomed = kept->view.high_hz > 0;
    state->follows_range &= !state->pitch_zoomed;
    state->selection = kept->selection.start_seconds < state->facts.time.end_seconds
                           ? kept->selection
                           : (scene_selection){0};
    /* A file that plays at once starts with what is in view, or with its loop. */
    const double from_seconds =
        view_has_selection(state) ? state->selection.start_seconds : kept->view.start_seconds;
    state->facts.playhead_seconds =
        clamp(playhead ? kept->playhead_seconds : from_seconds, 0, state->facts.time.end_seconds);
    navigate_constrain(state);
}

project_view view_to_keep(const view_state *state) {
    project_view kept = {state->view, state->has_playhead ? state->facts.playhead_seconds : 0,
                         state->selection};
    if (!state->pitch_zoomed ||
        (state->follows_range && state->settings.workspace != WORKSPACE_EXPLORE)) {
        kept.view.low_hz = kept.view.high_hz = 0;
    }
    if (state->following) { /* It will open as a file, from its start. */
        kept.view.start_seconds = 0;
    }
    return kept;
}

view_effects view_begin(view_state *state, const view_facts *facts, scene_interval excerpt) {
    const bool live = facts->kind == SOURCE_LIVE;
    const bool whole_excerpt =
        isfinite(excerpt.end_seconds) && !settings_given(&state->settings, SETTING_SPAN);
    state->facts = *facts;
    state->facts.playing = !live;
    state->facts.playhead_seconds = excerpt.start_seconds;
    state->view.start_seconds = excerpt.start_seconds;
    state->view.span_seconds =
        whole_excerpt ? excerpt.end_seconds - excerpt.start_seconds : state->settings.span_seconds;
    state->following = live;
    state->grown_seconds = facts->clock_seconds;
    state->pitch_zoomed = state->reviewing = state->drags_track = false;
    state->follows_range = state->settings.origin[SETTING_FMIN] != ORIGIN_FLAG &&
                           state->settings.origin[SETTING_FMAX] != ORIGIN_FLAG;
    state->has_playhead = !live;
    state->selection = (scene_selection){0};
    state->stop_seconds = excerpt.end_seconds;
    state->drag.kind = DRAG_NONE;
    state->chosen_track = 0;
    navigate_constrain(state);
    return live ? 0 : EFFECT_RANGE | EFFECT_SEEK | EFFECT_PLAY;
}

/** A playhead on screen stays there: past the middle, the picture flows instead. One that the user
 *  has scrolled away from is left alone. */
static void follow_playhead(view_state *state, double before_seconds) {
    const double now_seconds = state->facts.playhead_seconds,
                 step_seconds = now_seconds - before_seconds;
    const double end_seconds =
        view_has_selection(state) ? state->selection.end_seconds : state->stop_seconds;
    const bool held = state->drag.kind != DRAG_NONE && state->drag.kind != DRAG_KEYBOARD;
    if (held || step_seconds == 0 || !navigate_shows(state, before_seconds)) {
        return;
    }
    const double past_middle_seconds =
        now_seconds - (state->view.start_seconds + state->view.span_seconds / 2);
    const double unseen_seconds = end_seconds - navigate_end_seconds(state);
    if (step_seconds > 0 && step_seconds < LONGEST_STEP_SECONDS && past_middle_seconds > 0 &&
        unseen_seconds > 0) {
        navigate_scroll_to(state,
                           state->view.start_seconds +
                               fmin(fmin(step_seconds, past_middle_seconds), unseen_seconds));
    }
    navigate_reveal(state, now_seconds);
}

void view_observe(view_state *state, const view_facts *facts) {
    const view_facts before = state->facts;
    state->facts = *facts;
    if (facts->time.end_seconds > before.time.end_seconds) {
        state->grown_seconds = facts->clock_seconds;
    }
    if (before.kind == SOURCE_LIVE && facts->kind == SOURCE_FILE) { /* A pipe has ended. */
        if (state->following) {
            navigate_fit(state);
        }
        state->following = false;
        state->has_playhead = true;
    }
    navigate_constrain(state);
    if (facts->playing && !state->following) {
        follow_playhead(state, before.playhead_seconds);
    }
    if (facts->clock_seconds >= state->message.until_seconds) {
        state->message.text[0] = '\0';
    }
}

void view_say(view_state *state, const char *format, ...) {
    state->message = (view_message){0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->message.text, sizeof state->message.text, format, arguments);
    va_end(arguments);
    const double reading_seconds = (double)strlen(state->message.text) / LETTERS_PER_SECOND;
    state->message.until_seconds =
        state->facts.clock_seconds + clamp(reading_seconds, MESSAGE_SECONDS, ERROR_SECONDS);
}

void view_complain(view_state *state, const cqt_error *error) {
    view_say(state, "%.*s", (int)strcspn(error->message, "\n"), error->message);
    state->message.is_error = true;
    state->message.until_seconds = state->facts.clock_seconds + ERROR_SECONDS;
}

double view_snap(const view_state *state, double seconds) {
    double nearest = seconds;
    double reach = SNAP_POINTS * state->layout.scale * state->view.span_seconds /
                   fmax(layout_columns(&state->layout), 1);
    for (size_t i = 0; i < state->snap_times.count; i++) {
        const double time_seconds = state->snap_times.events[i].start_seconds;
        if (fabs(time_seconds - seconds) < reach) {
            reach = fabs(time_seconds - seconds);
            nearest = time_seconds;
        }
    }
    return nearest;
}

bool view_has_audio(const view_state *state) {
    return state->facts.format.sample_rate > 0;
}

bool view_has_selection(const view_state *state) {
    return state->selection.end_seconds > state->selection.start_seconds;
}

bool view_is_moving(const view_state *state) {
    const bool flows =
        view_has_audio(state) && state->facts.clock_seconds - state->grown_seconds < STALL_SECONDS;
    return state->facts.playing || (state->following && flows);
}

double view_focus_seconds(const view_state *state) {
    return state->has_playhead ? state->facts.playhead_seconds : navigate_end_seconds(state);
}
