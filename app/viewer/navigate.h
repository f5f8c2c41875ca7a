/** Moving and zooming the view. Every function leaves it within what there is to see. */
#pragma once

#include "app/viewer/state.h"

double navigate_end_seconds(const view_state *state);
bool navigate_shows(const view_state *state, double time_seconds);

/** Brings the view into line with the facts, which have changed. */
void navigate_constrain(view_state *state);

/** Going back from now freezes a live view. */
void navigate_scroll_to(view_state *state, double start_seconds);

/** Scrolls to this moment unless it is in view. */
void navigate_reveal(view_state *state, double time_seconds);

/** Sets the range of pitch for a workspace. After the functions below, the range is the user's. */
void navigate_show_pitches(view_state *state, double low_hz, double octaves);

/** Puts `low_hz` at the bottom, keeping the zoom. */
void navigate_transpose_to(view_state *state, double low_hz);

/** A `factor` above 1 zooms in. What is at `about_seconds` stays where it is, unless the view is
 *  following, when now does. */
void navigate_zoom_time(view_state *state, double factor, double about_seconds);
void navigate_zoom_pitch(view_state *state, double factor, double about_hz);

/** All of the take, and all of the transform. */
void navigate_fit(view_state *state);
