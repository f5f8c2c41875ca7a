/** Devices, engines and signals for the tests of the library. Any failure fails the test. */
#pragma once

#include <tonefall.h>

#include "tests/unit/support.h"

/** Fails, showing the sentence in `error`, unless `call` gives true or a pointer. */
#define assert_works(call, error)                                                                  \
    do {                                                                                           \
        if (!(call)) {                                                                             \
            fail_msg("%s", (error).message);                                                       \
        }                                                                                          \
    } while (0)

/** cmocka set-ups that put a device in the state, and the tear-down for both. */
int open_cpu(void **state);
int open_opencl(void **state);
int close_device(void **state);

#define on_device(name, test, open)                                                                \
    { name, test, open, close_device, NULL }
#define on_both_back_ends(test)                                                                    \
    on_device(#test " on the CPU", test, open_cpu), on_device(#test " on OpenCL", test, open_opencl)

typedef struct {
    cqt_plan *plan;
    cqt_engine *engine;
    size_t bins;
} test_engine;

test_engine start_engine(cqt_device *device, cqt_params params);
void stop_engine(test_engine engine);

/** Memory that the caller frees. */
float *make_floats(size_t count);
float *make_noise(size_t count, uint64_t seed);
float *make_sine(size_t count, double cycles_per_sample, double amplitude);

/** All frames of the samples. */
float *transform_whole(test_engine engine, const float *samples, size_t count, cqt_output output);

/** A cqt_source's `read`, for a `context` that points at the samples. */
bool read_memory(void *context, int64_t first, size_t count, float *out, cqt_error *error);

/** The values of a patch of such a source, whose `read` may be left out. */
float *paint_values(test_engine engine, cqt_source source, cqt_grid grid, int64_t first,
                    size_t columns);
