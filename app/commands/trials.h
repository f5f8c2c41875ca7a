/** The pieces of work that the benchmark times. */
#pragma once

#include <tonefall.h>

typedef enum {
    TRIAL_HOST,      /**< Host memory to host memory; pinned memory, on a GPU. */
    TRIAL_PAGEABLE,  /**< The same from malloc. OpenCL only. */
    TRIAL_ON_DEVICE, /**< The kernels alone, by the device's clock. OpenCL only. */
    TRIAL_PICTURE,   /**< All the audio painted at 1920x1080. */
    TRIAL_LIVE,      /**< Ten seconds as the viewer paints them, at 1280x720 and 60 Hz. */
} trial_kind;

typedef struct {
    const char *name;
    trial_kind kind;
    cqt_params params; /**< All but the rate. */
    bool sharpen;
} bench_trial;

/** The first REQUIRED_TRIALS run on every device, however slow. Ended by a null name. */
extern const bench_trial bench_trials[];
enum { REQUIRED_TRIALS = 2 };

typedef struct {
    float *samples;
    size_t count;
    unsigned sample_rate;
} bench_audio;

typedef struct {
    double seconds; /**< The best of several runs. */
    double audio_seconds;
    size_t frames; /**< This and `flop` are zero for painting. */
    double flop;
    cqt_profile kernels; /**< For TRIAL_ON_DEVICE. */
} trial_result;

bool trial_applies(const bench_trial *trial, const cqt_device *device);

/** Repeats the trial for about `budget_seconds`. */
bool trial_run(const bench_trial *trial, cqt_device *device, const bench_audio *audio,
               double budget_seconds, trial_result *result, cqt_error *error);
