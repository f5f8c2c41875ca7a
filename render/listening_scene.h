#pragma once

#include "render/event.h"

typedef struct {
    event_span events;
} scene_listening;
