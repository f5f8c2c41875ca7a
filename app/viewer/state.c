#include "app/viewer/state.h"

#include "app/viewer/navigate.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double MESSAGE_SECONDS = 2.5, ERROR_SECONDS = 7;

/** The playhead moves less than this between two pictures, unless it jumped. */
static const double LONGEST_STEP_SECONDS = 1;

/** A live take that has not grown for this long, as on an idle pipe, is at rest. */
static const double STALL_SECONDS = 0.5;

view_state view_create(const user_settings *opts) {
    return (view_state){.settings = *opts, .speed = 1};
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
    state->pitch_zoomed = state->reviewing = false;
    state->has_playhead = !live;
    state->selection = (scene_interval){0};
    state->stop_seconds = excerpt.end_seconds;
    state->drag.kind = DRAG_NONE;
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
    state->message = (view_message){.until_seconds = state->facts.clock_seconds + MESSAGE_SECONDS};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->message.text, sizeof state->message.text, format, arguments);
    va_end(arguments);
}

void view_complain(view_state *state, const cqt_error *error) {
    view_say(state, "%.*s", (int)strcspn(error->message, "\n"), error->message);
    state->message.is_error = true;
    state->message.until_seconds = state->facts.clock_seconds + ERROR_SECONDS;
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
