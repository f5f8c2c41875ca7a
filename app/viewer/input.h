/** Turns keys and gestures into commands and changes of the view. */
#pragma once

#include "app/platform/input_event.h"
#include "app/viewer/state.h"

/** Notes where the pointer is. Call it for every event, even one that goes elsewhere. */
void view_track_pointer(view_state *state, const input_event *event);

/** Gives a press on the waterfall the button or key that `next_drag` stands for. */
void view_use_next_drag(view_state *state, input_event *event);

/** Moves the view, or queues a command, and returns what the player must be told. */
view_effects view_apply(view_state *state, const input_event *event);

/** The shape for taking hold of these edges of an event. */
pointer_shape view_shape_for_edges(const view_state *state, unsigned edges);

/** The shape that says what a press on the picture would take hold of. */
pointer_shape view_pointer_shape(const view_state *state);

/** Where the chosen mark is to be drawn: under the pointer while it is being dragged. */
timed_event view_dragged_mark(const view_state *state, const timed_event *mark);
