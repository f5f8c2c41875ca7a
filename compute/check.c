/** A device against the definition. */
#include "compute/definition.h"
#include "compute/memory.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 8000, SAMPLES = 6000, HOP = 78, FRAMES = SAMPLES / HOP + 1, BINS = 100 };

/** Small, yet it uses every path: several levels, whole and fractional steps, ragged tiles. */
static const cqt_params CHECK_PARAMS = {
    .sample_rate = RATE, .fmin_hz = 110, .bins = BINS, .bins_per_octave = 20, .hop_samples = HOP};

const char *cqt_check_name(cqt_check check) {
    static const char *const names[] = {"tones", "noise", "impulses", "silence", "non-finite"};
    return (unsigned)check < CQT_CHECK_COUNT ? names[check] : "unknown";
}

static float check_sample(cqt_check check, uint32_t n) {
    uint32_t bits = n * 0x9e3779b9U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    const float noise = (float)(bits ^ bits >> 13) * 0x1p-31F - 1;
    const double phase = 2 * M_PI * n / RATE;
    switch (check) {
    case CQT_CHECK_TONES:
        return (float)(0.4 * sin(123.4 * phase) + 0.3 * sin(880 * phase) + 0.2 * cos(3210 * phase));
    case CQT_CHECK_NOISE:
        return noise;
    case CQT_CHECK_IMPULSES:
        return n % 937 == 0 ? 1.0F : 0.0F;
    case CQT_CHECK_NON_FINITE:
        return n % 301 == 0 ? NAN : n % 499 == 0 ? copysignf(INFINITY, noise) : noise;
    default:
        return 0;
    }
}

/** Silence is measured against full scale. Anything not finite is as wrong as can be. */
static double measure_error_db(const cqt_plan *plan, const float *samples, const float *values) {
    double worst = 0, largest = 0;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t bin = 0; bin < BINS; bin++, values += 2) {
            const double complex truth =
                definition_value(plan, samples, SAMPLES, bin, (int64_t)frame);
            const double miss = cabs((double)values[0] + I * (double)values[1] - truth);
            worst = fmax(worst, isfinite(miss) ? miss : 1e10);
            largest = fmax(largest, cabs(truth));
        }
    }
    return fmax(20 * log10(worst / (largest > 0 ? largest : 1)), CQT_SILENCE_DB);
}

bool cqt_device_check(cqt_device *device, cqt_check check, double *error_db, cqt_error *error) {
    if ((unsigned)check >= CQT_CHECK_COUNT || !error_db) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "a check must be a known one, with room for its result");
    }
    float *samples = allocate_floats(SAMPLES + 2 * FRAMES * BINS, error);
    for (uint32_t n = 0; samples && n < SAMPLES; n++) {
        samples[n] = check_sample(check, n);
    }
    cqt_plan *plan = samples ? cqt_plan_create(&CHECK_PARAMS, error) : NULL;
    cqt_engine *engine = plan ? cqt_engine_create(device, plan, error) : NULL;
    const bool ok = engine && cqt_transform(engine, (cqt_audio){samples, SAMPLES, 0}, 0, FRAMES,
                                            CQT_COMPLEX, samples + SAMPLES, error);
    if (ok) {
        *error_db = measure_error_db(plan, samples, samples + SAMPLES);
    }
    cqt_engine_destroy(engine);
    cqt_plan_destroy(plan);
    free(samples);
    return ok;
}
