/** Every kernel once, on so little audio that a simulator can check it: see e2e/test_opencl.py. */
#include "tests/unit/engines.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 1500, COLUMNS = 9, ROWS = 30 };

static const cqt_params SMALL = {8000, 300, .bins = 21, .bins_per_octave = 6, .hop_samples = 21};

/** Each output of the transform, then a plain and a sharpened patch, each painted twice. */
static size_t run_everything(cqt_device *device, float *results) {
    const test_engine engine = start_engine(device, SMALL);
    float *samples = make_noise(COUNT, 1), *next = results;
    const size_t frames = cqt_plan_frames(engine.plan, COUNT);
    for (cqt_output output = CQT_MAGNITUDE; output <= CQT_SHARPENED; output++) {
        assert_true(cqt_transform(engine.engine, (cqt_audio){samples, COUNT, 0}, 0, frames, output,
                                  next, NULL));
        next += frames * engine.bins * (output == CQT_COMPLEX ? 2 : 1);
    }
    for (int i = 0; i < 4; i++) {
        const cqt_source source = {NULL, samples, 900 + 50 * i, .growing = true, .version = 1};
        const cqt_grid grid = {600, 50, 250, 4000, ROWS, i >= 2};
        float *values = paint_values(engine, source, grid, 0, COLUMNS);
        for (size_t j = 0; j < (size_t)COLUMNS * ROWS; j++) {
            *next++ = powf(10, values[j] / 20);
        }
        free(values);
    }
    free(samples);
    stop_engine(engine);
    return (size_t)(next - results);
}

static void opencl_agrees_with_the_cpu(void **state) {
    cqt_device *cpu = cqt_device_open(&(cqt_device_options){.backend = CQT_BACKEND_CPU}, NULL);
    float *expected = make_floats(10000), *found = make_floats(10000);
    const size_t count = run_everything(cpu, expected);
    assert_int_equal(run_everything(*state, found), count);
    for (size_t i = 0; i < count; i++) {
        assert_near(found[i], expected[i], 1e-3);
    }
    free(expected);
    free(found);
    cqt_device_close(cpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(opencl_agrees_with_the_cpu, open_opencl, close_device)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
