/** The commands that play and move, as command_table.c describes them. */
#pragma once

#include "app/viewer/state.h"

view_effects action_pause(view_state *state, const command_args *args);
view_effects action_listen(view_state *state, const command_args *args);
view_effects action_now(view_state *state, const command_args *args);
view_effects action_loop(view_state *state, const command_args *args);
/** Makes the next drag select a passage, or with any `text` a box. */
view_effects action_select(view_state *state, const command_args *args);
view_effects action_deselect(view_state *state, const command_args *args);
view_effects action_pan_sideways(view_state *state, const command_args *args);
view_effects action_pan_upward(view_state *state, const command_args *args);
view_effects action_page(view_state *state, const command_args *args);
view_effects action_end(view_state *state, const command_args *args);
view_effects action_zoom_in(view_state *state, const command_args *args);
view_effects action_zoom_out(view_state *state, const command_args *args);
view_effects action_zoom_pitch(view_state *state, const command_args *args);
view_effects action_fit(view_state *state, const command_args *args);
view_effects action_harmonics(view_state *state, const command_args *args);
view_effects action_undo(view_state *state, const command_args *args);
view_effects action_redo(view_state *state, const command_args *args);
view_effects action_dismiss(view_state *state, const command_args *args);
