/* The inverse transform, and the Fourier transform under it. */
#include <tonefall/inverse.h>

#include "compute/fft.h"
#include "tests/unit/engines.h"
#include "tests/unit/recordings.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 1 << 15 };

static void the_fft_follows_its_definition(void **state) {
    (void)state;
    for (size_t size = 16; size <= 512; size *= 2) {
        float *noise = make_noise(2 * size, size);
        fft signal;
        assert_true(fft_init(&signal, size, NULL));
        memcpy(signal.re, noise, size * sizeof *noise);
        memcpy(signal.im, noise + size, size * sizeof *noise);
        fft_forward(&signal);
        for (size_t k = 0; k < size; k += 3) {
            double complex sum = 0;
            for (size_t n = 0; n < size; n++) {
                sum += (noise[n] + I * (double)noise[size + n]) *
                       cexp(-2 * M_PI * I * (double)(k * n) / (double)size);
            }
            assert_near(cabs(sum - (signal.re[k] + I * (double)signal.im[k])), 0, 1e-4);
        }
        fft_backward(&signal);
        assert_near(signal.im[5] / (float)size, noise[size + 5], 1e-5);
        fft_free(&signal);
        free(noise);
    }
}

/** Fades the ends over a few periods, and removes what lies outside the plan's range. */
static void confine(float *samples, size_t count, const cqt_params *range) {
    fft signal;
    assert_true(fft_init(&signal, count, NULL));
    memcpy(signal.re, samples, count * sizeof *samples);
    fft_forward(&signal);
    for (size_t i = 0; i < count; i++) {
        const double hz = fmin((double)i, (double)(count - i)) * range->sample_rate / (double)count;
        if (hz < 1.5 * range->fmin_hz || hz > range->fmax_hz - 0.5 * range->fmin_hz) {
            signal.re[i] = signal.im[i] = 0;
        }
    }
    fft_backward(&signal);
    const double fade = 12 * range->sample_rate / range->fmin_hz;
    for (size_t i = 0; i < count; i++) {
        const double inside = fmin(1, fmin((double)i, (double)(count - 1 - i)) / fade);
        samples[i] = (float)(signal.re[i] / (double)count * pow(sin(M_PI / 2 * inside), 2));
    }
    fft_free(&signal);
}

static double ratio_db(const float *wanted, const float *got, size_t count) {
    double signal = 0, noise = 0;
    for (size_t i = 0; i < count; i++) {
        signal += wanted[i] * wanted[i];
        noise += pow(wanted[i] - got[i], 2);
    }
    return 10 * log10(signal / noise);
}

/** With no hop in `params`, at the longest that works. Frees `samples`. */
static double round_trip_db(cqt_device *device, cqt_params params, float *samples, size_t count) {
    cqt_plan *plan = cqt_plan_create(&params, NULL);
    confine(samples, count, cqt_plan_params(plan));
    if (!params.hop_samples) {
        params.hop_samples = cqt_plan_longest_invertible_hop(plan);
    }
    cqt_plan_destroy(plan);
    const test_engine test = start_engine(device, params);
    float *frames = transform_whole(test, samples, count, CQT_COMPLEX), *back = make_floats(count);
    cqt_error error;
    assert_works(
        cqt_invert(test.engine, frames, cqt_plan_frames(test.plan, count), back, count, &error),
        error);
    const double db = ratio_db(samples, back, count);
    print_message("%u bins an octave, hop %zu: %.1f dB\n", params.bins_per_octave,
                  params.hop_samples, db);
    free(back);
    free(frames);
    free(samples);
    stop_engine(test);
    return db;
}

static void noise_within_the_range_comes_back(void **state) {
    static const cqt_params plans[] = {
        {8000, 100, .bins_per_octave = 12},
        {8000, 100, .bins_per_octave = 3},
        {8000, 100, 900, .bins_per_octave = 48},
        {8000, 200, 600, .bins_per_octave = 120},
        {8000, 100, 1000, .bins_per_octave = 36, .hop_samples = 31},
        {8000, 50, .bins_per_octave = 24, .gamma_hz = 20},
        {8000, 100, 2000, .bins_per_octave = 24, .filter_scale = 0.5},
        {8000, 100, 2000, .bins_per_octave = 24, .filter_scale = 1.3},
        {8000, 100, 2000, .bins_per_octave = 24, .filter_scale = 2},
    };
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        assert_true(round_trip_db(*state, plans[i], make_noise(SAMPLES, i), SAMPLES) > 70);
    }
}

static void real_music_comes_back(void **state) {
    static const char *const names[] = {"recordings/vibe-ace-jazz.ogg",
                                        "recordings/brahms-hungarian-dance-5-strings.ogg"};
    enum { COUNT = 1 << 17 };
    for (unsigned i = 0; i < 2; i++) {
        const unsigned rate = 44100;
        float *music = read_recording(names[i], COUNT, rate);
        const cqt_params params = {rate, .bins_per_octave = i ? 48 : 12};
        assert_true(round_trip_db(*state, params, music, COUNT) > 70);
    }
}

static void clearing_bins_removes_their_sound(void **state) {
    const test_engine test = start_engine(
        *state, (cqt_params){8000, 110, 1760, .bins_per_octave = 12, .hop_samples = 32});
    float *low = make_sine(SAMPLES, 220.0 / 8000, 0.5), *both = make_sine(SAMPLES, 0.11, 0.5);
    for (size_t i = 0; i < SAMPLES; i++) {
        both[i] += low[i];
    }
    float *frames = transform_whole(test, both, SAMPLES, CQT_COMPLEX);
    const size_t count = cqt_plan_frames(test.plan, SAMPLES);
    for (size_t i = 0; i < 2 * count * test.bins; i++) {
        frames[i] = i / 2 % test.bins < 24 ? frames[i] : i % 2 ? 0 : NAN;
    }
    assert_true(cqt_invert(test.engine, frames, count, both, SAMPLES, NULL));
    assert_true(ratio_db(low + SAMPLES / 4, both + SAMPLES / 4, SAMPLES / 2) > 60);
    free(frames);
    free(both);
    free(low);
    stop_engine(test);
}

static void a_long_hop_is_refused_with_the_longest_that_works(void **state) {
    cqt_error error;
    float sample;
    test_engine test = start_engine(*state, (cqt_params){44100, 5000, .hop_samples = 77});
    assert_false(cqt_invert(test.engine, NULL, 0, &sample, 1, &error));
    assert_non_null(strstr(error.message, "the longest that works is 76"));
    stop_engine(test);
    test = start_engine(*state, (cqt_params){44100, 5000, .hop_samples = 76});
    assert_true(cqt_invert(test.engine, NULL, 0, &sample, 1, &error));
    assert_near(sample, 0, 0);
    stop_engine(test);
    assert_false(cqt_invert(NULL, NULL, 0, &sample, 1, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fft_follows_its_definition),
        cmocka_unit_test(noise_within_the_range_comes_back),
        cmocka_unit_test(real_music_comes_back),
        cmocka_unit_test(clearing_bins_removes_their_sound),
        cmocka_unit_test(a_long_hop_is_refused_with_the_longest_that_works),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_device);
}
