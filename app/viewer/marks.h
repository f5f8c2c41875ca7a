/** The commands on marks. Those that take no `event` work on the chosen mark. */
#pragma once

#include "app/viewer/state.h"

/** The project's own chosen mark, or NULL. It lasts until the next edit. */
const timed_event *marks_chosen(const view_state *state);

/** Whether the selection is just this mark, as it is while the mark loops. */
bool marks_is_selected(const view_state *state, const timed_event *mark);

/** `event` may be NULL, for none. */
void marks_set_chosen(view_state *state, const timed_event *event);

/** The selection, or else the present moment. Its text is `text`, or a number. */
view_effects marks_add(view_state *state, const command_args *args);

/** Chooses `event`, or the next or previous mark, and goes there. */
view_effects marks_choose(view_state *state, const command_args *args);
view_effects marks_step(view_state *state, const command_args *args);

/** A moment loops up to the next mark. */
view_effects marks_loop(view_state *state, const command_args *args);
view_effects marks_delete(view_state *state, const command_args *args);
view_effects marks_delete_all(view_state *state, const command_args *args);

/** Gives the chosen mark the times and pitches of `event`. */
view_effects marks_move(view_state *state, const command_args *args);
view_effects marks_set_text(view_state *state, const command_args *args);

/** Adds the marks of the file `text` that are not there already. */
view_effects marks_import(view_state *state, const command_args *args);
