/** The transform against its definition, on both back ends. */
#include "tests/unit/engines.h"

#include "compute/definition.h"
#include "compute/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const cqt_params MIR = {44100, 32.703, .bins = 84, .bins_per_octave = 12,
                               .hop_samples = 512};

static double spread(uint64_t *seed, double low, double high) {
    return exp(random_between(seed, log(low), log(high)));
}

/** Settings that make a plan, with windows short enough to sum term by term. */
static cqt_params random_params(uint64_t *seed) {
    for (;;) {
        cqt_params params = {.sample_rate = round(spread(seed, 100, 768000))};
        params.fmin_hz = params.sample_rate * spread(seed, 3e-4, 0.1);
        params.fmax_hz = random_unit(seed) < 0.5 ? 0 : params.fmin_hz * spread(seed, 1, 100);
        params.bins_per_octave = (unsigned)spread(seed, 1, 120);
        params.hop_samples = (size_t)spread(seed, 16, 3000);
        params.hop_samples = random_unit(seed) < 0.5
                                 ? params.hop_samples
                                 : (size_t)exp2(round(log2((double)params.hop_samples)));
        params.gamma_hz = random_unit(seed) < 0.5 ? 0 : params.fmin_hz * spread(seed, 0.01, 20);
        params.filter_scale = random_unit(seed) < 0.5 ? 1 : spread(seed, 0.2, 4);
        cqt_plan *plan = cqt_plan_create(&params, NULL);
        const bool quick = plan && cqt_plan_window_samples(plan, 0) < 30000;
        cqt_plan_destroy(plan);
        if (quick) {
            return params;
        }
    }
}

/** The largest error on a few frames, both ends among them, relative to the largest magnitude. */
static double error_db(test_engine engine, const float *samples, size_t count) {
    float *values = transform_whole(engine, samples, count, CQT_COMPLEX);
    float *magnitudes = transform_whole(engine, samples, count, CQT_MAGNITUDE);
    double worst = 0, largest = 0;
    for (size_t part = 0; part <= 5; part++) {
        const size_t frame = (cqt_plan_frames(engine.plan, count) - 1) * part / 5;
        for (size_t bin = 0, i = frame * engine.bins; bin < engine.bins; bin++, i++) {
            const double complex truth =
                definition_value(engine.plan, samples, count, bin, (int64_t)frame);
            const double complex found = (double)values[2 * i] + I * (double)values[2 * i + 1];
            assert_near(magnitudes[i], cabs(found), 1e-6);
            worst = fmax(worst, cabs(found - truth));
            largest = fmax(largest, cabs(truth));
        }
    }
    free(values);
    free(magnitudes);
    return 20 * log10(worst / largest);
}

static void assert_true_to_definition(cqt_device *device, cqt_params params, uint64_t seed) {
    const test_engine engine = start_engine(device, params);
    float *samples = make_noise(40000, seed);
    const double found = error_db(engine, samples, 40000);
    if (!(found <= -85)) {
        fail_msg("%.1f dB at %g Hz, fmin %g, %u per octave, hop %zu, gamma %g, scale %g", found,
                 params.sample_rate, params.fmin_hz, params.bins_per_octave, params.hop_samples,
                 params.gamma_hz, params.filter_scale);
    }
    free(samples);
    stop_engine(engine);
}

static void random_settings_match_the_definition(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        assert_true_to_definition(*state, random_params(&seed), seed);
    }
}

static void every_instruction_set_matches_the_definition(void **state) {
    cqt_device *device = *state;
    const cpu_routines *supported[4];
    cpu_supported_routines(supported);
    for (const cpu_routines **routines = supported; *routines; routines++) {
        device->routines = *routines;
        assert_true_to_definition(device, MIR, 1);
        assert_true_to_definition(device, (cqt_params){48000, 110, .hop_samples = 441}, 2);
    }
}

static void the_device_passes_its_checks(void **state) {
    for (cqt_check check = 0; check < CQT_CHECK_COUNT; check++) {
        double found = 0;
        cqt_error error;
        assert_works(cqt_device_check(*state, check, &found, &error), error);
        assert_true(found <= CQT_TOLERANCE_DB);
    }
}

static void a_sine_on_a_bin_reads_its_amplitude(void **state) {
    const test_engine engine = start_engine(*state, MIR);
    for (size_t bin = 0; bin < engine.bins; bin += 7) {
        float *sine = make_sine(32768, cqt_plan_bin_hz(engine.plan, (double)bin) / 44100, 0.5);
        float *values = transform_whole(engine, sine, 32768, CQT_MAGNITUDE);
        assert_near(values[32 * engine.bins + bin], 0.5, 5e-5);
        free(values);
        free(sine);
    }
    stop_engine(engine);
}

static void pure_tones_are_true_at_the_top_of_a_level(void **state) {
    const unsigned resolutions[] = {12, 16, 48, 200, 1200};
    for (size_t i = 0; i < sizeof resolutions / sizeof *resolutions; i++) {
        for (int step = 0; step < 24; step++) {
            const double hz = 7400 * exp2(-step / (resolutions[i] < 48 ? 24.0 : 160.0));
            const test_engine engine = start_engine(
                *state, (cqt_params){44100, hz, .bins = 1, resolutions[i], .hop_samples = 2205});
            float *sine = make_sine(30000, hz / 44100, 1);
            assert_near(fmax(error_db(engine, sine, 30000), -85), -85, 0);
            free(sine);
            stop_engine(engine);
        }
    }
}

static void rounding_does_not_pile_up_in_long_windows(void **state) {
    enum { COUNT = 1 << 21 };
    const test_engine engine = start_engine(
        *state, (cqt_params){44100, 1000, .bins = 1, 1200, COUNT / 2, .filter_scale = 25});
    float *sine = make_sine(COUNT, 1000 / 44100.0, 0.9);
    assert_near(fmax(error_db(engine, sine, COUNT), -95), -95, 0);
    free(sine);
    stop_engine(engine);
}

/** The most that a full-scale tone leaves in bins whose side lobes there are far below it. */
static double alias_db(test_engine engine, double cycles_per_sample) {
    const cqt_params *params = cqt_plan_params(engine.plan);
    const size_t frame = cqt_plan_reach_samples(engine.plan) / params->hop_samples + 1;
    const size_t count = 2 * frame * params->hop_samples;
    float *sine = make_sine(count, cycles_per_sample, 1), *values = make_floats(engine.bins);
    assert_true(cqt_transform(engine.engine, (cqt_audio){sine, count, 0}, (int64_t)frame, 1,
                              CQT_MAGNITUDE, values, NULL));
    double worst = 0;
    for (size_t bin = 0; bin < engine.bins; bin++) {
        const double centre = cqt_plan_bin_hz(engine.plan, (double)bin) / params->sample_rate;
        const double distance = fabs(cycles_per_sample - centre);
        if (distance * cqt_plan_window_samples(engine.plan, bin) > 12 && values[bin] > 5e-6) {
            const double truth = cabs(definition_value(engine.plan, sine, count, bin, (int)frame));
            worst = fmax(worst, fabs(values[bin] - truth));
        }
    }
    free(sine);
    free(values);
    return 20 * log10(worst + 1e-12);
}

static void a_sweep_leaves_no_alias(void **state) {
    const cqt_params settings[] = {
        {44100, 220, .bins = 50, .bins_per_octave = 12, .hop_samples = 441},
        {44100, 880, .hop_samples = 441},
        {48000, 55, .bins_per_octave = 24, .gamma_hz = 25},
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const test_engine engine = start_engine(*state, settings[i]);
        for (int step = 0; step < 400; step++) {
            const double cycles_per_sample = 0.4999 * exp2(-step / 61.0);
            const double found = alias_db(engine, cycles_per_sample);
            if (!(found <= -100)) {
                fail_msg("setting %zu, %g cycles a sample: %.1f dB", i, cycles_per_sample, found);
            }
        }
        stop_engine(engine);
    }
}

static float *transform_in_pieces(test_engine engine, const float *samples, size_t count,
                                  cqt_output output, uint64_t *seed) {
    const size_t frames = cqt_plan_frames(engine.plan, count);
    const size_t width = engine.bins * (output == CQT_COMPLEX ? 2 : 1);
    float *out = make_floats(frames * width);
    cqt_stream *stream = cqt_stream_create(engine.engine, output, 0, NULL);
    size_t pulled = 0;
    for (size_t pushed = 0, piece; pushed < count; pushed += piece) {
        piece = (size_t)fmin(spread(seed, 1, 20000), (double)(count - pushed));
        assert_true(cqt_stream_push(stream, samples + pushed, piece, NULL));
        const size_t some = (size_t)(random_unit(seed) * (double)(cqt_stream_ready(stream) + 1));
        assert_true(cqt_stream_pull(stream, some, out + pulled * width, NULL));
        pulled += some;
    }
    cqt_stream_finish(stream);
    assert_int_equal(pulled + cqt_stream_ready(stream), frames);
    assert_true(cqt_stream_pull(stream, frames - pulled, out + pulled * width, NULL));
    cqt_stream_destroy(stream);
    return out;
}

static void pieces_give_exactly_the_whole(void **state) {
    uint64_t seed = 2;
    for (unsigned i = 0; i < 24; i++) {
        const test_engine engine = start_engine(*state, random_params(&seed));
        const size_t count = (size_t)spread(&seed, i < 4 ? 1 : 20000, 90000);
        const cqt_output output = (cqt_output)(i % 3);
        float *samples = make_noise(count, seed);
        float *whole = transform_whole(engine, samples, count, output);
        float *pieces = transform_in_pieces(engine, samples, count, output, &seed);
        const size_t values = cqt_plan_frames(engine.plan, count) * engine.bins;
        assert_memory_equal(whole, pieces, values * (output == CQT_COMPLEX ? 8 : 4));
        free(samples);
        free(whole);
        free(pieces);
        stop_engine(engine);
    }
}

static void the_thread_count_changes_nothing(void **state) {
    (void)state;
    enum { COUNT = 400000 };
    float *samples = make_noise(COUNT, 3), *results[2];
    size_t values = 0;
    for (unsigned i = 0; i < 2; i++) {
        cqt_device *device =
            cqt_device_open(&(cqt_device_options){CQT_BACKEND_CPU, .threads = 1 + 6 * i}, NULL);
        const test_engine engine = start_engine(device, (cqt_params){44100, .hop_samples = 441});
        results[i] = transform_whole(engine, samples, COUNT, CQT_MAGNITUDE);
        values = cqt_plan_frames(engine.plan, COUNT) * engine.bins;
        stop_engine(engine);
        cqt_device_close(device);
    }
    assert_memory_equal(results[0], results[1], values * sizeof(float));
    free(results[0]);
    free(results[1]);
    free(samples);
}

static void ordinary_memory_gives_what_pinned_memory_does(void **state) {
    enum { COUNT = 7000000 };
    cqt_device *device = *state;
    /* As a GPU with its own memory and many cores to feed it. */
    device->opencl->is_cpu = false;
    device->opencl->has_own_memory = true;
    device->options.threads = 8;
    const test_engine engine =
        start_engine(device, (cqt_params){44100, 2000, .bins = 128, .hop_samples = 512});
    const size_t frames = cqt_plan_frames(engine.plan, COUNT), floats = 2 * frames * engine.bins;
    float *samples = make_noise(COUNT, 4),
          *ordinary = transform_whole(engine, samples, COUNT, CQT_COMPLEX);
    cqt_pinned *pinned = cqt_pinned_create(device, COUNT + floats, NULL);
    float *in = memcpy(cqt_pinned_floats(pinned), samples, COUNT * sizeof *in);
    assert_true(opencl_is_pinned(device->opencl, in + COUNT) &&
                !opencl_is_pinned(device->opencl, samples));
    assert_true(cqt_transform(engine.engine, (cqt_audio){in, COUNT, 0}, 0, frames, CQT_COMPLEX,
                              in + COUNT, NULL));
    assert_memory_equal(ordinary, in + COUNT, floats * sizeof *in);
    cqt_pinned_destroy(pinned);
    free(ordinary);
    free(samples);
    stop_engine(engine);
    assert_null(device->opencl->pinned);
}

static void sharpening_moves_a_tone_to_its_nearest_bin(void **state) {
    const test_engine engine = start_engine(*state, MIR);
    for (size_t bin = 5; bin < engine.bins; bin += 11) {
        float *sine =
            make_sine(32768, cqt_plan_bin_hz(engine.plan, (double)bin + 0.4) / 44100, 0.5);
        float *values = transform_whole(engine, sine, 32768, CQT_SHARPENED);
        for (size_t other = 0; other < engine.bins; other++) {
            assert_near(values[32 * engine.bins + other], other == bin ? 0.5 : 0, 0.002);
        }
        free(values);
        free(sine);
    }
    stop_engine(engine);
}

static void the_range_follows_the_rules(void **state) {
    (void)state;
    const struct {
        cqt_params params;
        size_t bins;
    } cases[] = {{{.sample_rate = 44100}, 457},
                 {{44100, 27.5, .fmax_hz = 14080}, 433},
                 {{.sample_rate = 8000}, 343},
                 {{.sample_rate = 100}, 40}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cqt_plan *plan = cqt_plan_create(&cases[i].params, NULL);
        assert_int_equal(cqt_plan_params(plan)->bins, cases[i].bins);
        cqt_plan *again = cqt_plan_create(cqt_plan_params(plan), NULL);
        assert_int_equal(cqt_plan_params(again)->bins, cases[i].bins);
        cqt_plan_destroy(again);
        cqt_plan_destroy(plan);
    }
}

static void questions_about_nothing_give_zero(void **state) {
    (void)state;
    assert_null(cqt_plan_params(NULL));
    assert_null(cqt_pinned_floats(NULL));
    assert_string_equal(cqt_device_name(NULL), "");
    assert_int_equal(cqt_plan_reach_samples(NULL) + cqt_plan_frames(NULL, 1) +
                         cqt_tracker_reach_samples(NULL) + cqt_stream_ready(NULL),
                     0);
    assert_near(
        cqt_plan_bin_hz(NULL, 0) + cqt_plan_window_samples(NULL, 0) + cqt_plan_flop(NULL, 1), 0, 0);
    assert_int_equal(cqt_settled_columns(NULL, NULL, 1), 0);
    float chroma[CQT_PITCH_CLASSES] = {1};
    cqt_chroma(chroma, 1, 440, 12, 0, NULL);
    cqt_chroma(NULL, 1, 440, 12, 0, chroma);
    assert_near(chroma[0], 0, 0);
}

static void bad_parameters_are_errors(void **state) {
    const cqt_params refused[] = {
        {.sample_rate = 0},
        {.sample_rate = NAN},
        {44100, .fmin_hz = -1},
        {44100, .fmin_hz = 1e-3},
        {44100, .fmin_hz = 30000},
        {44100, .fmax_hz = 22000},
        {44100, .fmax_hz = INFINITY},
        {44100, 440, .fmax_hz = 220},
        {44100, .fmax_hz = 880, .bins = 3},
        {44100, .bins = SIZE_MAX},
        {44100, .bins_per_octave = 5000},
        {44100, .hop_samples = SIZE_MAX},
        {44100, .gamma_hz = NAN},
        {44100, .gamma_hz = 30000},
        {44100, .filter_scale = -1},
        {44100, .bins_per_octave = 1200, .filter_scale = 2},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        cqt_error error = {0};
        assert_null(cqt_plan_create(&refused[i], &error));
        assert_true(error.code != CQT_OK && strlen(error.message) > 10);
    }
    const test_engine engine = start_engine(*state, MIR);
    float out[84];
    assert_null(cqt_plan_create(NULL, NULL));
    assert_null(cqt_engine_create(NULL, engine.plan, NULL));
    assert_false(cqt_transform(engine.engine, (cqt_audio){NULL, 9, 0}, 0, 1, 0, out, NULL));
    assert_false(cqt_transform(engine.engine, (cqt_audio){0}, INT64_MAX, 1, 0, out, NULL));
    assert_false(cqt_transform(engine.engine, (cqt_audio){0}, 0, 1, 7, out, NULL));
    cqt_stream *stream = cqt_stream_create(engine.engine, CQT_MAGNITUDE, 0, NULL);
    assert_false(cqt_stream_pull(stream, 1, out, NULL));
    cqt_stream_finish(stream);
    assert_false(cqt_stream_push(stream, out, 1, NULL));
    cqt_stream_destroy(stream);
    stop_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        on_both_back_ends(the_device_passes_its_checks),
        on_both_back_ends(random_settings_match_the_definition),
        on_both_back_ends(a_sine_on_a_bin_reads_its_amplitude),
        on_both_back_ends(pure_tones_are_true_at_the_top_of_a_level),
        on_both_back_ends(rounding_does_not_pile_up_in_long_windows),
        on_both_back_ends(a_sweep_leaves_no_alias),
        on_both_back_ends(pieces_give_exactly_the_whole),
        on_both_back_ends(sharpening_moves_a_tone_to_its_nearest_bin),
        cmocka_unit_test_setup_teardown(every_instruction_set_matches_the_definition, open_cpu,
                                        close_device),
        cmocka_unit_test_setup_teardown(bad_parameters_are_errors, open_cpu, close_device),
        cmocka_unit_test_setup_teardown(ordinary_memory_gives_what_pinned_memory_does, open_opencl,
                                        close_device),
        cmocka_unit_test(the_thread_count_changes_nothing),
        cmocka_unit_test(questions_about_nothing_give_zero),
        cmocka_unit_test(the_range_follows_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
