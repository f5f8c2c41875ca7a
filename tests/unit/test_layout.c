#include "scenes.h"
#include "support.h"

#include "render/layout.h"

static void assert_inside(pixel_rect inner, pixel_rect outer) {
    pixel_rect both = rect_intersection(inner, outer);
    assert_memory_equal(&both, &inner, sizeof inner);
}

static void assert_apart(pixel_rect a, pixel_rect b) {
    assert_true(rect_is_empty(rect_intersection(a, b)));
}

static void nothing_is_clipped_or_overlaps_at_any_size(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 20000; trial++) {
        render_scene scene = random_scene(&seed, trial % 2 ? 2500 : 65535);
        scene_layout layout = layout_scene(&scene);
        pixel_rect whole = {0, 0, scene.width, scene.height};
        assert_false(rect_is_empty(layout.areas[AREA_WATERFALL]));
        for (size_t i = 0; i < AREA_COUNT; i++) {
            assert_inside(layout.areas[i], whole);
            for (size_t j = 0; j < i; j++) {
                assert_apart(layout.areas[i], layout.areas[j]);
            }
        }
        assert_inside(layout.banner, layout.areas[AREA_WATERFALL]);
        assert_inside(layout.banner_button, layout.banner);
    }
}

static void usual_windows_have_every_part(void **state) {
    (void)state;
    static const int SIZES[][3] = {{640, 360, 1}, {1280, 720, 1}, {1920, 1080, 1}, {1280, 720, 2}};
    for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
        for (layout_kind kind = 0; kind < LAYOUT_COUNT; kind++) {
            render_scene scene = full_scene(SIZES[i][0], SIZES[i][1], SIZES[i][2], kind);
            scene.layers[1] = scene.layers[0];
            scene.music.shows_chords = scene.music.shows_beats = true;
            scene_layout layout = layout_scene(&scene);
            for (area_kind area = AREA_WATERFALL; area < AREA_COUNT; area++) {
                if (rect_is_empty(layout.areas[area])) {
                    fail_msg("area %d is missing at %dx%d", area, scene.width, scene.height);
                }
            }
        }
    }
}

static void a_bare_waterfall_fills_the_picture(void **state) {
    (void)state;
    render_scene scene = full_scene(800, 600, 1, LAYOUT_ACROSS);
    scene.bare = true;
    scene.widgets_top = 0;
    scene_layout layout = layout_scene(&scene);
    assert_inside((pixel_rect){0, 0, 800, 600}, layout.areas[AREA_WATERFALL]);
    assert_near(layout_time_at(&layout, 200, 0), 2.5, 1e-12);
    assert_near(layout_hz_at(&layout, 0, 600 - 120), 110, 1e-9);

    scene.layout = LAYOUT_DOWN;
    layout = layout_scene(&scene);
    assert_near(layout_time_at(&layout, 0, 0), 10, 1e-12);
    assert_near(layout_hz_at(&layout, 160, 0), 110, 1e-9);
}

static void positions_and_values_are_inverses(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int trial = 0; trial < 500; trial++) {
        render_scene scene = random_scene(&seed, 4000);
        scene_layout layout = layout_scene(&scene);
        double time = layout_time_position(&layout, 3.25), pitch = layout_hz_position(&layout, 440);
        assert_near(layout_time_at(&layout, time, time), 3.25, 1e-9);
        assert_near(layout_hz_at(&layout, pitch, pitch), 440, 1e-6);
    }
}

static void white_keys_reach_round_the_black_ones(void **state) {
    (void)state;
    render_scene scene = full_scene(1280, 720, 1, LAYOUT_DOWN);
    scene_layout layout = layout_scene(&scene);
    pixel_rect keys = layout_keys(&layout);
    double x = layout_hz_position(&layout, cqt_note_to_hz(61.2, 0));
    assert_int_equal(layout_hit_test(&layout, x, keys.y).note, 61);
    assert_int_equal(layout_hit_test(&layout, x, rect_bottom(keys) - 1).note, 62);

    /* For an instrument in E flat, that C sharp is a B flat, and sounding E flat is a white C. */
    layout.naming.transpose_semitones = CQT_TRANSPOSE_E_FLAT;
    assert_true(layout_is_black_key(&layout, 61));
    assert_false(layout_is_black_key(&layout, 63));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_clipped_or_overlaps_at_any_size),
        cmocka_unit_test(usual_windows_have_every_part),
        cmocka_unit_test(a_bare_waterfall_fills_the_picture),
        cmocka_unit_test(positions_and_values_are_inverses),
        cmocka_unit_test(white_keys_reach_round_the_black_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
