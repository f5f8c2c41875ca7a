/** How the kernels share out their work. This file is C and OpenCL C at once. */
#ifndef TONEFALL_KERNELS_TILING_H
#define TONEFALL_KERNELS_TILING_H

enum {
    /* With TILED, a work-group makes TILE_FRAMES frames of a band, with TILE_ITEMS work-items
     * for each of its groups. */
    TILE_ITEMS = 64,
    TILE_FRAMES = 64,
    TILE_LOCAL_BYTES = 22 * 1024,
    /* Without, a work-item makes LONE_FRAMES frames, or LONE_SAMPLES samples, in wide vectors. */
    LONE_FRAMES = 6,
    LONE_SAMPLES = 16,
};

#endif
