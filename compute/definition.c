#include "compute/definition.h"

#include <math.h>

double complex definition_value(const cqt_plan *plan, const float *samples, size_t count,
                                size_t bin, int64_t frame) {
    const cqt_params *params = cqt_plan_params(plan);
    const double window = cqt_plan_window_samples(plan, bin);
    const double angle = 2 * M_PI * cqt_plan_bin_hz(plan, (double)bin) / params->sample_rate;
    const int64_t half = (int64_t)(window / 2), centre = frame * (int64_t)params->hop_samples;

    /* Both waves advance by rotation, which drifts by less than 1e-9 over the longest window. */
    const double complex turn = cexp(-I * angle), window_turn = cexp(I * 2 * M_PI / window);
    double complex wave = cexp(I * angle * (double)half);
    double complex window_wave = cexp(-I * 2 * M_PI * (double)half / window);
    double complex sum = 0;
    double weights = 0;
    for (int64_t n = centre - half; n <= centre + half; n++) {
        const double weight = 0.5 + 0.5 * creal(window_wave);
        if (n >= 0 && n < (int64_t)count && isfinite(samples[n])) {
            sum += samples[n] * weight * wave;
        }
        weights += weight;
        wave *= turn;
        window_wave *= window_turn;
    }
    return 2 / weights * sum;
}
