/** What a scene shows of listening. All zeros is nothing. */
#pragma once

#include "render/event.h"

#include <stdbool.h>

typedef struct {
    /** Boxes, and notes with their overtones. What they take out of the sound is dimmed. */
    event_span kept, removed, soloed, muted;
    const timed_event *active;   /**< One of the boxes, drawn with handles; or NULL. */
    const timed_event *selected; /**< A kept box that is drawn as the selection; or NULL. */
    const char *summary;         /**< Of speed, shift and channel; NULL or empty for none. */
    bool sustaining;
    double sustained_seconds;
} scene_listening;
