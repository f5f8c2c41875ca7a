/** Carries out what the view state asks for, on the player, the sources, the window and files. */
#pragma once

#include "app/viewer/viewer_internal.h"

/** `dropped_path` is needed only for EFFECT_OPEN. A failure becomes a message. */
void effects_carry_out(viewer *v, view_effects effects, const char *dropped_path);
