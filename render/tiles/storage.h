/** What the renderer asks of the cache's textures. */
#pragma once

#include "render/tiles.h"

/** Frees the tiles that recent pictures have not used. Call it after drawing each one. */
void tile_cache_trim(tile_cache *cache);
