/** Chooses the level, group and band of every bin. */
#include "compute/memory.h"
#include "compute/plan/plan.h"

#include <stdlib.h>

/* Distances from a bin, in units of 1 / window. The Hann window's side lobes are under -100 dB
 * from SKIRT on, so that much must lie below a level's Nyquist frequency. From SHOULDER on, they
 * are low enough to hide the decimator's transition band. Delays need only the main LOBE. */
static const double SKIRT = 36, SHOULDER = 6, LOBE = 1.5;

/** How much of a level's rate the two filters can serve, at the lengths that they may have. */
static const double MAX_SHOULDER = 0.335, MAX_LOBE = 0.315;

/** A frequency `distance` above the bin, in cycles per sample of the level. */
static double edge_at(const cqt_plan *plan, size_t bin, double distance, int level) {
    const double centre = cqt_plan_bin_hz(plan, (double)bin) / plan->params.sample_rate;
    return ldexp(centre + distance / cqt_plan_window_samples(plan, bin), level);
}

static int deepest_level(const cqt_plan *plan, size_t bin) {
    const double room = fmin(
        fmin(0.5 / edge_at(plan, bin, SKIRT, 0), MAX_SHOULDER / edge_at(plan, bin, SHOULDER, 0)),
        MAX_LOBE / edge_at(plan, bin, LOBE, 0));
    return (int)fmin(fmax(floor(log2(room)), 0), MAX_LEVELS - 1);
}

static int count_taps(double window_samples, int level) {
    return (int)ldexp(window_samples, -level - 1) + 1;
}

/** The cheapest way to group the bins from one of them up. */
typedef struct {
    double window_samples, cost;
    int level; /**< The deepest that this bin allows. */
    size_t group_bins;
} choice;

/** A group costs its longest window on its shallowest level, however few lanes it fills. */
static void choose_groups(const cqt_plan *plan, choice *choices) {
    const double overhead_taps = 12;
    const size_t bins = plan->params.bins;
    for (size_t bin = bins; bin-- > 0;) {
        choice *here = &choices[bin];
        *here = (choice){cqt_plan_window_samples(plan, bin), INFINITY, deepest_level(plan, bin), 1};
        for (size_t size = 1; size <= GROUP_BINS && bin + size <= bins; size++) {
            const int taps = count_taps(here->window_samples, here[size - 1].level);
            const double cost = taps + overhead_taps + here[size].cost;
            if (cost < here->cost) {
                here->cost = cost;
                here->group_bins = size;
            }
        }
    }
}

static void add_group(cqt_plan *plan, size_t bin, const choice *chosen) {
    const int level = chosen[chosen->group_bins - 1].level;
    const int taps = count_taps(chosen->window_samples, level);
    const size_t padded = round_up((size_t)taps, TAP_BLOCK);
    bin_band *band = &plan->bands[plan->band_count ? plan->band_count - 1 : 0];
    if (!plan->band_count || band->level != level || band->groups == BAND_GROUPS) {
        band = &plan->bands[plan->band_count++];
        *band = (bin_band){.level = level,
                           .first_bin = bin,
                           .first_group = plan->group_count,
                           .margin = (int)padded + MAX_DELAY_TAPS / 2 + 2};
    }
    band->groups++;
    band->bins += chosen->group_bins;
    const size_t table = padded * GROUP_BINS, start = plan->kernel_floats;
    const int upper_taps = chosen->group_bins > GROUP_BINS / 2
                               ? count_taps(chosen[GROUP_BINS / 2].window_samples, level)
                               : 0;
    plan->groups[plan->group_count++] = (bin_group){
        (int)bin, (int)chosen->group_bins, taps, upper_taps, (int)start, (int)(start + table)};
    plan->kernel_floats += 2 * table;
}

static void design_filters(cqt_plan *plan) {
    double shoulder = 0.1, lobe = 0.1;
    for (size_t i = 0; i < plan->band_count && plan->bands[i].level > 0; i++) {
        const bin_band *band = &plan->bands[i];
        const size_t top = band->first_bin + band->bins - 1;
        shoulder = fmax(shoulder, edge_at(plan, top, SHOULDER, band->level));
        lobe = fmax(lobe, edge_at(plan, top, LOBE, band->level));
    }
    plan_design_half_band(plan, shoulder);
    /* A least-squares filter is at its worst on the very edge of its band. */
    plan_design_delays(plan, lobe + 0.003);
}

bool plan_arrange(cqt_plan *plan, cqt_error *error) {
    const size_t bins = plan->params.bins;
    choice *choices = calloc(bins + 1, sizeof *choices);
    plan->groups = calloc(bins, sizeof *plan->groups);
    plan->bands = calloc(bins, sizeof *plan->bands);
    if (!choices || !plan->groups || !plan->bands) {
        free(choices);
        return cqt_out_of_memory(error);
    }
    choose_groups(plan, choices);
    for (size_t bin = 0; bin < bins; bin += choices[bin].group_bins) {
        add_group(plan, bin, &choices[bin]);
    }
    free(choices);
    const size_t megabytes = (plan->kernel_floats * sizeof(float) >> 20) + 1;
    if (megabytes > CQT_MAX_KERNEL_MEGABYTES) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "these windows need %zu MB of kernels and the limit is %d; use fewer bins "
                        "or a smaller filter scale",
                        megabytes, CQT_MAX_KERNEL_MEGABYTES);
    }
    plan->levels = plan->bands[0].level + 1;
    design_filters(plan);
    return true;
}
