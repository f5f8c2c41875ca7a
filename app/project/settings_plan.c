/* Fits the range that was asked for to a sample rate, or says which option does not fit. */
#include "app/project/settings.h"

#include <math.h>

/** Where the library's default range ends. */
static const double DEFAULT_TOP_HZ = 20000;

/** Every bin from the lowest up that the rate holds. A plan that does not fit fails at once. */
static cqt_plan *plan_widest(const user_settings *settings, cqt_params params, cqt_error *error) {
    const double below_nyquist =
        params.bins_per_octave * log2(params.sample_rate / 2 / params.fmin_hz);
    params.fmax_hz = 0;
    for (params.bins = (size_t)fmin(fmax(below_nyquist, 0) + 1, CQT_MAX_BINS); params.bins > 0;
         params.bins--) {
        cqt_error failure;
        cqt_plan *plan = cqt_plan_create(&params, &failure);
        if (plan) {
            return plan;
        }
        if (failure.code != CQT_ERROR_RANGE) {
            cqt_fail(error, failure.code, "%s", failure.message);
            return NULL;
        }
    }
    /* Gamma adds this much to every bin's bandwidth. */
    const bool too_wide = 2 * params.gamma_hz / params.filter_scale > params.fmin_hz;
    cqt_fail(error, CQT_ERROR_RANGE, "%s leaves no bin that %.0f Hz audio holds; lower it",
             settings_cited(settings, too_wide ? SETTING_GAMMA : SETTING_FMIN).text,
             params.sample_rate);
    return NULL;
}

/** After the range asked for did not fit: a top that was typed is refused, and any other gives way.
 */
static cqt_plan *plan_shrunk(const user_settings *settings, cqt_params params, cqt_error *error) {
    const setting_id top = settings->bins ? SETTING_BINS : SETTING_FMAX;
    cqt_plan *plan = plan_widest(settings, params, error);
    if (!plan || (settings->origin[top] != ORIGIN_CONFIG && settings->origin[top] != ORIGIN_FLAG)) {
        return plan;
    }
    const cqt_params *widest = cqt_plan_params(plan);
    /* Rounded up, so that typing it keeps the top bin. */
    const double most = settings->bins ? (double)widest->bins : ceil(widest->fmax_hz * 100) / 100;
    cqt_plan_destroy(plan);
    cqt_fail(error, CQT_ERROR_RANGE,
             "%s %s above what %.0f Hz audio holds; the highest that fits is %.10g",
             settings_cited(settings, top).text, settings->bins ? "reaches" : "is",
             params.sample_rate, most);
    return NULL;
}

cqt_plan *settings_plan(const user_settings *settings, double sample_rate, cqt_error *error) {
    const cqt_params params = settings_params(settings, sample_rate);
    if (params.fmin_hz >= DEFAULT_TOP_HZ && params.fmax_hz == 0 && params.bins == 0) {
        return plan_widest(settings, params, error);
    }
    cqt_error failure = {0};
    cqt_plan *plan = cqt_plan_create(&params, &failure);
    if (plan) {
        return plan;
    }
    if (failure.code == CQT_ERROR_RANGE) {
        return plan_shrunk(settings, params, error);
    }
    cqt_fail(error, failure.code, "%s", failure.message);
    return NULL;
}
