/** Each bin's kernel and traits, on its level. */
#include "compute/memory.h"
#include "compute/plan/plan.h"

#include <complex.h>

/** The sum of the definition's window over whole samples, in closed form. */
static double window_sum(double window_samples) {
    const double count = 2 * floor(window_samples / 2) + 1, angle = M_PI / window_samples;
    return 0.5 * count + 0.5 * sin(count * angle) / sin(angle);
}

bin_kernel plan_bin_kernel(const cqt_plan *plan, size_t bin, int level) {
    const double full_window = cqt_plan_window_samples(plan, bin);
    const double window = ldexp(full_window, -level);
    const double hz = cqt_plan_bin_hz(plan, (double)bin);
    return (bin_kernel){window, ldexp(2 * M_PI * hz / plan->params.sample_rate, level),
                        ldexp(2 / window_sum(full_window), level), (int)(window / 2)};
}

void plan_write_kernel(bin_kernel kernel, int stride, float *cosines, float *sines) {
    const double complex turn = cexp(-I * kernel.angle),
                         window_turn = cexp(I * 2 * M_PI / kernel.window);
    double complex wave = 1, window_wave = 1;
    for (int tap = 0; tap <= kernel.half; tap++) {
        /* Folding counts the centre sample twice. */
        const double weight = kernel.gain * (0.5 + 0.5 * creal(window_wave)) * (tap ? 1 : 0.5);
        cosines[tap * stride] = (float)(weight * creal(wave));
        sines[tap * stride] = (float)(weight * cimag(wave));
        wave *= turn;
        window_wave *= window_turn;
    }
}

static void tabulate_bin(cqt_plan *plan, const bin_group *group, int lane, int level) {
    const size_t bin = (size_t)group->first_bin + (size_t)lane, bins = plan->params.bins;
    const bin_kernel kernel = plan_bin_kernel(plan, bin, level);
    plan_write_kernel(kernel, GROUP_BINS, plan->kernels + group->cosines + lane,
                      plan->kernels + group->sines + lane);

    const double window = kernel.window, angle = kernel.angle;
    float *traits = plan->traits + bin;
    const double spacing = angle * M_LN2 / plan->params.bins_per_octave * window / (2 * M_PI);
    traits[TRAIT_COSINE * bins] = (float)cos(angle);
    traits[TRAIT_SINE * bins] = (float)sin(angle);
    traits[TRAIT_INVERSE_ANGLE * bins] = (float)(1 / angle);
    traits[TRAIT_SPACING * bins] = (float)spacing;
    traits[TRAIT_HALF * bins] = (float)kernel.half;
}

bool plan_tabulate(cqt_plan *plan, cqt_error *error) {
    plan->kernels = allocate_floats(plan->kernel_floats, error);
    plan->traits = allocate_floats(TRAIT_COUNT * plan->params.bins, error);
    if (!plan->kernels || !plan->traits) {
        return false;
    }
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        for (size_t i = 0; i < band->groups; i++) {
            const bin_group *group = &plan->groups[band->first_group + i];
            for (int lane = 0; lane < group->bins; lane++) {
                tabulate_bin(plan, group, lane, band->level);
            }
        }
    }
    return true;
}
