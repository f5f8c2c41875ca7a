/* Puts patches into tiles' textures. */
#include "render/tiles/storage.h"

#include "render/tiles/texture.h"

#include <GL/glew.h>
#include <stdlib.h>

/** Fewer than MAX_TILES, so that a tile that waits for its patch is never the oldest. */
enum { MAX_PLACEMENTS = MAX_TILES / 2 };

/** Handing textures to OpenCL and back is slow, so shared patches wait to go together. */
typedef struct {
    cqt_placement placements[MAX_PLACEMENTS];
    size_t count;
} handover;

tile_cache *tile_cache_create(cqt_error *error) {
    tile_cache *cache = calloc(1, sizeof *cache);
    if (!cache) {
        cqt_out_of_memory(error);
    }
    return cache;
}

void tile_cache_clear(tile_cache *cache) {
    for (size_t i = 0; i < MAX_TILES; i++) {
        tile_texture_release(&cache->tiles[i].texture);
        cache->tiles[i] = (cached_tile){0};
    }
    for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
        cache->lattices[layer] = (cqt_grid){0};
    }
}

void tile_cache_destroy(tile_cache *cache) {
    if (cache) {
        tile_cache_clear(cache);
    }
    free(cache);
}

void tile_cache_trim(tile_cache *cache) {
    tile_table_end_picture(cache);
    for (size_t i = 0; i < MAX_TILES; i++) {
        if (tile_is_empty(&cache->tiles[i])) {
            tile_texture_release(&cache->tiles[i].texture);
        }
    }
}

bool tile_cache_connect(tile_cache *cache, cqt_device *device, interop_kind interop,
                        cqt_error *error) {
    cqt_error cause = {.message = "the CPU back end is in use"};
    bool works = interop != INTEROP_COPY && cqt_device_backend(device) == CQT_BACKEND_OPENCL &&
                 tile_texture_try_sharing(device, &cause);
    cache->sharing = works ? device : NULL;
    cache->must_share = interop == INTEROP_SHARE;
    if (cache->must_share && !works) {
        return cqt_fail(error, CQT_ERROR_DEVICE, "cannot share textures with OpenGL: %s",
                        cause.message);
    }
    return true;
}

interop_kind tile_cache_interop(const tile_cache *cache) {
    return cache->sharing && cqt_device_backend(cache->sharing) == CQT_BACKEND_OPENCL
               ? INTEROP_SHARE
               : INTEROP_COPY;
}

/** Sharing has failed. Unless it was demanded, everything is painted again and copied. */
static bool stop_sharing(tile_cache *cache, handover *waiting) {
    waiting->count = 0;
    cache->sharing = NULL;
    tile_cache_clear(cache);
    return !cache->must_share;
}

static bool hand_over(tile_cache *cache, handover *waiting, cqt_error *error) {
    if (waiting->count == 0) {
        return true;
    }
    glFinish();
    if (!cqt_surfaces_write(waiting->placements, waiting->count, error)) {
        return stop_sharing(cache, waiting);
    }
    waiting->count = 0;
    return true;
}

static size_t texture_columns(tile_use use) {
    return use == TILE_SPECTRUM ? 1 : TILE_COLUMNS;
}

static bool texture_fits(const cached_tile *tile) {
    return tile->texture.rows == tile->key.grid.rows &&
           tile->texture.columns == texture_columns(tile->key.use);
}

static cached_tile *claim_with_texture(tile_cache *cache, const tile_want *want, int64_t column) {
    cached_tile *tile = tile_table_claim(cache, want, column);
    if (!texture_fits(tile)) {
        tile_texture_allocate(&tile->texture, want->grid.rows, texture_columns(want->use));
    }
    return tile;
}

static bool store_copied(tile_cache *cache, const tile_delivery *delivery, cqt_error *error) {
    const tile_want *want = &delivery->want;
    const float *values = cqt_patch_values(delivery->patch, error);
    /* A lost patch is simply wanted again. */
    if (!values) {
        return cqt_patch_lost(delivery->patch);
    }
    int64_t last = want->first_column + (int64_t)want->columns;
    for (int64_t begin = want->first_column, end; begin < last; begin = end) {
        cached_tile *tile = claim_with_texture(cache, want, begin);
        end = tile->first + TILE_COLUMNS < last ? tile->first + TILE_COLUMNS : last;
        tile_texture_copy(&tile->texture, (size_t)(begin - tile->first), (size_t)(end - begin),
                          values + (size_t)(begin - want->first_column) * want->grid.rows);
        tile_table_record(cache, tile, delivery, begin, end);
    }
    return true;
}

static bool store_shared(tile_cache *cache, handover *waiting, const tile_delivery *delivery,
                         cqt_error *error) {
    const tile_want *want = &delivery->want;
    cached_tile *tile = claim_with_texture(cache, want, want->first_column);
    if (!tile_texture_share(&tile->texture, cache->sharing, error)) {
        return stop_sharing(cache, waiting);
    }
    waiting->placements[waiting->count++] = (cqt_placement){
        delivery->patch, tile->texture.surface, (size_t)(want->first_column - tile->first)};
    tile_table_record(cache, tile, delivery, want->first_column,
                      want->first_column + (int64_t)want->columns);
    return waiting->count < MAX_PLACEMENTS || hand_over(cache, waiting, error);
}

static bool can_share(const tile_cache *cache, const tile_delivery *delivery) {
    int64_t first = delivery->want.first_column;
    return cache->sharing && cqt_patch_on_device(delivery->patch) &&
           first + (int64_t)delivery->want.columns <= tile_first_column(first) + TILE_COLUMNS;
}

/** A layer's spectra all go to one texture, so of several only the last matters. */
static bool is_superseded(const tile_delivery *deliveries, size_t count, size_t index) {
    const tile_want *want = &deliveries[index].want;
    for (size_t i = index + 1; want->use == TILE_SPECTRUM && i < count; i++) {
        if (deliveries[i].want.use == TILE_SPECTRUM && deliveries[i].want.layer == want->layer) {
            return true;
        }
    }
    return false;
}

bool tile_cache_store(tile_cache *cache, const tile_delivery *deliveries, size_t count,
                      cqt_error *error) {
    handover waiting = {.count = 0};
    for (size_t i = 0; i < count; i++) {
        const tile_delivery *delivery = &deliveries[i];
        if (is_superseded(deliveries, count, i)) {
            continue;
        }
        bool stored = can_share(cache, delivery) ? store_shared(cache, &waiting, delivery, error)
                                                 : hand_over(cache, &waiting, error) &&
                                                       store_copied(cache, delivery, error);
        if (!stored) {
            return false;
        }
    }
    return hand_over(cache, &waiting, error);
}
