#include <tonefall/inverse.h>

#include "compute/engine/engine.h"
#include "compute/inverse/synthesis.h"
#include "compute/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Transforming and synthesising scales each part of a sound by between 0.33 and 1.4: it is not 1
 * near the ends, where frames are missing, and in the treble, where they barely overlap. Each
 * round synthesises what the result's own transform still lacks. After the first, these weights
 * are the reciprocals of Chebyshev's nodes on that interval. */
static const float ROUND_WEIGHTS[] = {1, 1.156F, 0.721F, 2.912F, 0.911F, 1.580F, 0.779F, 2.239F};

/* A correction with this part of the result's energy is the last. */
static const double SETTLED_ENERGY = 1e-9;

/* With bins more widths apart than this, sound between them is too faint to bring back. */
static const double WIDEST_SPACING = 2.1;

static const float LARGEST_VALUE = 1e16F;

size_t cqt_plan_longest_invertible_hop(const cqt_plan *plan) {
    if (!plan) {
        return 0;
    }
    const cqt_params *params = cqt_plan_params(plan);
    const double top = (double)params->bins - 1;
    const double window = cqt_plan_window_samples(plan, params->bins - 1);
    const double spacing_hz = cqt_plan_bin_hz(plan, top) - cqt_plan_bin_hz(plan, top - 1);
    const double spacing = spacing_hz * window / params->sample_rate;
    return spacing > WIDEST_SPACING ? 0 : (size_t)(window / 2 / fmax(1, spacing * spacing));
}

static bool check_hop(const cqt_plan *plan, cqt_error *error) {
    const size_t hop = cqt_plan_params(plan)->hop_samples;
    const size_t longest = cqt_plan_longest_invertible_hop(plan);
    if (longest == 0) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "these bins overlap too little to invert; use a filter scale of 1 to 2");
    }
    return hop <= longest ||
           cqt_fail(error, CQT_ERROR_ARGUMENT,
                    "the hop is too long to invert these bins; the longest that works is %zu",
                    longest);
}

typedef struct {
    cqt_engine *engine;
    synthesis *sum;
    const float *frames;
    size_t given_frames, samples;
    float *block, *correction;
} inversion;

/** Sets `correction` to the sound of what the transform of `estimate`, or of silence, lacks. */
static bool find_correction(inversion *work, const float *estimate, cqt_error *error) {
    const cqt_plan *plan = work->engine->plan;
    const size_t floats = 2 * cqt_plan_params(plan)->bins;
    const size_t frames = cqt_plan_frames(plan, work->samples);
    const size_t step = synthesis_block_frames(work->sum);
    memset(work->correction, 0, work->samples * sizeof *work->correction);
    for (size_t first = 0; first < frames; first += step) {
        const size_t count = smaller_size(step, frames - first);
        if (!estimate) {
            memset(work->block, 0, count * floats * sizeof *work->block);
        } else if (!cqt_transform(work->engine, (cqt_audio){estimate, work->samples, 0},
                                  (int64_t)first, count, CQT_COMPLEX, work->block, error)) {
            return false;
        }
        for (size_t i = 0, at = first * floats; i < count * floats; i++, at++) {
            const float wanted = at < work->given_frames * floats ? work->frames[at] : 0;
            work->block[i] = (fabsf(wanted) <= LARGEST_VALUE ? wanted : 0) - work->block[i];
        }
        synthesis_add(work->sum, work->block, first, count, work->correction, work->samples);
    }
    return true;
}

static bool refine(inversion *work, float *out, cqt_error *error) {
    memset(out, 0, work->samples * sizeof *out);
    for (size_t round = 0; round < sizeof ROUND_WEIGHTS / sizeof *ROUND_WEIGHTS; round++) {
        if (!find_correction(work, round > 0 ? out : NULL, error)) {
            return false;
        }
        double changed = 0, energy = 0;
        for (size_t i = 0; i < work->samples; i++) {
            out[i] += ROUND_WEIGHTS[round] * work->correction[i];
            changed += (double)work->correction[i] * work->correction[i];
            energy += (double)out[i] * out[i];
        }
        if (changed <= SETTLED_ENERGY * energy) {
            break;
        }
    }
    return true;
}

bool cqt_invert(cqt_engine *engine, const float *frames, size_t count, float *out, size_t samples,
                cqt_error *error) {
    if (!engine || (count > 0 && !frames) || (samples > 0 && !out)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "inverting needs an engine, frames and an output");
    }
    const cqt_plan *plan = engine->plan;
    if (!check_hop(plan, error)) {
        return false;
    }
    if (samples == 0) {
        return true;
    }
    inversion work = {engine, .frames = frames, .given_frames = count, .samples = samples};
    const size_t floats = 2 * cqt_plan_params(plan)->bins;
    const bool done =
        (work.sum = synthesis_create(plan, cqt_plan_frames(plan, samples), error)) &&
        (work.block = allocate_floats(synthesis_block_frames(work.sum) * floats, error)) &&
        (work.correction = allocate_floats(samples, error)) && refine(&work, out, error);
    free(work.correction);
    free(work.block);
    synthesis_destroy(work.sum);
    return done;
}
