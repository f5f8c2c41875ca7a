/** A view state with a main loop of plain arithmetic around it, for tests with no window. */
#pragma once

#include "app/viewer/command.h"
#include "app/viewer/input.h"

/** A 44.1 kHz stereo take that is `seconds` long, just opened in a 1280x720 window. A file is
 *  playing from its start. Its project lasts until the next call. */
view_state rig_open(source_kind kind, double seconds);

/** Lays the state out as a frame would. */
void rig_draw(view_state *state);

/** Lets time pass for a live take, the playhead and messages. */
void rig_wait(view_state *state, double seconds);

/** Applies an event or a command, and draws. */
view_effects rig_send(view_state *state, input_event event);
view_effects rig_key(view_state *state, const char *key);
view_effects rig_run(view_state *state, const char *name, command_args args);

/** The name of the last command that any of those led to, or "". */
const char *rig_last_command(void);
