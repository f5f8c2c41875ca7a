/** Frames that the CPU back end makes in blocks. */
#include "tests/unit/engines.h"

#include "compute/definition.h"
#include "compute/device.h"
#include "compute/memory.h"
#include "compute/plan/blocks.h"

#include <stdlib.h>

enum { COUNT = 60000 };

/** Between them: each method, mirrored spectra, hops that are no power of two, and part tiles. */
static const cqt_params SETTINGS[] = {
    {8000, 55, .bins = 283, .hop_samples = 32},
    {22050, 65.4, .bins = 71, .bins_per_octave = 12, .hop_samples = 64},
    {16000, 80, .bins_per_octave = 24, .hop_samples = 160, .gamma_hz = 10},
    {8000, 200, .bins = 101, .bins_per_octave = 60, .hop_samples = 24},
};
enum { SETTING_COUNT = sizeof SETTINGS / sizeof *SETTINGS };

static void the_settings_use_every_method(void **state) {
    (void)state;
    size_t uses[BLOCK_SLIDING + 1] = {0}, lower_mirrors = 0, upper_mirrors = 0;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        cqt_plan *plan = cqt_plan_create(&SETTINGS[i], NULL);
        block_plan *blocks = block_plan_create(plan, 8, NULL);
        for (const block_level *level = blocks->levels; level < blocks->levels + MAX_LEVELS;
             level++) {
            uses[level->method] += level->bins > 0;
            lower_mirrors += level->method == BLOCK_SPECTRUM && block_lower_mirrors(level);
            upper_mirrors += level->method == BLOCK_SPECTRUM && block_upper_mirrors(level);
        }
        block_plan_destroy(blocks);
        cqt_plan_destroy(plan);
    }
    assert_true(uses[BLOCK_DIRECT] && uses[BLOCK_SPECTRUM] && uses[BLOCK_SLIDING]);
    assert_true(lower_mirrors && upper_mirrors);
}

/** Each bin is checked on a few frames, and neighbouring bins on others. */
static void assert_true_to_definition(test_engine engine, const float *samples) {
    float *values = transform_whole(engine, samples, COUNT, CQT_COMPLEX);
    float *magnitudes = transform_whole(engine, samples, COUNT, CQT_MAGNITUDE);
    const size_t frames = cqt_plan_frames(engine.plan, COUNT);
    double worst = 0, largest = 0;
    for (size_t i = 0; i < frames * engine.bins; i++) {
        assert_near(magnitudes[i], hypotf(values[2 * i], values[2 * i + 1]), 1e-6);
        largest = fmax(largest, magnitudes[i]);
    }
    for (size_t i = 0; i < 3 * engine.bins; i++) {
        const size_t bin = i % engine.bins, frame = i * 37 % frames,
                     at = 2 * (frame * engine.bins + bin);
        const double complex truth =
            definition_value(engine.plan, samples, COUNT, bin, (int64_t)frame);
        worst = fmax(worst, cabs((double)values[at] + I * (double)values[at + 1] - truth));
    }
    assert_near(fmax(20 * log10(worst / largest), -95), -95, 0);
    free(values);
    free(magnitudes);
}

static void every_instruction_set_matches_the_definition(void **state) {
    cqt_device *device = *state;
    const cpu_routines *supported[4];
    cpu_supported_routines(supported);
    float *samples = make_noise(COUNT, 1);
    for (const cpu_routines **routines = supported; *routines; routines++) {
        device->routines = *routines;
        for (size_t i = 0; i < SETTING_COUNT; i++) {
            const test_engine engine = start_engine(device, SETTINGS[i]);
            assert_true_to_definition(engine, samples);
            stop_engine(engine);
        }
    }
    device->routines = supported[0];
    free(samples);
}

/** Any few frames, from only the audio within the plan's reach of them, are those of the whole. */
static void assert_excerpts_are_exact(test_engine engine, const float *samples, cqt_output output,
                                      uint64_t *seed) {
    const int64_t hop = (int64_t)cqt_plan_params(engine.plan)->hop_samples, before = 100;
    const int64_t reach = (int64_t)cqt_plan_reach_samples(engine.plan);
    const size_t frames = cqt_plan_frames(engine.plan, COUNT) + (size_t)before;
    const size_t width = engine.bins * (output == CQT_COMPLEX ? 2 : 1);
    float *whole = make_floats(frames * width), *part = make_floats(frames * width);
    assert_true(cqt_transform(engine.engine, (cqt_audio){samples, COUNT, 0}, -before, frames,
                              output, whole, NULL));
    for (size_t i = 0; i < 40; i++) {
        const size_t count = i % 8 ? 1 : 1 + (size_t)random_between(seed, 0, 300);
        const size_t skipped = (size_t)random_between(seed, 0, (double)(frames - count));
        const int64_t first = (int64_t)skipped - before;
        const int64_t from = clamp_index(first * hop - reach, 0, COUNT);
        const int64_t to = clamp_index((first + (int64_t)count - 1) * hop + reach + 1, from, COUNT);
        assert_true(cqt_transform(engine.engine,
                                  (cqt_audio){samples + from, (size_t)(to - from), from}, first,
                                  count, output, part, NULL));
        assert_memory_equal(part, whole + skipped * width, count * width * sizeof *part);
    }
    free(whole);
    free(part);
}

static void a_frame_depends_only_on_the_audio_within_reach(void **state) {
    uint64_t seed = 2;
    float *samples = make_noise(COUNT, seed);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const test_engine engine = start_engine(*state, SETTINGS[i]);
        assert_excerpts_are_exact(engine, samples, CQT_MAGNITUDE, &seed);
        assert_excerpts_are_exact(engine, samples, CQT_COMPLEX, &seed);
        stop_engine(engine);
    }
    free(samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_settings_use_every_method),
        cmocka_unit_test_setup_teardown(every_instruction_set_matches_the_definition, open_cpu,
                                        close_device),
        cmocka_unit_test_setup_teardown(a_frame_depends_only_on_the_audio_within_reach, open_cpu,
                                        close_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
