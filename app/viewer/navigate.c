#include "app/viewer/navigate.h"

#include <math.h>

/** Half a default hop: less than one frame, yet enough for a grid in the widest window. */
static const double SHORTEST_SPAN_SAMPLES = 128;

/** A live view may be this long before its take is. */
static const double LIVE_SPAN_S = 60;

static const double NARROWEST_OCTAVES = 1.0 / 12;

static double limit_span(const view_state *state, double span_s) {
    const view_facts *facts = &state->facts;
    const double rate = view_has_audio(state) ? facts->format.sample_rate : CQT_MAX_SAMPLE_RATE;
    double longest_s = facts->time.end_s - facts->time.start_s;
    if (facts->kind == SOURCE_LIVE) {
        longest_s = fmax(fmax(longest_s, LIVE_SPAN_S), state->settings.span_seconds);
    }
    return fmax(fmin(span_s, longest_s), SHORTEST_SPAN_SAMPLES / rate);
}

/** `earliest_s` lets a live view that was frozen before its take had filled it stay as it is. */
static void place(view_state *state, double start_s, double earliest_s) {
    const scene_interval time = state->facts.time;
    const double latest_s = time.end_s - state->view.span_s;
    if (state->following) {
        state->view.start_s = latest_s;
    } else if (state->facts.kind == SOURCE_FILE) {
        state->view.start_s = fmax(fmin(start_s, latest_s), time.start_s);
    } else {
        earliest_s = clamp(earliest_s, time.start_s - state->view.span_s, time.start_s);
        state->view.start_s = fmin(fmax(start_s, earliest_s), latest_s);
    }
}

static void place_pitch(view_state *state, double low_hz, double octaves) {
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

double navigate_end_s(const view_state *state) {
    return state->view.start_s + state->view.span_s;
}

bool navigate_shows(const view_state *state, double time_s) {
    return time_s >= state->view.start_s && time_s <= navigate_end_s(state);
}

void navigate_constrain(view_state *state) {
    scene_view *view = &state->view;
    view->span_s = limit_span(state, view->span_s);
    place(state, view->start_s, view->start_s);
    /* A range that fits is not computed again, because even rounding would need new tiles. */
    if (!state->pitch_zoomed) {
        place_pitch(state, 0, INFINITY);
    } else if (view->low_hz < state->facts.low_hz || view->high_hz > state->facts.high_hz) {
        place_pitch(state, view->low_hz, octaves_shown(state));
    }
}

void navigate_scroll_to(view_state *state, double start_s) {
    if (start_s < state->view.start_s && view_has_audio(state)) {
        state->following = false;
    }
    place(state, start_s, state->view.start_s);
}

void navigate_reveal(view_state *state, double time_s) {
    if (!navigate_shows(state, time_s)) {
        navigate_scroll_to(state, time_s - state->view.span_s / 4);
    }
}

void navigate_transpose_to(view_state *state, double low_hz) {
    if (low_hz != state->view.low_hz) {
        place_pitch(state, low_hz, octaves_shown(state));
    }
}

void navigate_zoom_time(view_state *state, double factor, double about_s) {
    const scene_view before = state->view;
    const double fraction = clamp((about_s - before.start_s) / before.span_s, 0, 1);
    state->view.span_s = limit_span(state, before.span_s / factor);
    place(state, before.start_s + fraction * (before.span_s - state->view.span_s), before.start_s);
}

void navigate_zoom_pitch(view_state *state, double factor, double about_hz) {
    const double before = octaves_shown(state), after = fmax(before / factor, NARROWEST_OCTAVES);
    const double fraction = clamp(log2(about_hz / state->view.low_hz) / before, 0, 1);
    place_pitch(state, state->view.low_hz * exp2(fraction * (before - after)), after);
}

void navigate_fit(view_state *state) {
    const scene_interval time = state->facts.time;
    /* A view that goes on filling needs room to do so. */
    const double least_s =
        state->following && state->facts.kind == SOURCE_LIVE ? state->settings.span_seconds : 0;
    state->view.span_s = limit_span(state, fmax(time.end_s - time.start_s, least_s));
    place(state, time.start_s, time.start_s);
    place_pitch(state, 0, INFINITY);
}
