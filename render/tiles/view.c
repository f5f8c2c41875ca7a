/* The grids on which a scene's waterfall, spectrum and overview are painted. */
#include "render/tiles/table.h"

#include <math.h>

static const double LEAST_SAMPLES_PER_COLUMN = 1.0 / 256;

/** Keeps rounding from adding a column that holds nothing. */
static const double COLUMN_TOLERANCE = 1e-6;

/** A spectrum is shown for a time this far outside the audio: that of its nearest end. */
static const double SPECTRUM_SLACK_SECONDS = 0.25;

/** A growing take's overview is brought up to date no more often than this. */
static const double OVERVIEW_STEP_SECONDS = 0.5;

/** While the spectrum shows the newest audio, a waterfall skips a repaint that would add less than
 *  both of these. That halves its cost in a small window, and moves no line by more than a pixel
 *  or two for one frame. */
static const double WATERFALL_STEP_SECONDS = 0.025, WATERFALL_STEP_COLUMNS = 2;

int tile_view_pixels(const tile_view *view) {
    return view->direction == LAYOUT_ACROSS ? view->rect.width : view->rect.height;
}

double tile_view_position(const tile_view *view, const cached_tile *tile, double column) {
    double sample = tile->key.grid.origin_sample + column * tile->key.grid.samples_per_column;
    return (sample - view->start_sample) / view->samples_per_pixel;
}

double grid_row_at(const cqt_grid *grid, double hz) {
    return log(hz / grid->low_hz) / log(grid->high_hz / grid->low_hz) * (double)grid->rows;
}

static void find_columns(tile_view *view) {
    const cqt_grid *grid = &view->key.grid;
    double from = fmax(view->start_sample, 0);
    double to = fmin(view->start_sample + tile_view_pixels(view) * view->samples_per_pixel,
                     (double)view->layer->samples);
    if (from >= to) {
        return;
    }
    view->first_column =
        (int64_t)floor((from - grid->origin_sample) / grid->samples_per_column + COLUMN_TOLERANCE);
    view->end_column =
        (int64_t)ceil((to - grid->origin_sample) / grid->samples_per_column - COLUMN_TOLERANCE);
}

static cqt_grid whole_grid(const render_scene *scene, const scene_layout *layout) {
    return (cqt_grid){.low_hz = scene->view.low_hz,
                      .high_hz = scene->view.high_hz,
                      .rows = (size_t)min_int(layout_rows(layout), PIECE_MAX_SIDE),
                      .sharpen = scene->sharpen};
}

/** A new grid starts exactly at the view's edge. After that the view scrolls by whole columns. */
static void view_waterfall(tile_view *view, cqt_grid *lattice, const render_scene *scene,
                           const scene_layout *layout) {
    double start = scene->view.start_seconds * view->layer->sample_rate;
    double step = scene->view.span_seconds * view->layer->sample_rate / layout_columns(layout);
    cqt_grid grid = whole_grid(scene, layout);
    grid.samples_per_column = fmax(step, LEAST_SAMPLES_PER_COLUMN);
    grid.origin_sample = lattice->origin_sample;
    if (!tile_keys_match(&(tile_key){.grid = grid}, &(tile_key){.grid = *lattice})) {
        grid.origin_sample = start;
    }
    *lattice = grid;

    pixel_rect area = layout->areas[AREA_WATERFALL], rect = view->rect;
    bool across = layout->kind == LAYOUT_ACROSS;
    int rows = across ? rect.height : rect.width;
    if (rows < layout_rows(layout)) {
        grid.low_hz = layout_hz_at(layout, rect.x, rect_bottom(rect));
        grid.high_hz = layout_hz_at(layout, rect_right(rect), rect.y);
        grid.rows = (size_t)rows;
    }
    int skipped = across ? rect.x - area.x : rect_bottom(area) - rect_bottom(rect);
    view->key.grid = grid;
    view->samples_per_pixel = step;
    if (!rect_is_empty(layout->areas[AREA_SPECTRUM])) {
        view->lag_samples =
            fmin(WATERFALL_STEP_SECONDS * view->layer->sample_rate, WATERFALL_STEP_COLUMNS * step);
    }
    view->start_sample =
        grid.origin_sample + (round((start - grid.origin_sample) / step) + skipped) * step;
    find_columns(view);
}

static void view_spectrum(tile_view *view, const render_scene *scene, const scene_layout *layout) {
    const scene_layer *layer = view->layer;
    double time_seconds =
        layer->head_seconds > 0 ? layer->head_seconds : scene->spectrum.time_seconds;
    double samples = (double)layer->samples, end = time_seconds * layer->sample_rate;
    double span = fmax(scene->spectrum.span_seconds * layer->sample_rate, 1);
    double slack = SPECTRUM_SLACK_SECONDS * layer->sample_rate;
    view->key.grid = whole_grid(scene, layout);
    /* Sharpened, the curve would fall to the floor on either side of every peak. */
    view->key.grid.sharpen = false;
    view->key.grid.samples_per_column = span;
    view->key.grid.origin_sample = fmax(fmin(end, samples) - span, 0);
    view->end_column = samples > 0 && end > -slack && end - span < samples + slack;
}

/** Columns are a power of two long, so that a growing take seldom needs a new grid. */
static void view_overview(tile_view *view, const scene_overview *overview, pixel_rect area) {
    double span =
        (overview->time.end_seconds - overview->time.start_seconds) * view->layer->sample_rate;
    if (view->key.layer > 0 || !(span > 0)) {
        return;
    }
    view->direction = LAYOUT_ACROSS;
    view->rect = area;
    view->samples_per_pixel = span / area.width;
    view->start_sample = overview->time.start_seconds * view->layer->sample_rate;
    view->key.grid = (cqt_grid){.samples_per_column = exp2(fmax(ceil(log2(span / area.width)), 0)),
                                .low_hz = overview->low_hz,
                                .high_hz = overview->high_hz,
                                .rows = (size_t)area.height};
    view->lag_samples =
        fmax(OVERVIEW_STEP_SECONDS * view->layer->sample_rate, view->key.grid.samples_per_column);
    find_columns(view);
}

tile_view tile_view_of(tile_cache *cache, const render_scene *scene, const scene_layout *layout,
                       pixel_rect piece, size_t layer, tile_use use) {
    static const area_kind AREAS[TILE_USES] = {[TILE_SPECTRUM] = AREA_SPECTRUM,
                                               [TILE_WATERFALL] = AREA_WATERFALL,
                                               [TILE_OVERVIEW] = AREA_OVERVIEW};
    pixel_rect area = layout->areas[AREAS[use]];
    tile_view view = {.key = {layer, use, scene->layers[layer].revision, {0}},
                      .layer = &scene->layers[layer],
                      .rect = rect_intersection(area, piece),
                      .direction = layout->kind};
    if (rect_is_empty(view.rect) || !(view.layer->sample_rate > 0)) {
        return view;
    }
    if (use == TILE_WATERFALL) {
        view_waterfall(&view, &cache->lattices[layer], scene, layout);
    } else if (use == TILE_SPECTRUM) {
        view_spectrum(&view, scene, layout);
    } else {
        view_overview(&view, &scene->overview, area);
    }
    return view;
}
