/** The commands on audio tracks. Each works on `track`, or with 0 on the chosen one. */
#pragma once

#include "app/viewer/state.h"

/** The one that was chosen, or else the newest. NULL if there is no audio track. */
const project_track *tracks_chosen(const view_state *state);

view_effects tracks_choose(view_state *state, const command_args *args);

/** Each turns the track the other way. */
view_effects tracks_show(view_state *state, const command_args *args);
view_effects tracks_hear(view_state *state, const command_args *args);

/** To begin at `number` seconds, or by a small part of the view. */
view_effects tracks_move(view_state *state, const command_args *args);
view_effects tracks_nudge(view_state *state, const command_args *args);

view_effects tracks_drag(view_state *state, const command_args *args);
view_effects tracks_remove(view_state *state, const command_args *args);
