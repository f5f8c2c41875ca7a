/* The tile cache's book-keeping, with no OpenGL. test_renderer.c checks the pixels. */
#include "scenes.h"
#include "support.h"

#include "render/tiles/table.h"

#include <math.h>

enum { MOST_WANTS = 64, UNSETTLED_COLUMNS = 5 };

static int create(void **state) {
    *state = tile_cache_create(NULL);
    return *state == NULL;
}

static int destroy(void **state) {
    tile_cache_destroy(*state);
    return 0;
}

static void record(tile_cache *cache, const render_scene *scene, tile_want want) {
    const scene_layer *layer = &scene->layers[want.layer];
    double edge = ((double)layer->samples - want.grid.origin_sample) / want.grid.samples_per_column;
    tile_delivery delivery = {want, NULL, layer->samples,
                              layer->growing ? (int64_t)edge - UNSETTLED_COLUMNS : INT64_MAX};
    tile_table_record(cache, tile_table_claim(cache, &want, want.first_column), &delivery,
                      want.first_column, want.first_column + (int64_t)want.columns);
}

/** Returns how many columns that took. */
static size_t serve(tile_cache *cache, const render_scene *scene) {
    tile_want wants[MOST_WANTS];
    size_t count = tile_cache_wants(cache, scene, NULL, wants, MOST_WANTS), columns = 0;
    for (size_t i = 0; i < count; i++) {
        record(cache, scene, wants[i]);
        columns += wants[i].columns;
    }
    assert_int_equal(tile_cache_wants(cache, scene, NULL, wants, MOST_WANTS), 0);
    return columns;
}

typedef struct {
    int exact, stretched;
} pixel_count;

/** Goes through the waterfall as drawing does. */
static pixel_count show(tile_cache *cache, const render_scene *scene) {
    scene_layout layout = layout_scene(scene);
    tile_view view =
        tile_view_of(cache, scene, &layout, layout.areas[AREA_WATERFALL], 0, TILE_WATERFALL);
    pixel_count count = {0};
    for (int first = 0; first < tile_view_pixels(&view);) {
        tile_run run = tile_table_run(cache, &view, first);
        assert_true(run.end > first);
        if (run.tile) {
            *(tile_keys_match(&run.tile->key, &view.key) ? &count.exact : &count.stretched) +=
                run.end - first;
        }
        first = run.end;
    }
    tile_table_end_picture(cache);
    return count;
}

static size_t count_tiles(const tile_cache *cache) {
    size_t count = 0;
    for (size_t i = 0; i < MAX_TILES; i++) {
        count += !tile_is_empty(&cache->tiles[i]);
    }
    return count;
}

static void a_picture_wants_each_of_its_columns_once(void **state) {
    render_scene scene = plain_scene(777, 300);
    scene.view.start_seconds = 1.2345;
    scene.view.span_seconds = 3;
    tile_want want;
    assert_int_equal(tile_cache_wants(*state, &scene, NULL, &want, 1), 1);
    assert_near(want.grid.origin_sample, 1.2345 * SCENE_RATE, 1e-9);
    assert_int_equal(want.grid.rows, 300);
    assert_int_equal(serve(*state, &scene), 777);
    assert_int_equal(show(*state, &scene).exact, 777);
}

static void a_piece_wants_only_its_rows(void **state) {
    render_scene scene = plain_scene(1000, 50000);
    tile_want want;
    tile_cache_wants(*state, &scene, &(pixel_rect){0, 30000, 1000, 1000}, &want, 1);
    assert_int_equal(want.grid.rows, 1000);
    assert_near(want.grid.high_hz, 220, 1e-9);
    assert_near(want.grid.low_hz, 220 / exp2(0.1), 1e-9);
}

static void scrolling_wants_only_what_comes_into_view(void **state) {
    render_scene scene = plain_scene(500, 100);
    scene.view.span_seconds = 5;
    serve(*state, &scene);
    scene.view.start_seconds = 0.302;
    assert_int_equal(serve(*state, &scene), 30);
    scene.view.start_seconds = 0;
    assert_int_equal(serve(*state, &scene), 0);
}

static void old_tiles_stand_in_until_new_ones_come(void **state) {
    render_scene scene = plain_scene(600, 100);
    serve(*state, &scene);
    show(*state, &scene);
    scene.view = (scene_view){2, 3, 110, 880};
    scene.layers[0].revision++;
    for (int i = 0; i < 3; i++) {
        assert_int_equal(show(*state, &scene).stretched, 600);
    }

    tile_want want;
    tile_cache_wants(*state, &scene, NULL, &want, 1);
    want.columns = 100;
    record(*state, &scene, want);
    pixel_count count = show(*state, &scene);
    assert_int_equal(count.exact, 100);
    assert_int_equal(count.stretched, 500);
    assert_int_equal(serve(*state, &scene), 500);
}

static void live_only_the_edge_is_painted_and_memory_is_flat(void **state) {
    render_scene scene = plain_scene(1000, 100);
    scene_layer *layer = &scene.layers[0];
    layer->growing = true;
    for (layer->samples = 160; layer->samples < 200 * SCENE_RATE; layer->samples += 160) {
        scene.view.start_seconds = (double)layer->samples / SCENE_RATE - 10;
        /* Before its patch comes, the newest column is held to the edge. */
        if (layer->samples > 10 * SCENE_RATE) {
            assert_int_equal(show(*state, &scene).exact, 1000);
        }
        assert_in_range(serve(*state, &scene), 1, UNSETTLED_COLUMNS + 3);
        assert_true(count_tiles(*state) <= 1000 / TILE_COLUMNS + 2 + SPARE_TILES);
    }
    layer->samples -= 160;
    layer->growing = false;
    assert_in_range(serve(*state, &scene), UNSETTLED_COLUMNS, UNSETTLED_COLUMNS + 1);
}

static void beside_a_spectrum_the_live_edge_waits_for_two_columns_or_25_ms(void **state) {
    const double spans_seconds[] = {1, 60};
    for (size_t i = 0; i < 2; i++) {
        render_scene scene = plain_scene(1000, 600);
        scene.bare = false;
        scene.spectrum = (scene_spectrum){.shown = true, .time_seconds = 0.5, .span_seconds = 0.1};
        scene.view.span_seconds = spans_seconds[i];
        scene.layers[0].growing = true;
        scene.layers[0].samples = SCENE_RATE / 2;
        const scene_layout layout = layout_scene(&scene);
        const double wait_seconds = i ? 0.025 : 2.0 / layout_columns(&layout);
        serve(*state, &scene);
        scene.layers[0].samples += (int64_t)(wait_seconds * SCENE_RATE) - 1;
        assert_int_equal(serve(*state, &scene), 1); /* The spectrum. */
        scene.layers[0].samples += 3;
        assert_true(serve(*state, &scene) > UNSETTLED_COLUMNS);
    }
}

static void overwritten_audio_is_wanted_again(void **state) {
    render_scene scene = plain_scene(1000, 100);
    serve(*state, &scene);
    tile_cache_invalidate(*state, &scene, 0, (scene_interval){2, 3});
    assert_int_equal(show(*state, &scene).exact, 1000);
    assert_int_equal(serve(*state, &scene), 100);
}

static void any_run_of_views_ends_whole_and_bounded(void **state) {
    uint64_t seed = 5;
    render_scene scene = plain_scene(900, 200);
    scene.view.span_seconds = 5;
    for (int step = 0; step < 3000; step++) {
        if (random_unit(&seed) < 0.3) {
            scene.view.span_seconds = pow(10, random_between(&seed, -3, 0.9));
        }
        if (random_unit(&seed) < 0.1) {
            scene.view.low_hz = random_between(&seed, 30, 1000);
        }
        scene.view.start_seconds = random_between(&seed, 0.1, 9.9 - scene.view.span_seconds);
        tile_want want;
        if (tile_cache_wants(*state, &scene, NULL, &want, 1) == 1) {
            want.columns = 1 + (size_t)(random_unit(&seed) * (double)want.columns);
            record(*state, &scene, want);
        }
        show(*state, &scene);
        if (step % 10 == 0) {
            serve(*state, &scene);
            assert_int_equal(show(*state, &scene).exact, 900);
            assert_true(count_tiles(*state) <= 900 / TILE_COLUMNS + 2 + SPARE_TILES);
        }
    }
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)
    const struct CMUnitTest tests[] = {
        TEST(a_picture_wants_each_of_its_columns_once),
        TEST(a_piece_wants_only_its_rows),
        TEST(scrolling_wants_only_what_comes_into_view),
        TEST(old_tiles_stand_in_until_new_ones_come),
        TEST(live_only_the_edge_is_painted_and_memory_is_flat),
        TEST(beside_a_spectrum_the_live_edge_waits_for_two_columns_or_25_ms),
        TEST(overwritten_audio_is_wanted_again),
        TEST(any_run_of_views_ends_whole_and_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
