/** The commands that play and move, as keymap.c describes them. `step` is 1, or -1 for the reverse
 *  key of those that have one. */
#pragma once

#include "app/viewer/state.h"

view_effects action_pause(view_state *state, int step);
view_effects action_listen(view_state *state, int step);
view_effects action_now(view_state *state, int step);
view_effects action_loop(view_state *state, int step);
view_effects action_pan_sideways(view_state *state, int step);
view_effects action_pan_upward(view_state *state, int step);
view_effects action_page(view_state *state, int step);
view_effects action_end(view_state *state, int step);
view_effects action_zoom_in(view_state *state, int step);
view_effects action_zoom_out(view_state *state, int step);
view_effects action_zoom_pitch(view_state *state, int step);
view_effects action_fit(view_state *state, int step);
view_effects action_help(view_state *state, int step);
view_effects action_dismiss(view_state *state, int step);
