/** Fits controls into the toolbar. */
#pragma once

#include "render/layout.h"

/** In points: an icon, and the space on either side of what a button holds. */
enum { CONTROL_ICON = 16, CONTROL_PADDING = 7 };

/** Fills the layout's controls. The last group keeps to the right. */
void toolbar_place(scene_layout *layout, const scene_control *controls, size_t count);
