/* Fits the range that was asked for to a sample rate, or says which option does not fit. */
#include "app/cli/values.h"

/** After the range asked for did not fit: finds which end is at fault, by leaving the top out. */
static cqt_plan *plan_shrunk(const options *opts, cqt_params params, cqt_error *error) {
    const option_id top = opts->bins ? OPTION_BINS : OPTION_FMAX;
    params.fmax_hz = 0;
    params.bins = 0;
    cqt_error failure = {0};
    cqt_plan *plan = cqt_plan_create(&params, &failure);
    if (failure.code == CQT_ERROR_RANGE) {
        cqt_fail(error, CQT_ERROR_RANGE, "%s leaves no bin that %.0f Hz audio holds; lower it%s",
                 value_cited(opts, OPTION_FMIN).text, params.sample_rate,
                 opts->gamma_hz > 0 ? " or --gamma" : "");
        return NULL;
    }
    if (plan &&
        (opts->origin[top] == ORIGIN_CONFIG_PRESET || opts->origin[top] == ORIGIN_FLAG_PRESET)) {
        return plan;
    }
    cqt_plan_destroy(plan);
    cqt_fail(error, CQT_ERROR_RANGE,
             "%s %s above what %.0f Hz audio holds; leave it out to get the full range",
             value_cited(opts, top).text, opts->bins ? "reaches" : "is", params.sample_rate);
    return NULL;
}

cqt_plan *options_plan(const options *opts, double sample_rate, cqt_error *error) {
    const cqt_params params = options_params(opts, sample_rate);
    cqt_error failure = {0};
    cqt_plan *plan = cqt_plan_create(&params, &failure);
    if (plan) {
        return plan;
    }
    if (failure.code == CQT_ERROR_RANGE) {
        return plan_shrunk(opts, params, error);
    }
    cqt_fail(error, failure.code, "%s", failure.message);
    return NULL;
}
