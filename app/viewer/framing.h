/** The range of pitch that a workspace chooses, until the user chooses another. */
#pragma once

#include "app/viewer/state.h"

/** In Sing and Tune, moves the range so that it holds the notes of this trace that are near the
 *  view's focus. It stays as it is while they fit. Returns whether it moved. */
bool framing_follow_voice(view_state *state, const scene_pitch *trace, size_t count);
