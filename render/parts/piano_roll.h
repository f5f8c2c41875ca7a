/** What lies under the pointer in the piano roll. */
#pragma once

#include "render/layout.h"

typedef enum { GRIP_BODY, GRIP_START, GRIP_END } roll_grip;

typedef struct {
    const cqt_heard_note *note; /**< NULL for none. */
    roll_grip grip;
} roll_hit;

/** The note at this point of the waterfall. */
roll_hit roll_hit_test(const scene_layout *layout, const scene_notes *roll, double x, double y);
