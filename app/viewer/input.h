/** Turns keys and gestures into changes of the view state. */
#pragma once

#include "app/platform/input_event.h"
#include "app/viewer/state.h"

/** Changes nothing but `state`, and returns what the main loop must do about it. */
view_effects view_apply(view_state *state, const input_event *event);
