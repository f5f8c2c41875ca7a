#include "tests/unit/engines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int open_backend(void **state, cqt_backend backend) {
    cqt_error error;
    *state = cqt_device_open(&(cqt_device_options){.backend = backend}, &error);
    assert_works(*state, error);
    return 0;
}

int open_cpu(void **state) {
    return open_backend(state, CQT_BACKEND_CPU);
}

int open_opencl(void **state) {
    return open_backend(state, CQT_BACKEND_OPENCL);
}

int close_device(void **state) {
    cqt_device_close(*state);
    return 0;
}

test_engine start_engine(cqt_device *device, cqt_params params) {
    cqt_error error;
    test_engine made = {0};
    assert_works(made.plan = cqt_plan_create(&params, &error), error);
    assert_works(made.engine = cqt_engine_create(device, made.plan, &error), error);
    made.bins = cqt_plan_params(made.plan)->bins;
    return made;
}

void stop_engine(test_engine engine) {
    cqt_engine_destroy(engine.engine);
    cqt_plan_destroy(engine.plan);
}

float *make_floats(size_t count) {
    float *floats = calloc(count + 1, sizeof *floats);
    if (!floats) {
        abort();
    }
    return floats;
}

float *make_noise(size_t count, uint64_t seed) {
    float *samples = make_floats(count);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (float)random_between(&seed, -1, 1);
    }
    return samples;
}

float *make_sine(size_t count, double cycles_per_sample, double amplitude) {
    float *samples = make_floats(count);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (float)(amplitude * sin(2 * M_PI * cycles_per_sample * (double)i + 1));
    }
    return samples;
}

float *transform_whole(test_engine engine, const float *samples, size_t count, cqt_output output) {
    const size_t frames = cqt_plan_frames(engine.plan, count);
    float *out = make_floats(frames * engine.bins * (output == CQT_COMPLEX ? 2 : 1));
    cqt_error error;
    assert_works(cqt_transform(engine.engine, (cqt_audio){samples, count, 0}, 0, frames, output,
                               out, &error),
                 error);
    return out;
}

bool read_memory(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)error;
    memcpy(out, (const float *)context + first, count * sizeof *out);
    return true;
}

float *paint_values(test_engine engine, cqt_source source, cqt_grid grid, int64_t first,
                    size_t columns) {
    cqt_error error;
    source.read = read_memory;
    cqt_patch *patch = cqt_paint(engine.engine, &source, &grid, first, columns, &error);
    assert_works(patch, error);
    float *values = make_floats(columns * grid.rows);
    memcpy(values, cqt_patch_values(patch, NULL), columns * grid.rows * sizeof *values);
    cqt_patch_destroy(patch);
    return values;
}
