/** The tile cache: the parts of the takes' transforms that are on screen, in textures.
 *
 *  Ask what a scene wants, paint that with cqt_paint on any thread, and store the patches. Until
 *  they come, tiles of earlier views and revisions are drawn in their place, stretched. The cache
 *  keeps what the last picture used and a few tiles more. Use it from one thread. */
#pragma once

#include "render/layout.h"

/** A tile's length in time, and the longest side of a piece that can be drawn at once. */
enum { TILE_COLUMNS = 256, PIECE_MAX_SIDE = 8192 };

/** In order of urgency. */
typedef enum { TILE_SPECTRUM, TILE_WATERFALL, TILE_OVERVIEW, TILE_USES } tile_use;

/** A run of columns to paint from a layer's take. */
typedef struct {
    size_t layer;
    tile_use use;
    unsigned revision;
    cqt_grid grid;
    int64_t first_column;
    size_t columns;
} tile_want;

typedef struct {
    /** What was painted: a want, or a part of one. Store the parts of a want in order. */
    tile_want want;
    cqt_patch *patch;
    int64_t samples; /**< The source's, when it was painted. */
    /** cqt_settled_columns if the source was growing, else INT64_MAX. */
    int64_t settled_columns;
} tile_delivery;

typedef struct tile_cache tile_cache;

/** Needs no OpenGL context. It copies until tile_cache_connect finds that it can share. */
tile_cache *tile_cache_create(cqt_error *error);

/** Once anything is stored, this and all below but tile_cache_wants need the context current.
 *  Destroy the cache before the device that it is connected to. */
void tile_cache_destroy(tile_cache *cache);

/** Finds out, by trying, whether `device` can write textures. Only INTEROP_SHARE can fail.
 *  Call it after renderer_create. */
bool tile_cache_connect(tile_cache *cache, cqt_device *device, interop_kind interop,
                        cqt_error *error);

/** INTEROP_SHARE or INTEROP_COPY: the way that patches now take. */
interop_kind tile_cache_interop(const tile_cache *cache);

/** Writes up to `capacity` runs that `piece` of the scene lacks, most urgent first, and returns how
 *  many. `piece` is NULL for the whole. A run is wanted until it is stored, and never crosses a
 *  tile's edge; storing it twice does no harm. */
size_t tile_cache_wants(tile_cache *cache, const render_scene *scene, const pixel_rect *piece,
                        tile_want *wants, size_t capacity);

/** Call it once a frame with all new patches, which remain the caller's to destroy. */
bool tile_cache_store(tile_cache *cache, const tile_delivery *deliveries, size_t count,
                      cqt_error *error);

/** Wants a layer's columns in `time` again, because its audio has been overwritten. The caller adds
 *  the plan's reach to either side. They are drawn as they were until then. */
void tile_cache_invalidate(tile_cache *cache, const render_scene *scene, size_t layer,
                           scene_interval time);

/** Forgets every tile: for another file, of which the old ones are no likeness. */
void tile_cache_clear(tile_cache *cache);
