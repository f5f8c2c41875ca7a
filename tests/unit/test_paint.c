/** Patches by their content, on both back ends. */
#include "tests/unit/engines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 44100 };

static const cqt_params PICTURE = {RATE, .gamma_hz = 3};

/** A row for each bin. */
static cqt_grid grid_of_bins(test_engine engine, double samples_per_column) {
    return (cqt_grid){.samples_per_column = samples_per_column,
                      .low_hz = cqt_plan_bin_hz(engine.plan, -0.5),
                      .high_hz = cqt_plan_bin_hz(engine.plan, (double)engine.bins - 0.5),
                      .rows = engine.bins};
}

static size_t loudest(const float *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

static void a_tone_lands_on_its_row_at_its_level(void **state) {
    const test_engine engine = start_engine(*state, PICTURE);
    uint64_t seed = 1;
    for (int i = 0; i < 20; i++) {
        const double bin = floor(random_between(&seed, 0, (double)engine.bins));
        float *sine = make_sine(RATE, cqt_plan_bin_hz(engine.plan, bin) / RATE, 0.5);
        cqt_grid grid = grid_of_bins(engine, exp(random_between(&seed, -5, 8)));
        grid.origin_sample = RATE / 2.0;
        grid.rows = (size_t)exp(random_between(&seed, 2, 9));
        float *column =
            paint_values(engine, (cqt_source){.context = sine, .samples = RATE}, grid, 0, 1);
        const size_t row = loudest(column, grid.rows);
        assert_near(column[row], -6.02, 0.02);
        assert_near((double)row + 0.5, (bin + 0.5) / (double)engine.bins * (double)grid.rows,
                    0.501);
        free(column);
        free(sine);
    }
    stop_engine(engine);
}

static void no_click_falls_between_frames(void **state) {
    enum { COUNT = 2000000, CLICK = 1234567 };
    const test_engine engine = start_engine(*state, (cqt_params){RATE, .bins_per_octave = 12});
    float *samples = make_floats(COUNT);
    samples[CLICK] = 1;
    const double widths[] = {0.3, 97, 4321.5, 2.0 * COUNT};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        float *column =
            paint_values(engine, (cqt_source){.context = samples, .samples = COUNT},
                         grid_of_bins(engine, widths[i]), (int64_t)(CLICK / widths[i]), 1);
        for (size_t bin = 0; bin < engine.bins; bin++) {
            const double peak_db = 20 * log10(4 / cqt_plan_window_samples(engine.plan, bin));
            assert_near(column[bin], peak_db - 0.75, 0.8);
        }
        free(column);
    }
    free(samples);
    stop_engine(engine);
}

static void settled_columns_are_those_of_the_whole(void **state) {
    enum { COUNT = 150000 };
    const test_engine engine = start_engine(*state, PICTURE);
    float *samples = make_noise(COUNT, 1);
    uint64_t seed = 2;
    for (int i = 0; i < 8; i++) {
        cqt_grid grid = grid_of_bins(engine, i ? exp(random_between(&seed, 4, 9)) : 441);
        grid.sharpen = i % 2;
        const size_t columns = (size_t)(COUNT / grid.samples_per_column);
        const int64_t heard = (int64_t)random_between(&seed, 60000, COUNT);
        const size_t settled = (size_t)cqt_settled_columns(engine.plan, &grid, heard);
        const size_t first = settled / 3;
        float *whole = paint_values(engine, (cqt_source){.context = samples, .samples = COUNT},
                                    grid, 0, columns);
        float *live = paint_values(engine, (cqt_source){NULL, samples, heard, .growing = true},
                                   grid, (int64_t)first, columns - first);
        assert_memory_equal(whole + first * grid.rows, live,
                            (settled - first) * grid.rows * sizeof(float));
        free(whole);
        free(live);
    }
    free(samples);
    stop_engine(engine);
}

static void a_repaint_of_the_edge_equals_a_fresh_one(void **state) {
    const test_engine engine = start_engine(*state, PICTURE);
    const test_engine fresh = start_engine(*state, PICTURE);
    cqt_source source = {.context = make_noise(RATE, 6), .growing = true};
    uint64_t seed = 7;
    for (int i = 0; i < 4; i++) {
        const cqt_grid grid = {0,
                               random_between(&seed, 200, 900),
                               30,
                               i < 2 ? 21000 : 900,
                               (size_t)random_between(&seed, 20, 900),
                               i % 2};
        for (source.samples = 20000; source.samples < 30000;) {
            const int64_t first = cqt_settled_columns(engine.plan, &grid, source.samples);
            source.samples += (int64_t)random_between(&seed, 0, 1500);
            const size_t columns = (size_t)random_between(&seed, 10, 70);
            float *values[2];
            for (source.version = 0; source.version < 2; source.version++) {
                values[source.version] =
                    paint_values(source.version ? engine : fresh, source, grid, first, columns);
            }
            assert_memory_equal(values[0], values[1], columns * grid.rows * sizeof(float));
            free(values[0]);
            free(values[1]);
        }
    }
    free(source.context);
    stop_engine(fresh);
    stop_engine(engine);
}

/** A viewer's mix of paints, about a position that mostly creeps on but also jumps, with transforms
 *  in between. */
static void kept_levels_change_nothing(void **state) {
    enum { COUNT = 400000 };
    const test_engine engines[] = {start_engine(*state, PICTURE), start_engine(*state, PICTURE)};
    cqt_source source = {.context = make_noise(COUNT, 8)};
    float *frame = make_floats(engines[0].bins);
    uint64_t seed = 9;
    double place = 0;
    for (int i = 0; i < 240; i++) {
        place = i % 60 == 59 ? random_between(&seed, 0, COUNT / 2.0)
                             : place + random_between(&seed, 0, 3000);
        source.growing = i < 180;
        source.samples = source.growing ? (int64_t)place : COUNT;
        const double width = exp(random_between(&seed, 3, 8));
        const double low_hz = i % 3 ? 27 : exp(random_between(&seed, 4, 9));
        const cqt_grid grid = {place - 2 * width, width, low_hz, low_hz * 800, 50, i % 2};
        float *values[2];
        for (source.version = 0; source.version < 2; source.version++) {
            values[source.version] = paint_values(engines[source.version], source, grid, 0, 2);
        }
        assert_memory_equal(values[0], values[1], 2 * grid.rows * sizeof(float));
        free(values[0]);
        free(values[1]);
        if (i % 50 == 49) {
            assert_true(cqt_transform(engines[1].engine, (cqt_audio){source.context, COUNT, 0}, i,
                                      1, CQT_MAGNITUDE, frame, NULL));
        }
    }
    free(frame);
    free(source.context);
    stop_engine(engines[0]);
    stop_engine(engines[1]);
}

static bool count_reading(void *context, int64_t first, size_t count, float *out,
                          cqt_error *error) {
    (void)first, (void)error;
    *(size_t *)context += count;
    memset(out, 0, count * sizeof *out);
    return true;
}

static void the_live_edge_reads_only_what_is_new(void **state) {
    const test_engine engine = start_engine(*state, PICTURE);
    size_t read = 0;
    cqt_source source = {count_reading, &read, RATE, .growing = true, .version = 1};
    for (int i = 0; i < 10; i++, source.samples += 700) {
        cqt_grid grid = grid_of_bins(engine, 1500);
        grid.origin_sample = (double)source.samples - 1500;
        read = 0;
        cqt_patch_destroy(cqt_paint(engine.engine, &source, &grid, 0, 1, NULL));
        assert_true(i == 0 ? read > 10000 : read == 700);
    }
    stop_engine(engine);
}

static void the_live_edge_holds_whole_windows(void **state) {
    const test_engine engine = start_engine(*state, PICTURE);
    /* A bass note all along, and a treble one that began 20 ms ago. */
    const size_t bass = 48, treble = 384;
    float *samples = make_sine(RATE, cqt_plan_bin_hz(engine.plan, (double)bass) / RATE, 0.5);
    float *high = make_sine(RATE / 50, cqt_plan_bin_hz(engine.plan, (double)treble) / RATE, 0.25);
    for (size_t i = 0; i < RATE / 50; i++) {
        samples[RATE - RATE / 50 + i] += high[i];
    }
    const double widths[] = {0.5, 200, 3000};
    for (size_t i = 0; i < 6; i++) {
        cqt_grid grid = grid_of_bins(engine, widths[i / 2]);
        grid.sharpen = i % 2;
        float *values = paint_values(engine, (cqt_source){NULL, samples, RATE, .growing = true},
                                     grid, (int64_t)(RATE / grid.samples_per_column), 2);
        assert_near(values[bass], -6.02, 0.05);
        assert_near(values[treble], -12.04, 0.05);
        assert_true(values[bass + 96] < -80);
        assert_near(values[grid.rows + loudest(values + grid.rows, grid.rows)], CQT_SILENCE_DB, 0);
        free(values);
    }
    free(samples);
    free(high);
    stop_engine(engine);
}

static void a_sharpened_tone_is_thin_and_true(void **state) {
    enum { ROWS = 400 }; /* Half a cent each. */
    uint64_t seed = 3;
    for (int i = 0; i < 12; i++) {
        const cqt_params params = {RATE, .bins_per_octave = i % 3 ? 48 : 12, .gamma_hz = i % 2 * 3};
        const test_engine engine = start_engine(*state, params);
        const double hz = exp(random_between(&seed, log(40), log(15000)));
        float *sine = make_sine((size_t)3 * RATE, hz / RATE, 0.5);
        const cqt_grid grid = {1.5 * RATE,          300,  hz / exp2(1 / 12.0),
                               hz * exp2(1 / 12.0), ROWS, true};
        float *column = paint_values(
            engine, (cqt_source){.context = sine, .samples = (int64_t)3 * RATE}, grid, 0, 1);
        assert_near(column[ROWS / 2], -6.02, 0.1);
        for (size_t row = 0; row < ROWS; row++) {
            assert_true(column[row] < -26 || fabs((double)row + 0.5 - ROWS / 2.0) <= 4);
        }
        free(column);
        free(sine);
        stop_engine(engine);
    }
}

static void sharpening_does_not_brighten_noise(void **state) {
    enum { COLUMNS = 100 };
    const test_engine engine = start_engine(*state, PICTURE);
    const cqt_source source = {.context = make_noise(RATE, 4), .samples = RATE};
    cqt_grid grid = grid_of_bins(engine, 400);
    float *plain = paint_values(engine, source, grid, 0, COLUMNS);
    grid.sharpen = true;
    float *sharp = paint_values(engine, source, grid, 0, COLUMNS);
    for (size_t i = 2; i + 2 < COLUMNS * grid.rows; i++) {
        assert_true(sharp[i] <= plain[i - 2 + loudest(plain + i - 2, 5)] + 1.5);
    }
    free(plain);
    free(sharp);
    free(source.context);
    stop_engine(engine);
}

static void both_back_ends_paint_alike(void **state) {
    cqt_device *cpu = cqt_device_open(&(cqt_device_options){.backend = CQT_BACKEND_CPU}, NULL);
    const test_engine engines[] = {start_engine(cpu, PICTURE), start_engine(*state, PICTURE)};
    const cqt_source source = {NULL, make_noise(RATE, 5), RATE, .growing = true};
    for (int sharpen = 0; sharpen < 2; sharpen++) {
        const cqt_grid grid = {-5000, 777.7, 20, 22000, 700, sharpen};
        float *ours = paint_values(engines[0], source, grid, 0, 70);
        float *theirs = paint_values(engines[1], source, grid, 0, 70);
        size_t unlike = 0;
        for (size_t i = 0; i < 70 * grid.rows; i++) {
            unlike += fabs(pow(10, ours[i] / 20.0) - pow(10, theirs[i] / 20.0)) > 1e-4;
        }
        /* Rounding may tip a partial over the limit at which a bin disowns it. */
        assert_in_range(unlike, 0, sharpen ? 10 : 0);
        free(ours);
        free(theirs);
    }
    free(source.context);
    stop_engine(engines[0]);
    stop_engine(engines[1]);
    cqt_device_close(cpu);
}

static void impossible_grids_are_errors(void **state) {
    const test_engine engine = start_engine(*state, PICTURE);
    const cqt_source source = {.read = read_memory};
    const cqt_grid grids[] = {{0, 0, 20, 200, 9, false},    {NAN, 1, 20, 200, 9, false},
                              {0, 1, 200, 20, 9, false},    {0, 1, 0, 20, 9, false},
                              {0, 1, 20, 200, 0, false},    {0, 1e30, 20, 200, 9, false},
                              {0, 1, 20, 200, 99999, false}};
    for (size_t i = 0; i < sizeof grids / sizeof *grids; i++) {
        cqt_error error;
        assert_null(cqt_paint(engine.engine, &source, &grids[i], 0, 1, &error));
        assert_int_equal(error.code, CQT_ERROR_ARGUMENT);
    }
    stop_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_both_back_ends(a_tone_lands_on_its_row_at_its_level),
        on_both_back_ends(no_click_falls_between_frames),
        on_both_back_ends(settled_columns_are_those_of_the_whole),
        on_both_back_ends(a_repaint_of_the_edge_equals_a_fresh_one),
        on_both_back_ends(kept_levels_change_nothing),
        on_both_back_ends(the_live_edge_reads_only_what_is_new),
        on_both_back_ends(the_live_edge_holds_whole_windows),
        on_both_back_ends(a_sharpened_tone_is_thin_and_true),
        on_both_back_ends(sharpening_does_not_brighten_noise),
        cmocka_unit_test_setup_teardown(both_back_ends_paint_alike, open_opencl, close_device),
        cmocka_unit_test_setup_teardown(impossible_grids_are_errors, open_cpu, close_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
