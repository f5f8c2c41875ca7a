/** Where pictures are computed and how they are drawn, in a window or without one. */
#pragma once

#include "render/style.h"

#include <tonefall.h>

typedef struct {
    cqt_device_options device; /**< It need not name an OpenGL context. */
    interop_kind interop;
    const char *shader_dir; /**< May be NULL. */
    bool debug;             /**< Reports OpenGL's own messages. */
} drawing_options;
