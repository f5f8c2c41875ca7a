#include "app/viewer/navigate.h"

#include <math.h>

/** Half a default hop: less than one frame, yet enough for a grid in the widest window. */
static const double SHORTEST_SPAN_SAMPLES = 128;

/** A live view may be this long before its take is. */
static const double LIVE_SPAN_SECONDS = 60;

static const double NARROWEST_OCTAVES = 1.0 / 12;

static double limit_span(const view_state *state, double span_seconds) {
    const view_facts *facts = &state->facts;
    const double rate = view_has_audio(state) ? facts->format.sample_rate : CQT_MAX_SAMPLE_RATE;
    double longest_seconds = facts->time.end_seconds - facts->time.start_seconds;
    if (facts->kind == SOURCE_LIVE) {
        longest_seconds =
            fmax(fmax(longest_seconds, LIVE_SPAN_SECONDS), state->settings.span_seconds);
    }
    return fmax(fmin(span_seconds, longest_seconds), SHORTEST_SPAN_SAMPLES / rate);
}

/** `earliest_seconds` lets a live view that was frozen before its take had filled it stay as it
 *  is. */
static void place(view_state *state, double start_seconds, double earliest_seconds) {
    const scene_interval time = state->facts.time;
    const double latest_seconds = time.end_seconds - state->view.span_seconds;
    if (state->following) {
        state->view.start_seconds = latest_seconds;
    } else if (state->facts.kind == SOURCE_FILE) {
        state->view.start_seconds = fmax(fmin(start_seconds, latest_seconds), time.start_seconds);
    } else {
        earliest_seconds = clamp(earliest_seconds, time.start_seconds - state->view.span_seconds,
                                 time.start_seconds);
        state->view.start_seconds = fmin(fmax(start_seconds, earliest_seconds), latest_seconds);
    }
}

void navigate_show_pitches(view_state *state, double low_hz, double octaves) {
    const view_facts *facts = &state->facts;
    state->pitch_zoomed = octaves < log2(facts->high_hz / facts->low_hz) - 1e-9;
    if (state->pitch_zoomed) {
        state->view.low_hz = clamp(low_hz, facts->low_hz, facts->high_hz / exp2(octaves));
        state->view.high_hz = fmin(state->view.low_hz * exp2(octaves), facts->high_hz);
    } else {
        state->view.low_hz = facts->low_hz;
        state->view.high_hz = facts->high_hz;
    }
}

static double octaves_shown(const view_state *state) {
    return log2(state->view.high_hz / state->view.low_hz);
}

double navigate_end_seconds(const view_state *state) {
    return state->view.start_seconds + state->view.span_seconds;
}

bool navigate_shows(const view_state *state, double time_seconds) {
    return time_seconds >= state->view.start_seconds && time_seconds <= navigate_end_seconds(state);
}

void navigate_constrain(view_state *state) {
    scene_view *view = &state->view;
    view->span_seconds = limit_span(state, view->span_seconds);
    place(state, view->start_seconds, view->start_seconds);
    /* A range that fits is not computed again, because even rounding would need new tiles. */
    if (!state->pitch_zoomed) {
        navigate_show_pitches(state, 0, INFINITY);
    } else if (view->low_hz < state->facts.low_hz || view->high_hz > state->facts.high_hz) {
        navigate_show_pitches(state, view->low_hz, octaves_shown(state));
    }
}

void navigate_scroll_to(view_state *state, double start_seconds) {
    if (start_seconds < state->view.start_seconds && view_has_audio(state)) {
        state->following = false;
    }
    place(state, start_seconds, state->view.start_seconds);
}

void navigate_reveal(view_state *state, double time_seconds) {
    if (!navigate_shows(state, time_seconds)) {
        navigate_scroll_to(state, time_seconds - state->view.span_seconds / 4);
    }
}

void navigate_transpose_to(view_state *state, double low_hz) {
    if (low_hz != state->view.low_hz) {
        state->follows_range = false;
        navigate_show_pitches(state, low_hz, octaves_shown(state));
    }
}

void navigate_zoom_time(view_state *state, double factor, double about_seconds) {
    const scene_view before = state->view;
    const double fraction =
        clamp((about_seconds - before.start_seconds) / before.span_seconds, 0, 1);
    state->view.span_seconds = limit_span(state, before.span_seconds / factor);
    place(state, before.start_seconds + fraction * (before.span_seconds - state->view.span_seconds),
          before.start_seconds);
}

void navigate_zoom_pitch(view_state *state, double factor, double about_hz) {
    state->follows_range = false;
    const double before = octaves_shown(state), after = fmax(before / factor, NARROWEST_OCTAVES);
    const double fraction = clamp(log2(about_hz / state->view.low_hz) / before, 0, 1);
    navigate_show_pitches(state, state->view.low_hz * exp2(fraction * (before - after)), after);
}

void navigate_fit(view_state *state) {
    const scene_interval time = state->facts.time;
    /* A view that goes on filling needs room to do so. */
    const double least_seconds =
        state->following && state->facts.kind == SOURCE_LIVE ? state->settings.span_seconds : 0;
    state->view.span_seconds =
        limit_span(state, fmax(time.end_seconds - time.start_seconds, least_seconds));
    place(state, time.start_seconds, time.start_seconds);
    state->follows_range = false;
    navigate_show_pitches(state, 0, INFINITY);
}
