/** The commands that step through a setting's values. Each says what the value has become. */
#pragma once

#include "app/viewer/state.h"

view_effects adjust_resolution(view_state *state, const command_args *args);
view_effects adjust_gamma(view_state *state, const command_args *args);
view_effects adjust_range(view_state *state, const command_args *args);
view_effects adjust_preset(view_state *state, const command_args *args);
view_effects adjust_channel(view_state *state, const command_args *args);
view_effects adjust_floor(view_state *state, const command_args *args);
view_effects adjust_ceiling(view_state *state, const command_args *args);
view_effects adjust_colormap(view_state *state, const command_args *args);
view_effects adjust_layout(view_state *state, const command_args *args);
view_effects adjust_theme(view_state *state, const command_args *args);
view_effects adjust_note_names(view_state *state, const command_args *args);
view_effects adjust_transpose(view_state *state, const command_args *args);
view_effects adjust_speed(view_state *state, const command_args *args);

/** To the workspace that `text` names. */
view_effects adjust_workspace(view_state *state, const command_args *args);

/** Gives `setting` the value `text`, or with NULL its default. */
view_effects adjust_set(view_state *state, const command_args *args);
