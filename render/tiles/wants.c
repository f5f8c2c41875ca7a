/* Which columns need painting. */
#include "render/tiles/table.h"

#include <math.h>

typedef struct {
    tile_want *wants;
    size_t count, capacity;
} want_list;

static void add(want_list *list, const tile_key *key, int64_t begin, int64_t end) {
    if (begin < end && list->count < list->capacity) {
        list->wants[list->count++] = (tile_want){key->layer, key->use, key->revision,
                                                 key->grid,  begin,    (size_t)(end - begin)};
    }
}

/** Whether so little audio has come since the tile was painted that it can stay as it is. */
static bool is_fresh(const tile_view *view, const cached_tile *tile) {
    return view->layer->growing &&
           (double)(view->layer->samples - tile->samples) <= view->lag_samples;
}

static void add_tile(want_list *list, const tile_view *view, const cached_tile *tile, int64_t begin,
                     int64_t end) {
    const cqt_grid *grid = &view->key.grid;
    if (!tile || tile->begin > begin) {
        add(list, &view->key, begin, end);
        return;
    }
    if (!is_fresh(view, tile)) {
        add(list, &view->key, tile->settled, end);
    } else if (grid->origin_sample + (double)tile->fresh * grid->samples_per_column <
               (double)tile->samples) {
        add(list, &view->key, tile->fresh, end);
    }
    add(list, &view->key, tile->invalid_begin, tile->invalid_end);
}

/** Adds what the tiles that are `begun` lack, or the tiles that are not. */
static void add_view(want_list *list, tile_cache *cache, const tile_view *view, bool begun) {
    if (view->first_column >= view->end_column) {
        return;
    }
    /* Tiles fill from their start, so that scrolling back finds them whole. */
    const cqt_grid *grid = &view->key.grid;
    int64_t audio_start = (int64_t)floor(-grid->origin_sample / grid->samples_per_column);
    for (int64_t first = tile_first_column(view->first_column); first < view->end_column;
         first += TILE_COLUMNS) {
        cached_tile *tile = tile_table_find(cache, &view->key, first);
        /* A spare tile that is back in view must not give its slot to the patches asked for. */
        if (tile) {
            tile->touched = ++cache->ticks;
        }
        int64_t end = first + TILE_COLUMNS;
        if ((tile != NULL) == begun) {
            add_tile(list, view, tile, first > audio_start ? first : audio_start,
                     end < view->end_column ? end : view->end_column);
        }
    }
}

size_t tile_cache_wants(tile_cache *cache, const render_scene *scene, const pixel_rect *piece,
                        tile_want *wants, size_t capacity) {
    scene_layout layout = layout_scene(scene);
    pixel_rect within = piece ? *piece : (pixel_rect){0, 0, scene->width, scene->height};
    want_list list = {.capacity = capacity};
    list.wants = wants;
    for (tile_use use = 0; use < TILE_USES; use++) {
        for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
            tile_view view = tile_view_of(cache, scene, &layout, within, layer, use);
            /* The live edge lies in a tile that is begun, and must not wait for history. */
            add_view(&list, cache, &view, true);
            add_view(&list, cache, &view, false);
        }
    }
    return list.count;
}

void tile_cache_invalidate(tile_cache *cache, const render_scene *scene, size_t layer,
                           scene_interval time) {
    const scene_layer *take = &scene->layers[layer];
    double from = time.start_seconds * take->sample_rate;
    double to = time.end_seconds * take->sample_rate;
    for (cached_tile *tile = cache->tiles; tile < cache->tiles + MAX_TILES; tile++) {
        if (tile_is_empty(tile) || tile->key.layer != layer) {
            continue;
        }
        const cqt_grid *grid = &tile->key.grid;
        double begin = fmax(floor((from - grid->origin_sample) / grid->samples_per_column),
                            (double)tile->begin);
        double end =
            fmin(ceil((to - grid->origin_sample) / grid->samples_per_column), (double)tile->end);
        if (begin >= end) {
            continue;
        }
        if (tile->invalid_begin < tile->invalid_end) {
            begin = fmin(begin, (double)tile->invalid_begin);
            end = fmax(end, (double)tile->invalid_end);
        }
        tile->invalid_begin = (int64_t)begin;
        tile->invalid_end = (int64_t)end;
    }
}
