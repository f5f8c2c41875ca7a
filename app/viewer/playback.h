/** Freezing, playing, seeking and looping: the view state's side of them. */
#pragma once

#include "app/viewer/state.h"

/** From the playhead, or in a live take that has none, from the start of the view. */
view_effects playback_play(view_state *state);
view_effects playback_pause(view_state *state);

/** Chooses between hearing the singing and singing over the file, for the playback to follow. */
view_effects playback_review(view_state *state, bool reviewing);

/** Stops a live view. Capture goes on. */
void playback_freeze(view_state *state);

/** Takes a live view back to now, ending any playback and selection. */
view_effects playback_go_live(view_state *state);

/** A place outside the selection ends the loop. */
view_effects playback_seek(view_state *state, double time_seconds);

/** Selects what there is of this, without yet telling the player. */
void playback_mark(view_state *state, scene_selection chosen);

/** Selects likewise, and loops it. */
view_effects playback_select(view_state *state, scene_selection chosen);
view_effects playback_deselect(view_state *state);
