#include "app/viewer/state.h"

#include "app/viewer/navigate.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double MESSAGE_SECONDS = 2.5, ERROR_SECONDS = 7;

/** The playhead moves less than this between two pictures, unless it jumped. */
static const double LONGEST_STEP_S = 1;

/** A live take that has not grown for this long, as on an idle pipe, is at rest. */
static const double STALL_S = 0.5;

view_state view_create(const options *opts) {
    return (view_state){.settings = *opts, .speed = 1};
}

view_effects view_begin(view_state *state, const view_facts *facts, scene_interval excerpt) {
    const bool live = facts->kind == SOURCE_LIVE;
    const bool whole_excerpt =
        isfinite(excerpt.end_s) && !options_given(&state->settings, OPTION_SPAN);
    state->facts = *facts;
    state->facts.playing = !live;
    state->facts.playhead_s = excerpt.start_s;
    state->view.start_s = excerpt.start_s;
    state->view.span_s =
        whole_excerpt ? excerpt.end_s - excerpt.start_s : state->settings.span_seconds;
    state->following = live;
    state->grown_s = facts->clock_s;
    state->pitch_zoomed = state->reviewing = false;
    state->has_playhead = !live;
    state->selection = (scene_interval){0};
    state->stop_s = excerpt.end_s;
    state->drag.kind = DRAG_NONE;
    navigate_constrain(state);
    return live ? 0 : EFFECT_RANGE | EFFECT_SEEK | EFFECT_PLAY;
}

/** A playhead on screen stays there: past the middle, the picture flows instead. One that the user
 *  has scrolled away from is left alone. */
static void follow_playhead(view_state *state, double before_s) {
    const double now_s = state->facts.playhead_s, step_s = now_s - before_s;
    const double end_s = view_has_selection(state) ? state->selection.end_s : state->stop_s;
    const bool held = state->drag.kind != DRAG_NONE && state->drag.kind != DRAG_KEYBOARD;
    if (held || step_s == 0 || !navigate_shows(state, before_s)) {
        return;
    }
    const double past_middle_s = now_s - (state->view.start_s + state->view.span_s / 2);
    const double unseen_s = end_s - navigate_end_s(state);
    if (step_s > 0 && step_s < LONGEST_STEP_S && past_middle_s > 0 && unseen_s > 0) {
        navigate_scroll_to(state,
                           state->view.start_s + fmin(fmin(step_s, past_middle_s), unseen_s));
    }
    navigate_reveal(state, now_s);
}

void view_observe(view_state *state, const view_facts *facts) {
    const view_facts before = state->facts;
    state->facts = *facts;
    if (facts->time.end_s > before.time.end_s) {
        state->grown_s = facts->clock_s;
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
        follow_playhead(state, before.playhead_s);
    }
    if (facts->clock_s >= state->message.until_s) {
        state->message.text[0] = '\0';
    }
}

void view_say(view_state *state, const char *format, ...) {
    state->message = (view_message){.until_s = state->facts.clock_s + MESSAGE_SECONDS};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->message.text, sizeof state->message.text, format, arguments);
    va_end(arguments);
}

void view_complain(view_state *state, const cqt_error *error) {
    view_say(state, "%.*s", (int)strcspn(error->message, "\n"), error->message);
    state->message.is_error = true;
    state->message.until_s = state->facts.clock_s + ERROR_SECONDS;
}

bool view_has_audio(const view_state *state) {
    return state->facts.format.sample_rate > 0;
}

bool view_has_selection(const view_state *state) {
    return state->selection.end_s > state->selection.start_s;
}

bool view_is_moving(const view_state *state) {
    const bool flows = view_has_audio(state) && state->facts.clock_s - state->grown_s < STALL_S;
    return state->facts.playing || (state->following && flows);
}

double view_focus_s(const view_state *state) {
    return state->has_playhead ? state->facts.playhead_s : navigate_end_s(state);
}
