#include "render/tiles/table.h"

#include <math.h>

/** How far a live tile's last column is drawn on, to cover audio that came after it was painted. */
static const double HOLD_SECONDS = 0.1;

bool tile_is_empty(const cached_tile *tile) {
    return tile->begin >= tile->end;
}

bool tile_keys_match(const tile_key *a, const tile_key *b) {
    return a->layer == b->layer && a->use == b->use && a->revision == b->revision &&
           a->grid.origin_sample == b->grid.origin_sample &&
           a->grid.samples_per_column == b->grid.samples_per_column &&
           a->grid.low_hz == b->grid.low_hz && a->grid.high_hz == b->grid.high_hz &&
           a->grid.rows == b->grid.rows && a->grid.sharpen == b->grid.sharpen;
}

int64_t tile_first_column(int64_t column) {
    return column - (column % TILE_COLUMNS + TILE_COLUMNS) % TILE_COLUMNS;
}

static bool is_for(const cached_tile *tile, size_t layer, tile_use use) {
    return !tile_is_empty(tile) && tile->key.layer == layer && tile->key.use == use;
}

cached_tile *tile_table_find(tile_cache *cache, const tile_key *key, int64_t column) {
    int64_t first = tile_first_column(column);
    for (cached_tile *tile = cache->tiles; tile < cache->tiles + MAX_TILES; tile++) {
        if (!tile_is_empty(tile) && tile->first == first && tile_keys_match(&tile->key, key)) {
            return tile;
        }
    }
    return NULL;
}

/** A layer has one spectrum tile, which each new spectrum takes over. */
static cached_tile *find_spectrum(tile_cache *cache, size_t layer) {
    for (cached_tile *tile = cache->tiles; tile < cache->tiles + MAX_TILES; tile++) {
        if (is_for(tile, layer, TILE_SPECTRUM)) {
            return tile;
        }
    }
    return NULL;
}

const cached_tile *tile_table_spectrum(tile_cache *cache, const tile_view *view) {
    cached_tile *tile = find_spectrum(cache, view->key.layer);
    if (!tile || view->first_column >= view->end_column) {
        return NULL;
    }
    tile->touched = ++cache->ticks;
    return tile;
}

/** The tile unused for longest, and in `idle` how many have not been used since tick `since`. */
static cached_tile *find_oldest(tile_cache *cache, uint64_t since, size_t *idle) {
    cached_tile *oldest = NULL;
    *idle = 0;
    for (cached_tile *tile = cache->tiles; tile < cache->tiles + MAX_TILES; tile++) {
        if (tile_is_empty(tile)) {
            continue;
        }
        *idle += tile->touched <= since;
        if (!oldest || tile->touched < oldest->touched) {
            oldest = tile;
        }
    }
    return oldest;
}

static cached_tile *find_slot(tile_cache *cache) {
    size_t idle;
    cached_tile *oldest = find_oldest(cache, cache->last_picture_start, &idle);
    for (size_t i = 0; idle < SPARE_TILES && i < MAX_TILES; i++) {
        if (tile_is_empty(&cache->tiles[i])) {
            return &cache->tiles[i];
        }
    }
    return oldest;
}

cached_tile *tile_table_claim(tile_cache *cache, const tile_want *want, int64_t column) {
    tile_key key = {want->layer, want->use, want->revision, want->grid};
    cached_tile *tile = tile_table_find(cache, &key, column);
    if (tile) {
        return tile;
    }
    tile = want->use == TILE_SPECTRUM ? find_spectrum(cache, want->layer) : NULL;
    if (!tile) {
        tile = find_slot(cache);
    }
    *tile = (cached_tile){.key = key, .first = tile_first_column(column), .texture = tile->texture};
    return tile;
}

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

void tile_table_record(tile_cache *cache, cached_tile *tile, const tile_delivery *delivery,
                       int64_t begin, int64_t end) {
    tile->stored = tile->touched = ++cache->ticks;
    if (tile_is_empty(tile) || begin < tile->begin || begin > tile->end) {
        tile->begin = tile->settled = tile->fresh = tile->end = begin;
    }
    tile->end = later(tile->end, end);

    /* A patch that was slow in coming can put older values over settled ones. */
    int64_t settled = later(begin, delivery->settled_columns);
    if (begin <= tile->settled) {
        tile->settled = settled < end ? settled : later(tile->settled, end);
    }
    if (delivery->samples != tile->samples) {
        tile->fresh = begin <= tile->settled ? end : tile->settled;
    } else if (begin <= tile->fresh) {
        tile->fresh = later(tile->fresh, end);
    }
    tile->fresh = later(tile->fresh, tile->settled);
    tile->samples = delivery->samples;
    if (begin <= tile->invalid_begin) {
        tile->invalid_begin = later(tile->invalid_begin, end);
    }
}

void tile_table_end_picture(tile_cache *cache) {
    for (;;) {
        size_t idle;
        cached_tile *oldest = find_oldest(cache, cache->picture_start, &idle);
        if (idle <= SPARE_TILES) {
            break;
        }
        oldest->end = oldest->begin;
    }
    cache->last_picture_start = cache->picture_start;
    cache->picture_start = cache->ticks;
}

/** Higher is better: the view's own tiles, then by the share of its pitches, then the newest. */
static double rank(const tile_view *view, const cached_tile *tile) {
    if (tile_keys_match(&tile->key, &view->key)) {
        return INFINITY;
    }
    const cqt_grid *grid = &view->key.grid;
    double rows = (double)grid->rows;
    double share = (fmin(grid_row_at(grid, tile->key.grid.high_hz), rows) -
                    fmax(grid_row_at(grid, tile->key.grid.low_hz), 0)) /
                   rows;
    return round(4 * share) - 1 / (2 + log((double)tile->stored));
}

static int pixel_at(const tile_view *view, double position) {
    return (int)lround(clamp(position, 0, tile_view_pixels(view)));
}

static int first_pixel(const tile_view *view, const cached_tile *tile) {
    return pixel_at(view, tile_view_position(view, tile, (double)tile->begin));
}

static int end_pixel(const tile_view *view, const cached_tile *tile) {
    const scene_layer *layer = view->layer;
    double end = tile_view_position(view, tile, (double)tile->end);
    double painted = ((double)tile->samples - view->start_sample) / view->samples_per_pixel;
    double missed = (double)(layer->samples - tile->samples);
    if (layer->growing && end + 1 >= painted && missed > 0 &&
        missed < HOLD_SECONDS * layer->sample_rate + view->lag_samples) {
        end = fmax(end, ceil(painted + missed / view->samples_per_pixel));
    }
    return pixel_at(view, end);
}

tile_run tile_table_run(tile_cache *cache, const tile_view *view, int first) {
    cached_tile *best = NULL;
    int end = tile_view_pixels(view);
    for (cached_tile *tile = cache->tiles; tile < cache->tiles + MAX_TILES; tile++) {
        if (!is_for(tile, view->key.layer, view->key.use)) {
            continue;
        }
        int begin = first_pixel(view, tile);
        if (begin > first) {
            end = min_int(end, begin);
        } else if (end_pixel(view, tile) > first &&
                   (!best || rank(view, tile) > rank(view, best) ||
                    (rank(view, tile) == rank(view, best) && tile->first > best->first))) {
            best = tile;
        }
    }
    if (!best) {
        return (tile_run){NULL, end};
    }
    best->touched = ++cache->ticks;
    return (tile_run){best, min_int(end, end_pixel(view, best))};
}
