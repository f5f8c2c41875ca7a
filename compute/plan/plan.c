#include "compute/plan/plan.h"

#include <stdlib.h>

static double bin_hz(const cqt_params *params, double bin) {
    return params->fmin_hz * exp2(bin / params->bins_per_octave);
}

static double window_samples(const cqt_params *params, double bin) {
    const double ratio = exp2(2.0 / params->bins_per_octave);
    const double alpha = (ratio - 1) / (ratio + 1);
    return params->filter_scale * params->sample_rate /
           (alpha * bin_hz(params, bin) + params->gamma_hz);
}

static bool fits_rate(const cqt_params *params, double bin) {
    const double width_hz = 2 * params->sample_rate / window_samples(params, bin);
    return bin_hz(params, bin) + width_hz <= params->sample_rate / 2;
}

static bool check_fields(const cqt_params *params, cqt_error *error) {
    const struct {
        const char *name;
        double value, low, high;
    } fields[] = {
        {"the sample rate", params->sample_rate, CQT_MIN_SAMPLE_RATE, CQT_MAX_SAMPLE_RATE},
        {"fmin", params->fmin_hz, 1e-3, 1e9},
        {"fmax", params->fmax_hz, 0, 1e9},
        {"the number of bins", (double)params->bins, 0, CQT_MAX_BINS},
        {"bins per octave", params->bins_per_octave, 1, CQT_MAX_BINS_PER_OCTAVE},
        {"the hop", (double)params->hop_samples, 1, CQT_MAX_HOP_SAMPLES},
        {"gamma", params->gamma_hz, 0, 1e9},
        {"the filter scale", params->filter_scale, 1e-6, 1e6},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (!(fields[i].value >= fields[i].low && fields[i].value <= fields[i].high)) {
            return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s must be from %.10g to %.10g, not %.10g",
                            fields[i].name, fields[i].low, fields[i].high, fields[i].value);
        }
    }
    if (params->bins && params->fmax_hz > 0 &&
        params->fmax_hz != bin_hz(params, (double)params->bins - 1)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "give fmax or the number of bins, not both");
    }
    if (params->fmax_hz > 0 && params->fmax_hz < params->fmin_hz) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "fmax, %g Hz, is below fmin, %g Hz",
                        params->fmax_hz, params->fmin_hz);
    }
    return true;
}

/** Sets `bins` and `fmax_hz` from whichever was given. Only the default range shrinks to fit. */
static bool settle_range(cqt_params *params, cqt_error *error) {
    const bool given = params->bins || params->fmax_hz > 0;
    if (!params->bins) {
        const double fmax_hz = given ? params->fmax_hz : fmax(20000, params->fmin_hz);
        params->bins =
            (size_t)(params->bins_per_octave * log2(fmax_hz / params->fmin_hz) + 1e-6) + 1;
    }
    while (!given && params->bins > 1 && !fits_rate(params, (double)params->bins - 1)) {
        params->bins--;
    }
    params->fmax_hz = bin_hz(params, (double)params->bins - 1);
    if (!fits_rate(params, (double)params->bins - 1)) {
        return cqt_fail(error, CQT_ERROR_RANGE,
                        "the bin at %g Hz, with its bandwidth, is above what %g Hz audio holds",
                        params->fmax_hz, params->sample_rate);
    }
    if (params->bins > CQT_MAX_BINS) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "that range has %zu bins; the limit is %d",
                        params->bins, CQT_MAX_BINS);
    }
    if (window_samples(params, 0) > CQT_MAX_WINDOW_SAMPLES) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "the lowest bin's window is %.0f samples and the limit is %d; raise fmin "
                        "or gamma, or use fewer bins per octave",
                        window_samples(params, 0), CQT_MAX_WINDOW_SAMPLES);
    }
    return true;
}

cqt_plan *cqt_plan_create(const cqt_params *params, cqt_error *error) {
    if (!params) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "a plan needs parameters");
        return NULL;
    }
    cqt_params full = *params;
    full.fmin_hz = full.fmin_hz == 0 ? 27.5 : full.fmin_hz;
    full.bins_per_octave = full.bins_per_octave ? full.bins_per_octave : 48;
    full.hop_samples = full.hop_samples ? full.hop_samples : 256;
    full.filter_scale = full.filter_scale == 0 ? 1 : full.filter_scale;
    if (!check_fields(&full, error) || !settle_range(&full, error)) {
        return NULL;
    }
    cqt_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        cqt_out_of_memory(error);
        return NULL;
    }
    plan->params = full;
    if (!plan_arrange(plan, error) || !plan_tabulate(plan, error)) {
        cqt_plan_destroy(plan);
        return NULL;
    }
    return plan;
}

void cqt_plan_destroy(cqt_plan *plan) {
    if (plan) {
        free(plan->bands);
        free(plan->groups);
        free(plan->kernels);
        free(plan->traits);
        free(plan);
    }
}

const cqt_params *cqt_plan_params(const cqt_plan *plan) {
    return plan ? &plan->params : NULL;
}

double cqt_plan_bin_hz(const cqt_plan *plan, double bin) {
    return plan ? bin_hz(&plan->params, bin) : 0;
}

double cqt_plan_window_samples(const cqt_plan *plan, size_t bin) {
    return plan ? window_samples(&plan->params, (double)bin) : 0;
}

size_t cqt_plan_reach_samples(const cqt_plan *plan) {
    size_t reach = 0;
    for (size_t i = 0; plan && i < plan->band_count; i++) {
        const bin_band *band = &plan->bands[i];
        const size_t samples = (size_t)(band->margin + plan->half_band_taps) << band->level;
        reach = samples > reach ? samples : reach;
    }
    return reach;
}

size_t cqt_plan_frames(const cqt_plan *plan, size_t samples) {
    return plan ? samples / plan->params.hop_samples + 1 : 0;
}

double cqt_plan_flop(const cqt_plan *plan, size_t samples) {
    if (!plan) {
        return 0;
    }
    double per_frame = 0;
    for (size_t i = 0; i < plan->group_count; i++) {
        per_frame += 4.0 * plan->groups[i].bins * plan->groups[i].taps;
    }
    const double per_sample = 2.0 * (plan->half_band_taps + 1) * (1 - ldexp(1, 1 - plan->levels));
    return per_frame * (double)cqt_plan_frames(plan, samples) + per_sample * (double)samples;
}
