#include "app/commands/trials.h"

#include "app/platform/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MIR(hop)                                                                                   \
    { .fmin_hz = 32.703, .bins = 84, .bins_per_octave = 12, .hop_samples = (hop) }
#define FINE(hop)                                                                                  \
    { .fmin_hz = 27.5, .bins = 432, .bins_per_octave = 48, .hop_samples = (hop) }

const bench_trial bench_trials[] = {
    {"mir", TRIAL_HOST, MIR(512), false},
    {"fine", TRIAL_HOST, FINE(256), false},
    {"mir-on-device", TRIAL_ON_DEVICE, MIR(512), false},
    {"fine-on-device", TRIAL_ON_DEVICE, FINE(256), false},
    {"mir-pageable", TRIAL_PAGEABLE, MIR(512), false},
    {"fine-pageable", TRIAL_PAGEABLE, FINE(256), false},
    {"mir-hop-441", TRIAL_HOST, MIR(441), false},
    {"fine-hop-512", TRIAL_HOST, FINE(512), false},
    {"fine-hop-441", TRIAL_HOST, FINE(441), false},
    {"fine-sharpened", TRIAL_HOST, FINE(256), true},
    {"picture", TRIAL_PICTURE, {.gamma_hz = 3}, false},
    {"picture-sharpened", TRIAL_PICTURE, {.gamma_hz = 3}, true},
    {"live", TRIAL_LIVE, {.gamma_hz = 3}, false},
    {"live-sharpened", TRIAL_LIVE, {.gamma_hz = 3}, true},
    {0},
};

enum { LIVE_SECONDS = 10, LIVE_FPS = 60, MOST_RUNS = 30 };

/** A trial made ready. */
typedef struct {
    const bench_trial *trial;
    cqt_plan *plan;
    cqt_engine *engine;
    cqt_pinned *pinned;
    float *pageable;
    bench_audio audio;
    float *out;
} workload;

bool trial_applies(const bench_trial *trial, const cqt_device *device) {
    return cqt_device_backend(device) == CQT_BACKEND_OPENCL ||
           (trial->kind != TRIAL_PAGEABLE && trial->kind != TRIAL_ON_DEVICE);
}

static bool read_audio(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)error;
    memcpy(out, (const float *)context + first, count * sizeof *out);
    return true;
}

static bool paint(const workload *work, cqt_source source, cqt_grid grid, int64_t first,
                  int64_t end, cqt_error *error) {
    source.read = read_audio;
    source.context = work->audio.samples;
    grid.low_hz = cqt_plan_bin_hz(work->plan, -0.5);
    grid.high_hz = cqt_plan_bin_hz(work->plan, (double)cqt_plan_params(work->plan)->bins - 0.5);
    grid.sharpen = work->trial->sharpen;
    cqt_patch *patch = cqt_paint(work->engine, &source, &grid, first, (size_t)(end - first), error);
    cqt_patch_destroy(patch);
    return patch != NULL;
}

static bool paint_live(const workload *work, cqt_error *error) {
    const unsigned rate = work->audio.sample_rate;
    const cqt_grid grid = {.samples_per_column = LIVE_SECONDS * rate / 720.0, .rows = 1280};
    cqt_source source = {.growing = true, .version = 1};
    bool ok = true;
    while (ok && source.samples + rate / LIVE_FPS <= (int64_t)work->audio.count) {
        const int64_t settled = cqt_settled_columns(work->plan, &grid, source.samples);
        source.samples += rate / LIVE_FPS;
        ok = paint(work, source, grid, settled,
                   (int64_t)((double)source.samples / grid.samples_per_column) + 1, error);
    }
    return ok;
}

static bool run_once(const workload *work, cqt_error *error) {
    const size_t count = work->audio.count;
    switch (work->trial->kind) {
    case TRIAL_LIVE:
        return paint_live(work, error);
    case TRIAL_PICTURE:
        return paint(work, (cqt_source){.samples = (int64_t)count},
                     (cqt_grid){.samples_per_column = fmax((double)count / 1920, 1), .rows = 1080},
                     0, 1920, error);
    default:
        return cqt_transform(work->engine, (cqt_audio){work->audio.samples, count, 0}, 0,
                             cqt_plan_frames(work->plan, count),
                             work->trial->sharpen ? CQT_SHARPENED : CQT_MAGNITUDE, work->out,
                             error);
    }
}

/** Copies the audio to the trial's kind of memory, with room for the result after it. */
static bool prepare_memory(workload *work, cqt_device *device, size_t frames, cqt_error *error) {
    const size_t count = work->audio.count, bins = cqt_plan_params(work->plan)->bins;
    float *memory = NULL;
    if (work->trial->kind == TRIAL_HOST) {
        work->pinned = cqt_pinned_create(device, count + frames * bins, error);
        memory = work->pinned ? cqt_pinned_floats(work->pinned) : NULL;
    } else if (!(memory = work->pageable = calloc(count + frames * bins, sizeof(float)))) {
        cqt_out_of_memory(error);
    }
    if (memory) {
        work->audio.samples = memcpy(memory, work->audio.samples, count * sizeof(float));
        work->out = memory + count;
    }
    return memory != NULL;
}

/** The first run also allocates and may compile, so there is always a second. */
static bool time_runs(const workload *work, double budget_seconds, double *best, cqt_error *error) {
    const double deadline = clock_seconds() + budget_seconds;
    *best = INFINITY;
    for (int run = 0; run < 2 || (run < MOST_RUNS && clock_seconds() < deadline); run++) {
        const double start = clock_seconds();
        if (!run_once(work, error)) {
            return false;
        }
        *best = fmin(*best, clock_seconds() - start);
    }
    return true;
}

bool trial_run(const bench_trial *trial, cqt_device *device, const bench_audio *audio,
               double budget_seconds, trial_result *result, cqt_error *error) {
    cqt_params params = trial->params;
    params.sample_rate = audio->sample_rate;
    workload work = {trial, cqt_plan_create(&params, error), .audio = *audio};
    if (!work.plan) {
        return false;
    }
    if (trial->kind == TRIAL_LIVE) {
        work.audio.count = (size_t)fmin((double)audio->count, LIVE_SECONDS * params.sample_rate);
    }
    *result = (trial_result){.audio_seconds = (double)work.audio.count / params.sample_rate};
    if (trial->kind != TRIAL_LIVE && trial->kind != TRIAL_PICTURE) {
        result->frames = cqt_plan_frames(work.plan, audio->count);
        result->flop = cqt_plan_flop(work.plan, audio->count) * (trial->sharpen ? 2 : 1);
    }
    bool ok = false;
    if (trial->kind == TRIAL_ON_DEVICE) {
        ok = cqt_device_profile(device, work.plan, audio->samples, audio->count, &result->kernels,
                                error);
        result->seconds = result->kernels.seconds;
    } else {
        ok = (work.engine = cqt_engine_create(device, work.plan, error)) &&
             (!result->frames || prepare_memory(&work, device, result->frames, error)) &&
             time_runs(&work, budget_seconds, &result->seconds, error);
    }
    free(work.pageable);
    cqt_pinned_destroy(work.pinned);
    cqt_engine_destroy(work.engine);
    cqt_plan_destroy(work.plan);
    return ok;
}
