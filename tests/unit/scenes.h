/** Scenes for the tests of layout, tiles and drawing. */
#pragma once

#include "render/scene.h"

enum { SCENE_RATE = 8000 };

/** A bare waterfall of a finished take, ten seconds long and all in view, from 55 to 1760 Hz. */
render_scene plain_scene(int width, int height);

/** That take in a viewer with every part switched on. */
render_scene full_scene(int width, int height, double scale, layout_kind layout);

/** A viewer of a random size and scale, with a random choice of parts. */
render_scene random_scene(uint64_t *seed, int largest_side);
