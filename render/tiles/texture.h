/** Textures of dB values, which OpenCL writes directly or the host copies into. */
#pragma once

#include "render/tiles/table.h"

/** Gives it this size, with undefined contents, in place of whatever it had. */
void tile_texture_allocate(tile_texture *texture, size_t rows, size_t columns);
void tile_texture_release(tile_texture *texture);

/** Copies `count` columns from host memory, to the texture's `column` on. */
void tile_texture_copy(const tile_texture *texture, size_t column, size_t count,
                       const float *values);

/** Makes the texture's surface, if it has none yet. */
bool tile_texture_share(tile_texture *texture, cqt_device *device, cqt_error *error);

/** Whether a patch that `device` writes to a texture can really be read back from it. Drivers
 *  that list sharing can fail at it, and one that does not list it succeeds. */
bool tile_texture_try_sharing(cqt_device *device, cqt_error *error);
