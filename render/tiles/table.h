/** Inside the tile cache: which columns each tile holds. Only storage.c gives them textures. */
#pragma once

#include "render/tiles.h"

enum { MAX_TILES = 256, SPARE_TILES = 4 };

/** Tiles hold the same picture only if all of this is equal. */
typedef struct {
    size_t layer;
    tile_use use;
    unsigned revision;
    cqt_grid grid;
} tile_key;

typedef struct {
    unsigned name;
    size_t rows, columns;
    cqt_surface *surface; /**< Made on first use. */
} tile_texture;

/** Columns are counted in the grid, and `begin` <= `settled` <= `fresh` <= `end`. */
typedef struct {
    tile_key key;
    int64_t first;                      /**< The texture's first column. */
    int64_t begin, end;                 /**< What it holds; nothing, in a free slot. */
    int64_t settled;                    /**< Columns before this will not change. */
    int64_t fresh, samples;             /**< Those before `fresh` saw `samples` samples. */
    int64_t invalid_begin, invalid_end; /**< Their audio has been overwritten. */
    uint64_t stored, touched;           /**< Ticks of the cache's counter. */
    tile_texture texture;
} cached_tile;

struct tile_cache {
    cached_tile tiles[MAX_TILES];
    cqt_grid lattices[SCENE_LAYERS]; /**< Each waterfall's latest grid, for its origin. */
    uint64_t ticks;
    uint64_t picture_start, last_picture_start;
    cqt_device *sharing; /**< NULL while patches are copied. */
    bool must_share;
};

/** One layer's waterfall, spectrum or overview, as far as it lies in the piece being drawn. */
typedef struct {
    tile_key key;
    int64_t first_column, end_column; /**< What shows of the audio; nothing, if it is absent. */
    const scene_layer *layer;
    pixel_rect rect;
    layout_kind direction;
    double start_sample, samples_per_pixel; /**< From the rectangle's earlier edge. */
    /** How much new audio a growing take's tiles may lack before they are wanted again. */
    double lag_samples;
} tile_view;

tile_view tile_view_of(tile_cache *cache, const render_scene *scene, const scene_layout *layout,
                       pixel_rect piece, size_t layer, tile_use use);

/** The view's length in time. */
int tile_view_pixels(const tile_view *view);

/** Where a tile's column begins, in pixels from the view's earlier edge. */
double tile_view_position(const tile_view *view, const cached_tile *tile, double column);

/** Where a pitch lies among a grid's rows. */
double grid_row_at(const cqt_grid *grid, double hz);

typedef struct {
    const cached_tile *tile; /**< NULL where there is nothing to show. */
    int end;
} tile_run;

/** The best tile for the view's pixels from `first` on, and how far it stays the best. Drawing
 *  these runs touches each pixel once, however many old tiles overlap. */
tile_run tile_table_run(tile_cache *cache, const tile_view *view, int first);

/** The latest spectrum of the view's layer, on whatever grid, or NULL. */
const cached_tile *tile_table_spectrum(tile_cache *cache, const tile_view *view);

/** The tile for a column of `want`: the one that there is, or an empty one in the slot of a tile
 *  that is no longer needed, whose texture it inherits. */
cached_tile *tile_table_claim(tile_cache *cache, const tile_want *want, int64_t column);

/** Notes that the tile now holds the delivery's columns `begin` to `end` - 1. */
void tile_table_record(tile_cache *cache, cached_tile *tile, const tile_delivery *delivery,
                       int64_t begin, int64_t end);

/** Empties the tiles that the picture just drawn did not use, but for the latest SPARE_TILES. */
void tile_table_end_picture(tile_cache *cache);

bool tile_is_empty(const cached_tile *tile);
bool tile_keys_match(const tile_key *a, const tile_key *b);

/** Where the tile that holds a column starts. */
int64_t tile_first_column(int64_t column);

/** NULL if there is none. */
cached_tile *tile_table_find(tile_cache *cache, const tile_key *key, int64_t column);
