/* Pixels, from a real context and the CPU back end. */
#include "scenes.h"
#include "support.h"

#include "app/platform/headless.h"
#include "render/renderer.h"
#include "render/widgets/draw_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SIDE = 1000, STRIDE = 4 * MOST_SIDE, PICTURE_BYTES = STRIDE * MOST_SIDE };

typedef struct {
    headless *gl;
    scene_renderer *renderer;
    tile_cache *tiles;
    cqt_device *device;
    cqt_plan *plan;
    cqt_engine *engine;
    uint8_t picture[PICTURE_BYTES], other[PICTURE_BYTES];
} render_rig;

static bool read_sweep(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)context;
    (void)error;
    for (size_t i = 0; i < count; i++) {
        double time_seconds = ((double)first + (double)i) / SCENE_RATE;
        out[i] = (float)(0.5 * sin(2 * M_PI * time_seconds * (100 + 50 * time_seconds)));
    }
    return true;
}

static const cqt_source SWEEP = {.read = read_sweep, .samples = 10 * SCENE_RATE};

static int open_rig(void **state) {
    const cqt_params params = {
        .sample_rate = SCENE_RATE, .fmin_hz = 55, .bins = 61, .bins_per_octave = 12};
    render_rig *rig = *state = calloc(1, sizeof *rig);
    if (!rig) {
        return 1;
    }
    rig->gl = headless_open(false, NULL);
    rig->renderer = rig->gl ? renderer_create(&(renderer_options){0}, NULL) : NULL;
    rig->tiles = tile_cache_create(NULL);
    rig->device = cqt_device_open(&(cqt_device_options){.backend = CQT_BACKEND_CPU}, NULL);
    rig->plan = cqt_plan_create(&params, NULL);
    rig->engine = cqt_engine_create(rig->device, rig->plan, NULL);
    return !(rig->renderer && rig->tiles && rig->engine);
}

static int close_rig(void **state) {
    render_rig *rig = *state;
    tile_cache_destroy(rig->tiles);
    cqt_engine_destroy(rig->engine);
    cqt_plan_destroy(rig->plan);
    cqt_device_close(rig->device);
    renderer_destroy(rig->renderer);
    headless_close(rig->gl);
    free(rig);
    return 0;
}

static void paint(render_rig *rig, const render_scene *scene, const pixel_rect *piece) {
    for (tile_want want; tile_cache_wants(rig->tiles, scene, piece, &want, 1) == 1;) {
        cqt_patch *patch =
            cqt_paint(rig->engine, &SWEEP, &want.grid, want.first_column, want.columns, NULL);
        assert_non_null(patch);
        tile_delivery delivery = {want, patch, SWEEP.samples, INT64_MAX};
        assert_true(tile_cache_store(rig->tiles, &delivery, 1, NULL));
        cqt_patch_destroy(patch);
    }
}

static void capture(render_rig *rig, const render_scene *scene, const pixel_rect *piece,
                    uint8_t *picture) {
    cqt_error error;
    uint8_t *corner = piece ? picture + piece->y * STRIDE + piece->x * 4 : picture;
    if (!renderer_capture(rig->renderer, rig->tiles, scene, piece, corner, STRIDE, &error)) {
        fail_msg("%s", error.message);
    }
}

static void draw_afresh(render_rig *rig, const render_scene *scene, uint8_t *picture) {
    tile_cache_clear(rig->tiles);
    paint(rig, scene, NULL);
    capture(rig, scene, NULL, picture);
}

/** How many pixels of a rectangle differ between the two pictures by more than `tolerance`. */
static int count_changes(const render_rig *rig, pixel_rect rect, int tolerance) {
    int count = 0;
    for (int y = rect.y; y < rect_bottom(rect); y++) {
        for (int x = rect.x; x < rect_right(rect); x++) {
            const uint8_t *a = &rig->picture[y * STRIDE + x * 4],
                          *b = &rig->other[y * STRIDE + x * 4];
            count += abs(a[0] - b[0]) > tolerance || abs(a[1] - b[1]) > tolerance ||
                     abs(a[2] - b[2]) > tolerance;
        }
    }
    return count;
}

static void bare_gray_is_the_patch_pixel_for_pixel(void **state) {
    enum { COLUMNS = 601, ROWS = 333 };
    render_rig *rig = *state;
    cqt_grid grid = {0, 10.0 * SCENE_RATE / COLUMNS, 55, 1760, ROWS, false};
    cqt_patch *patch = cqt_paint(rig->engine, &SWEEP, &grid, 0, COLUMNS, NULL);
    const float *db = cqt_patch_values(patch, NULL);
    for (layout_kind kind = 0; kind < LAYOUT_COUNT; kind++) {
        bool across = kind == LAYOUT_ACROSS;
        render_scene scene = across ? plain_scene(COLUMNS, ROWS) : plain_scene(ROWS, COLUMNS);
        scene.layout = kind;
        draw_afresh(rig, &scene, rig->picture);
        for (int column = 0; column < COLUMNS; column++) {
            for (int row = 0; row < ROWS; row++) {
                int x = across ? column : row, y = scene.height - 1 - (across ? row : column);
                const uint8_t *pixel = &rig->picture[y * STRIDE + x * 4];
                assert_near(pixel[0], 255 * clamp(1 + db[column * ROWS + row] / 80, 0, 1), 0.51);
                assert_true(pixel[1] == pixel[0] && pixel[2] == pixel[0] && pixel[3] == 255);
            }
        }
    }
    cqt_patch_destroy(patch);
}

static void pieces_join_without_seams(void **state) {
    render_rig *rig = *state;
    for (layout_kind kind = 0; kind < LAYOUT_COUNT; kind++) {
        render_scene scene = full_scene(900, 600, 1, kind);
        draw_afresh(rig, &scene, rig->picture);
        tile_cache_clear(rig->tiles);
        for (int i = 0; i < 12; i++) {
            pixel_rect piece = {i % 3 * 300, i / 3 * 150, 300, 150};
            paint(rig, &scene, &piece);
            capture(rig, &scene, &piece, rig->other);
        }
        assert_int_equal(count_changes(rig, (pixel_rect){0, 0, 900, 600}, 6), 0);
    }
}

static void a_zoomed_view_is_drawn_from_old_tiles_at_once(void **state) {
    render_rig *rig = *state;
    render_scene scene = plain_scene(600, 400);
    draw_afresh(rig, &scene, rig->picture);
    scene.view = (scene_view){2, 5, 220, 880};
    capture(rig, &scene, NULL, rig->picture);
    draw_afresh(rig, &scene, rig->other);
    pixel_rect whole = {0, 0, 600, 400};
    assert_true(count_changes(rig, whole, 0) > 0);
    assert_true(count_changes(rig, whole, 60) < 600 * 400 / 100);
}

static void peaks_are_held_and_then_fall(void **state) {
    render_rig *rig = *state;
    render_scene scene = full_scene(900, 600, 1, LAYOUT_DOWN);
    scene.pointer.shown = false;
    scene.spectrum.time_seconds = 1;
    scene_layout layout = layout_scene(&scene);
    pixel_rect at_first_tone = layout.areas[AREA_SPECTRUM];
    at_first_tone.x = (int)layout_hz_position(&layout, 200);
    at_first_tone.width = 1;
    at_first_tone.height /= 4;
    for (int step = 0; step <= 10; step++) {
        scene.spectrum.time_seconds = 1 + 0.5 * step;
        paint(rig, &scene, NULL);
        capture(rig, &scene, NULL, step == 2 ? rig->picture : rig->other);
        if (step == 4) {
            assert_int_equal(count_changes(rig, at_first_tone, 0), 0);
        }
    }
    assert_in_range(count_changes(rig, at_first_tone, 20), 1, 4);
}

static void any_title_is_drawn_and_stays_in_the_header(void **state) {
    render_rig *rig = *state;
    char endless[3000] = "";
    memset(endless, 'W', sizeof endless - 1);
    const char *const titles[] = {"Dvořák", "Чайковский",      "مقام راست",
                                  "שיר 12", "a\xff\xc3\n\x1b", endless};
    render_scene scene = full_scene(900, 600, 1, LAYOUT_ACROSS);
    scene.title = "";
    draw_afresh(rig, &scene, rig->picture);
    pixel_rect header = layout_scene(&scene).areas[AREA_HEADER];
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++) {
        scene.title = titles[i];
        capture(rig, &scene, NULL, rig->other);
        assert_true(count_changes(rig, header, 40) > 50);
        assert_int_equal(count_changes(rig, (pixel_rect){0, 0, 900, 600}, 40),
                         count_changes(rig, header, 40));
    }
}

static void the_readout_keeps_off_the_keys_and_the_toast(void **state) {
    render_rig *rig = *state;
    render_scene scene = full_scene(640, 360, 1, LAYOUT_ACROSS);
    scene.spectrum.peak_hold = false;
    scene.pointer.harmonics = false;
    scene_layout layout = layout_scene(&scene);
    pixel_rect plot = layout.areas[AREA_WATERFALL], keys = layout.areas[AREA_KEYBOARD];
    pixel_rect toast = {plot.x + plot.width / 2 - 40, rect_bottom(plot) - 40, 80, 26};
    scene.pointer.shown = false;
    draw_afresh(rig, &scene, rig->picture);
    scene.pointer.shown = true;
    for (int x = plot.x; x < rect_right(plot); x += 45) {
        for (int y = rect_bottom(plot) - 1; y > plot.y; y -= 35) {
            scene.pointer.x = x;
            scene.pointer.y = y;
            capture(rig, &scene, NULL, rig->other);
            assert_true(count_changes(rig, plot, 0) > 5000);
            assert_true(count_changes(rig, keys, 0) <= keys.width);
            assert_int_equal(count_changes(rig, toast, 0), 0);
        }
    }
}

static void text_outlasts_a_full_atlas(void **state) {
    render_rig *rig = *state;
    render_scene scene = full_scene(900, 600, 1, LAYOUT_ACROSS);
    draw_afresh(rig, &scene, rig->picture);
    for (int i = 0; i < 20; i++) {
        render_scene larger = full_scene(MOST_SIDE, MOST_SIDE, 2 + 0.05 * i, LAYOUT_DOWN);
        capture(rig, &larger, &(pixel_rect){0, 0, 8, 8}, rig->other);
    }
    draw_afresh(rig, &scene, rig->other);
    assert_int_equal(count_changes(rig, (pixel_rect){0, 0, 900, 600}, 0), 0);
}

static void any_scene_draws_opaque_and_without_error(void **state) {
    render_rig *rig = *state;
    uint64_t seed = 6;
    for (int trial = 0; trial < 150; trial++) {
        render_scene scene = random_scene(&seed, MOST_SIDE);
        scene.view.start_seconds =
            random_between(&seed, -1, 1) * pow(10, random_between(&seed, 0, 5));
        scene.view.span_seconds = pow(10, random_between(&seed, -5, 5));
        scene.view.high_hz = scene.view.low_hz * exp2(pow(10, random_between(&seed, -3, 1.2)));
        scene.floor_db = (float)-pow(10, random_between(&seed, -2, 2.3));
        capture(rig, &scene, NULL, rig->picture);
        for (int y = 0; y < scene.height; y++) {
            assert_int_equal(rig->picture[y * STRIDE + scene.width / 2 * 4 + 3], 255);
        }
    }
}

static void every_pixel_is_drawn_over(void **state) {
    render_rig *rig = *state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 20; trial++) {
        render_scene scene = random_scene(&seed, MOST_SIDE),
                     filler = plain_scene(MOST_SIDE, MOST_SIDE);
        scene.spectrum.peak_hold = false;
        tile_cache_clear(rig->tiles);
        paint(rig, &scene, NULL);
        scene.view = (scene_view){-3, 16, 30, 3000};
        filler.layers[0].samples = 0;
        for (int light = 0; light < 2; light++) {
            filler.colormap = light ? COLORMAP_PRINT : COLORMAP_GRAY;
            tile_cache *empty = tile_cache_create(NULL);
            assert_true(
                renderer_capture(rig->renderer, empty, &filler, NULL, rig->other, STRIDE, NULL));
            tile_cache_destroy(empty);
            capture(rig, &scene, NULL, light ? rig->other : rig->picture);
        }
        assert_int_equal(count_changes(rig, (pixel_rect){0, 0, scene.width, scene.height}, 0), 0);
    }
}

/** Labels in the bar and the panel, and a box that reaches from both into the picture. */
static void add_widgets(ui_draw_list *list, const render_scene *scene, int step) {
    const pixel_rect whole = {0, 0, scene->width, scene->height};
    draw_item item = {DRAW_TEXT, .clip = whole, .color = {200, 100, 50, 255}, .text_size = 14};
    draw_list_clear(list);
    for (int i = 0; i < 8; i++) {
        item.rect = (pixel_rect){i ? scene->width - 90 : 10, 50 * i + 7, 80, 14};
        draw_list_add(list, item, i == step ? "Changed" : "gjpqy");
    }
    item.kind = DRAW_BOX;
    item.color.alpha = 128;
    item.rect = (pixel_rect){scene->width - 150, 20, step < 4 ? 100 : 80, 30};
    draw_list_add(list, item, NULL);
}

static void kept_margins_show_what_drawing_afresh_does(void **state) {
    render_rig *rig = *state;
    ui_draw_list list = {0};
    render_scene scene = full_scene(640, 400, 1, LAYOUT_ACROSS);
    scene.spectrum.peak_hold = false;
    scene.widgets = &list;
    scene.widgets_top = 30;
    scene.widgets_right = 100;
    tile_cache_clear(rig->tiles);
    paint(rig, &scene, NULL);
    for (int step = 0; step < 8; step++) {
        scene.theme = step < 6 ? THEME_DARK : THEME_LIGHT;
        add_widgets(&list, &scene, step);
        capture(rig, &scene, NULL, rig->picture);
        scene_renderer *fresh = renderer_create(&(renderer_options){0}, NULL);
        assert_true(renderer_capture(fresh, rig->tiles, &scene, NULL, rig->other, STRIDE, NULL));
        renderer_destroy(fresh);
        assert_int_equal(count_changes(rig, (pixel_rect){0, 0, scene.width, scene.height}, 0), 0);
        assert_int_not_equal(rig->picture[25 * STRIDE + 4 * 500], rig->picture[25 * STRIDE]);
    }
    draw_list_release(&list);
}

static void only_a_demand_for_sharing_fails_on_the_cpu(void **state) {
    render_rig *rig = *state;
    cqt_error error;
    assert_false(tile_cache_connect(rig->tiles, rig->device, INTEROP_SHARE, &error));
    assert_non_null(strstr(error.message, "CPU back end"));
    assert_true(tile_cache_connect(rig->tiles, rig->device, INTEROP_AUTO, &error));
    assert_int_equal(tile_cache_interop(rig->tiles), INTEROP_COPY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bare_gray_is_the_patch_pixel_for_pixel),
        cmocka_unit_test(pieces_join_without_seams),
        cmocka_unit_test(a_zoomed_view_is_drawn_from_old_tiles_at_once),
        cmocka_unit_test(peaks_are_held_and_then_fall),
        cmocka_unit_test(any_title_is_drawn_and_stays_in_the_header),
        cmocka_unit_test(the_readout_keeps_off_the_keys_and_the_toast),
        cmocka_unit_test(text_outlasts_a_full_atlas),
        cmocka_unit_test(any_scene_draws_opaque_and_without_error),
        cmocka_unit_test(every_pixel_is_drawn_over),
        cmocka_unit_test(kept_margins_show_what_drawing_afresh_does),
        cmocka_unit_test(only_a_demand_for_sharing_fails_on_the_cpu),
    };
    headless_silence_drivers();
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
